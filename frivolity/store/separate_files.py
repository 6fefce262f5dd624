"""Taking in the SQLite files that releases 0.1 and 0.2 kept beside `tables.sqlite`.

Their rows are copied in the migration's one transaction, and only then are they put aside. They are
in the manifest until that is done, so the next start finishes what a crash has cut short.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from frivolity.runtime.files import replace
from frivolity.store.database import (
    StoreError,
    add_to_manifest,
    check_whole,
    databases_in,
    drop_from_manifest,
    explained,
    format_of,
    listed_in,
    open_read_only,
    statements_in,
)
from frivolity.store.released_formats import SEPARATE
from frivolity.store.sql import Connection, tables_in


def join_separate_stores(database: Connection) -> None:
    """A step of a migration. PostgreSQL, where they were never apart, has its own."""
    folder = Path(database.execute("PRAGMA database_list").fetchone()[2]).parent
    for store, formats in SEPARATE.items():
        path, version = folder / f"{store}.sqlite", 0
        if path.name in databases_in(folder):
            with explained(path), closing(open_read_only(path)) as source:
                source.execute("BEGIN")
                version = format_of(source, path, formats)
                check_whole(source)
                _run(database, formats[:version])
                _copy_rows(source, database)
            add_to_manifest(path)
        _run(database, formats[version:])


def put_aside(folder: Path) -> None:
    """Call it once they have been joined. Each becomes `NAME.sqlite.format-N`."""
    for store, formats in SEPARATE.items():
        path = folder / f"{store}.sqlite"
        with explained(path):
            if path.name in listed_in(folder):
                if path.exists():
                    with closing(sqlite3.connect(path, isolation_level=None)) as old:
                        version = format_of(old, path, formats)
                        old.execute("PRAGMA journal_mode = DELETE")
                        old.execute("VACUUM")  # Its free pages hold what was deleted.
                    replace(path, path.with_name(f"{path.name}.format-{version}"))
                drop_from_manifest(path)
            elif path.exists():
                raise StoreError(
                    f"{path} is an earlier release's, and tables.sqlite has been upgraded without"
                    " it: move it away, or put back all the files of one backup"
                )


def _run(database: Connection, scripts: Iterable[str]) -> None:
    for script in scripts:
        for statement in statements_in(script):
            database.execute(statement)


def _copy_rows(source: sqlite3.Connection, database: Connection) -> None:
    for table in tables_in(source):
        rows = source.execute(f"SELECT * FROM {table}")
        marks = ", ".join("?" for _ in rows.description)
        database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
    # An id that was used and deleted is not used again.
    if source.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
        for table, last in source.execute("SELECT name, seq FROM sqlite_sequence"):
            database.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            database.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))
