"""Opening a database file: its format version, its migrations, and who else has it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Literal

Durability = Literal["crash", "power"]
"""What a commit outlives: the death of the process, or the machine's too."""


class StoreError(Exception):
    """The stored state cannot be used. The message says why, and what to do."""


def lock_folder(folder: Path) -> IO[bytes]:
    """Create the folder, and hold it against other hosts until the result is closed."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.fdopen(os.open(folder / "lock", os.O_WRONLY | os.O_CREAT, 0o600), "wb")
    except OSError as error:
        raise StoreError(f"cannot use {folder} as state_dir: {error.strerror}") from error
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise StoreError(
            f"another host is using {folder}: stop it, or give this one its own state_dir"
        ) from None
    return lock


def open_database(
    path: Path, migrations: Sequence[str], durability: Durability = "crash"
) -> sqlite3.Connection:
    """Open or create a database. `migrations[n]` is the SQL that takes format n to n + 1."""
    with _explained(path):
        path.touch(mode=0o600)
        database = sqlite3.connect(path, isolation_level=None, timeout=1)
        try:
            _check(database, path, migrations)
            database.execute("PRAGMA journal_mode = WAL")
            database.execute(
                f"PRAGMA synchronous = {'FULL' if durability == 'power' else 'NORMAL'}"
            )
            _migrate(database, path, migrations)
        except BaseException:
            database.close()
            raise
    return database


def read_database(path: Path, migrations: Sequence[str]) -> sqlite3.Connection:
    """Open a database that a host may be writing to."""
    if not path.exists():
        raise StoreError(f"{path} does not exist: no host has stored anything there yet")
    with _explained(path):
        database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
        if _version(database, path, migrations) < len(migrations):
            raise StoreError(f"{path} is in an older format: start the host once to upgrade it")
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. A full or failing disk comes out as `StoreError`."""
    try:
        with database:
            database.execute("BEGIN")
            yield
    except sqlite3.OperationalError as error:
        raise StoreError(f"cannot write to the database: {error}") from error


def _check(database: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> None:
    _version(database, path, migrations)
    (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)


def _version(database: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise StoreError(
            f"{path} is in format {version}, and this Frivolity reads up to {len(migrations)}:"
            " run the newer release, or restore a backup"
        )
    if not version and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise StoreError(f"{path} is another program's database: move it away")
    return version


def _migrate(database: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> None:
    version = _version(database, path, migrations)
    if 0 < version < len(migrations):
        copy = path.with_name(f"{path.name}.format-{version}")
        copy.touch(mode=0o600)
        with closing(sqlite3.connect(copy)) as backup:
            database.backup(backup)
    for number, script in enumerate(migrations[version:], start=version + 1):
        database.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(f"cannot open {path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise StoreError(
            f"{path} is corrupt ({error}): restore a backup, or move it away to start empty"
        ) from error
