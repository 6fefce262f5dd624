"""The SQL that SQLite and PostgreSQL share: what runs it, and what is long to spell in it."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchone(self) -> Any: ...

    def fetchall(self) -> list[Any]: ...

    def __iter__(self) -> Iterator[Any]: ...


class ServerConnection(Protocol):
    """As much of SQLite's interface as the stores use. Every `?` in a query stands for a value."""

    def execute(self, query: str, values: Sequence[Any] = (), /) -> Rows: ...

    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> None: ...

    def transaction(self) -> AbstractContextManager[None]: ...

    def lock(self, name: str) -> None: ...

    def close(self) -> None: ...


Connection = sqlite3.Connection | ServerConnection


def upsert(table: str, key: str, others: str) -> str:
    """Insert a row, or update the one with its key. Both are lists of columns, with commas."""
    columns = f"{key}, {others}".split(", ")
    updates = ", ".join(f"{column} = excluded.{column}" for column in others.split(", "))
    return (
        f"INSERT INTO {table} ({key}, {others}) VALUES ({marks(columns)})"
        f" ON CONFLICT ({key}) DO UPDATE SET {updates}"
    )


def marks(values: Sized) -> str:
    """For `IN (…)`. With no values it matches nothing."""
    return ", ".join("?" * len(values)) or "NULL"


def outside_shards(table_id: str) -> str:
    """A condition on a column, with one value: the first letters that the id must not have."""
    return f"? NOT LIKE '%' || substr({table_id}, 1, 1) || '%'"


def tables_in(file: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in file.execute(query)]
