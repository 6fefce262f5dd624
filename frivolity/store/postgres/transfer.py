"""Moving the databases of a `state_dir` into PostgreSQL."""

import sqlite3
from contextlib import closing
from pathlib import Path

from frivolity.store.database import StoreError, databases_in, explained, lock_folder, open_database
from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import PostgresConnection
from frivolity.store.stores import COOKIE_KEY

MOVED = "moved-to-postgresql"
"""The folder in `state_dir` where the files are put aside."""


def move_in(state_dir: Path, url: str) -> dict[str, int]:
    """All or nothing. Returns how many rows each file had."""
    if not any(state_dir.glob("*.sqlite")):
        raise StoreError(f"{state_dir} has no SQLite file to move")
    with lock_folder(state_dir), closing(PostgresConnection(url).open(may_idle=True)) as target:
        names = sorted(databases_in(state_dir))
        if unknown := [name for name in names if name not in schema.FILES]:
            raise StoreError(f"{state_dir / unknown[0]} is not one of our databases: move it away")
        (state_dir / MOVED).mkdir(mode=0o700, exist_ok=True)
        with target.transaction(lock="formats"):
            schema.require_empty(target)
            schema.migrate(target)
            counts = {name: _copy_file(state_dir / name, target) for name in names}
            if (state_dir / COOKIE_KEY).exists():
                schema.keep_cookie_key(target, (state_dir / COOKIE_KEY).read_bytes())
        # The manifest stays, so that a host without `database:` does not start empty here.
        for path in list(state_dir.glob("*.sqlite*")):
            path.rename(state_dir / MOVED / path.name)
    return counts


def _copy_file(path: Path, target: PostgresConnection) -> int:
    with closing(open_database(path, schema.FILES[path.name])) as source, explained(path):
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        return sum(_copy(source, name, target) for (name,) in source.execute(query).fetchall())


def _copy(source: sqlite3.Connection, table: str, target: PostgresConnection) -> int:
    rows = source.execute(f"SELECT * FROM {table}")
    columns = [each[0] for each in rows.description]
    marks = ", ".join("?" for _ in columns)
    try:
        target.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", rows)
        # Numbering goes on from the highest id. Where the first column is no id, this does nothing.
        (highest,) = source.execute(f"SELECT max({columns[0]}) FROM {table}").fetchone()
        if isinstance(highest, int):
            query = "SELECT setval(pg_get_serial_sequence(?, ?), ?)"
            target.execute(query, (table, columns[0], highest))
        target.execute(f"ANALYZE {table}")
        return int(target.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
    except ValueError as error:
        raise StoreError(f"a row of {table} cannot be moved, so nothing was: {error}") from None
