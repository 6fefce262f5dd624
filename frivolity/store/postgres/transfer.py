"""Moving the database of a `state_dir` into PostgreSQL."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from frivolity.store.database import StoreError, databases_in, explained, lock_folder
from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import PostgresConnection
from frivolity.store.sql import tables_in
from frivolity.store.stores import COOKIE_KEY
from frivolity.store.tables import FILE, open_file

MOVED = "moved-to-postgresql"
"""The folder in `state_dir` where the files are put aside."""


def move_in(state_dir: Path, url: str) -> dict[str, int]:
    """Returns how many rows each file had. If it is interrupted, calling it again finishes it."""
    if not any(state_dir.glob("*.sqlite")) and not (state_dir / MOVED).exists():
        raise StoreError(f"{state_dir} has no SQLite file to move")
    with lock_folder(state_dir), closing(_connect(state_dir, url)) as target:
        if any(state_dir.glob("*.sqlite")):
            open_file(state_dir).close()
        names = sorted(databases_in(state_dir))
        if unknown := [name for name in names if name != FILE]:
            raise StoreError(f"{state_dir / unknown[0]} is not one of our databases: move it away")
        target.end_namesakes()
        with target.transaction(lock="formats"):
            if schema.versions(target):
                _require_copied(state_dir, names, target)
            else:
                _copy_folder(state_dir, names, target)
            counts = dict(target.execute("SELECT name, size FROM moved_files ORDER BY name"))
            # The last attempt's commit may be showing before a synchronous replica has it.
            target.execute("UPDATE moved_files SET size = size")
        (state_dir / MOVED).mkdir(mode=0o700, exist_ok=True)
        # The manifest stays, so that a host without `database:` does not start empty here.
        # A database goes before its write-ahead log, without which it would seem to have changed.
        for path in sorted(state_dir.glob("*.sqlite*")):
            path.rename(state_dir / MOVED / path.name)
    return counts


def _connect(state_dir: Path, url: str) -> PostgresConnection:
    """Each attempt from this folder has the same name, so it can end the session of a dead one."""
    folder = hashlib.sha256(bytes(state_dir.resolve())).hexdigest()[:16]
    return PostgresConnection(url, f"frivolity-move-{folder}").open(may_idle=True)


def _copy_folder(state_dir: Path, names: list[str], target: PostgresConnection) -> None:
    if not any(state_dir.glob("*.sqlite")):
        raise StoreError(f"{state_dir} has no SQLite file to move")
    schema.migrate(target)
    target.execute("CREATE TABLE moved_files (name TEXT PRIMARY KEY, size BIGINT, digest TEXT)")
    for name in names:
        with _opened(state_dir / name) as source:
            size = sum(_copy(source, table, target) for table in tables_in(source))
            row = name, size, _digest(source)
        target.execute("INSERT INTO moved_files VALUES (?, ?, ?)", row)
    if (state_dir / COOKIE_KEY).exists():
        schema.keep_cookie_key(target, (state_dir / COOKIE_KEY).read_bytes())


def _require_copied(state_dir: Path, names: list[str], target: PostgresConnection) -> None:
    """An earlier attempt must have committed these very rows, or putting them aside loses some."""
    (has_moved,) = target.execute("SELECT to_regclass('moved_files')").fetchone()
    copied = dict(target.execute("SELECT name, digest FROM moved_files")) if has_moved else {}
    if not copied or copied.keys() != set(names):
        raise StoreError(schema.IN_USE)
    for path in filter(Path.exists, (state_dir / name for name in names)):
        with _opened(path) as source:
            if _digest(source) != copied[path.name]:
                raise StoreError(f"{path} differs from what was moved, and {schema.IN_USE}")


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(open_file(path.parent)) as source, explained(path):
        source.execute("BEGIN")  # A command may write meanwhile.
        yield source


def _digest(source: sqlite3.Connection) -> str:
    digest = hashlib.sha256()
    for table in tables_in(source):
        for row in source.execute(f"SELECT * FROM {table}"):
            digest.update(ascii((table, row)).encode())
    return digest.hexdigest()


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
