"""Opening a database file: its format version, its migrations, and who else has it."""

import fcntl
import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import IO, Literal

from frivolity.protocol.errors import Unavailable
from frivolity.runtime.files import make_folder, replace, sync_folder, write_private
from frivolity.store.sql import Connection
from frivolity.store.waking import wake_host

Durability = Literal["crash", "power"]
"""What a commit outlives: the death of the process, or the machine's too."""
Step = str | Callable[[Connection], None]
"""SQL statements, or a function that does not commit. Either also runs on PostgreSQL."""
Migration = Step | tuple[Step, ...]
"""All that takes a database from one format to the next, in one transaction."""

LOCK = "lock"
MANIFEST = "databases"
"""Names each database that its folder has held, so that a lost one is not taken for a new one."""
CHECKED_WHOLE_BYTES = 32 << 20
"""Reading all of a larger file would delay the start. Backups and upgrades still do."""
LARGE_TABLE_ROWS = 5000


class StoreError(Unavailable):
    """The stored state cannot be used. The message says why, and what to do."""


class OlderFormat(StoreError):
    """It has yet to be migrated."""


class SqliteOnly(str):
    """A step that converts data of a format which PostgreSQL has never held."""


class Database(sqlite3.Connection):
    """A connection that writes."""

    path: Path
    to_rewrite: set[str]
    rewriting: list[str]
    """The tables that remain of a scrub which has begun."""
    erased: bool = False
    """Whether something that was erased may still be in the file, its log or its copies."""

    def scrub(self) -> int:
        """Call it after a commit. Returns how many rows it wrote afresh.

        It stops after a large table, so that other writes can go between: call it again while
        any is `rewriting`. It also leaves `erased` set while a backup is reading the log.
        """
        if not self.erased:
            return 0
        rows = 0
        with explained(self.path):
            for copy in self.path.parent.glob("*.sqlite.format-*"):
                copy.unlink()
                sync_folder(copy.parent)
            if not self.rewriting:
                self.rewriting, self.to_rewrite = sorted(self.to_rewrite), set()
            while self.rewriting and rows < LARGE_TABLE_ROWS:
                rows += self._rewrite(self.rewriting[0])
                del self.rewriting[0]
            self.erased = bool(self.rewriting or not _empty_log(self) or self.to_rewrite)
        return rows

    def _rewrite(self, table: str) -> int:
        """`secure_delete` misses what a row left behind when it moved to another page.

        Between tables with the same indexes SQLite copies each index in order, which is quick.
        """
        query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql NOT NULL"
        with self:
            self.execute("BEGIN IMMEDIATE")
            for (definition,) in self.execute(f"{query} ORDER BY type DESC", (table,)).fetchall():
                self.execute(re.sub(r"(TABLE|INDEX) ", r"\1 temp.", definition, count=1))
            self.execute(f"INSERT INTO temp.{table} SELECT * FROM main.{table}")
            self.execute(f"DELETE FROM main.{table}")
            rows = self.execute(f"INSERT INTO main.{table} SELECT * FROM temp.{table}").rowcount
            self.execute(f"DROP TABLE temp.{table}")
        return rows


def mark_erased(database: Connection, *rewrite: str) -> None:
    """This transaction deletes something personal, of which no file may keep a copy.

    Name its table to have that written afresh, for which other writes wait.
    """
    if isinstance(database, Database):
        database.erased = True
        database.to_rewrite.update(rewrite)


def lock_folder(folder: Path) -> IO[bytes]:
    """Create the folder, and hold it against other hosts until the result is closed."""
    try:
        make_folder(folder)
        was_used = (folder / LOCK).exists() and any(folder.glob("*.sqlite"))
        if was_used and not (folder / MANIFEST).exists():
            # Release 0.1 kept no manifest, and made this database before any other.
            add_to_manifest(folder / "tables.sqlite")
        held = os.fdopen(os.open(folder / LOCK, os.O_WRONLY | os.O_CREAT, 0o600), "wb")
    except OSError as error:
        raise StoreError(f"cannot use {folder} as state_dir: {error.strerror}") from error
    try:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        held.close()
        raise StoreError(
            f"another host is using {folder}: stop it, or give this one its own state_dir"
        ) from None
    return held


def open_database(
    path: Path, migrations: Sequence[Migration], durability: Durability = "power"
) -> Database:
    """Open or create a database. `migrations[n]` takes format n to n + 1."""
    with explained(path):
        if not path.exists() and path.name not in listed_in(path.parent):
            _create(path, migrations)
        _require_content(path)
        database = sqlite3.connect(
            path, isolation_level=None, timeout=5, factory=Database, check_same_thread=False
        )
        database.path, database.to_rewrite, database.rewriting = path, set(), []
        try:
            version = format_of(database, path, migrations)
            database.execute("PRAGMA cell_size_check = ON")
            if path.stat().st_size <= CHECKED_WHOLE_BYTES:
                check_whole(database)
            else:
                _check_roots(database)
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("SELECT 1 FROM sqlite_master").fetchall()  # This opens the log.
            database.execute("PRAGMA synchronous = FULL")
            # On macOS, only this reaches the disk itself.
            database.execute("PRAGMA fullfsync = ON")
            database.execute("PRAGMA secure_delete = ON")
            if version < len(migrations):
                # Earlier releases left what they deleted in free pages.
                database.execute("VACUUM")
                copy_database(database, path.with_name(f"{path.name}.format-{version}"))
                _migrate(database, migrations, version)
            if durability == "crash":
                database.execute("PRAGMA synchronous = NORMAL")
            database.execute("PRAGMA temp_store = MEMORY")
            # A host that was killed may have left a commit unsynced, or an erasure in the log.
            _empty_log(database)
            add_to_manifest(path)
        except BaseException:
            database.close()
            raise
    return database


def read_database(
    path: Path, migrations: Sequence[Migration], older_too: bool = False
) -> sqlite3.Connection:
    """Open a database that a host may be writing to. It is never migrated."""
    with explained(path):
        if not path.exists() and path.name not in listed_in(path.parent):
            raise StoreError(f"{path} does not exist: no host has stored anything there yet")
        database = open_read_only(path)
        if format_of(database, path, migrations) < len(migrations) and not older_too:
            database.close()
            raise OlderFormat(f"{path} is in an older format: start the host once to upgrade it")
    return database


def transaction(database: Connection) -> AbstractContextManager[None]:
    """All or nothing. A full disk, a failing one or a damaged file comes out as `StoreError`."""
    if isinstance(database, sqlite3.Connection):
        return _sqlite_transaction(database)
    return database.transaction()


def lock(database: Connection, name: str) -> None:
    """Transactions that take the same lock write one at a time, as in SQLite all do."""
    if not isinstance(database, sqlite3.Connection):
        database.lock(name)


def statements_in(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement.removesuffix(";")


@contextmanager
def _sqlite_transaction(database: sqlite3.Connection) -> Iterator[None]:
    """A host's own writer does not come this way, so a change here is a command's."""
    changes = database.total_changes
    with _as_store_error(), database:
        database.execute("BEGIN IMMEDIATE" if isinstance(database, Database) else "BEGIN")
        yield
    if isinstance(database, Database) and database.total_changes > changes:
        wake_host(database.path.parent)
        database.scrub()
        while database.erased:
            time.sleep(0.1)
            database.scrub()


@contextmanager
def _as_store_error() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise reported_as(error)  # noqa: B904


def reported_as(error: Exception) -> Exception:
    """A `StoreError` for what is the fault of the disk or the file, and not of the code."""
    is_misuse = isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError)
    if is_misuse or not isinstance(error, sqlite3.DatabaseError):
        return error
    reported = StoreError(f"cannot use the database: {error}")
    reported.__cause__ = error
    return reported


def databases_in(folder: Path) -> set[str]:
    """The names of those that are there, and of those that should be."""
    return {*listed_in(folder), *(each.name for each in folder.glob("*.sqlite"))}


def open_read_only(path: Path) -> sqlite3.Connection:
    """In whatever format it is."""
    _require_content(path)
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
    database.execute("PRAGMA schema_version")
    return database


def copy_database(database: sqlite3.Connection, target: Path) -> None:
    """Make a copy in a single file, and check all of it."""
    target.unlink(missing_ok=True)
    target.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(target)) as copy:
            # In one step: between steps, another connection's write would make it start again.
            database.backup(copy, pages=-1)
            copy.execute("PRAGMA journal_mode = DELETE")
            check_whole(copy)
    except sqlite3.OperationalError as error:
        raise StoreError(f"cannot write {target}: {error}") from error
    sync_folder(target.parent)


def _empty_log(database: sqlite3.Connection) -> bool:
    """Says whether that could be done. It waits for no reader, since writers would wait too."""
    (patience,) = database.execute("PRAGMA busy_timeout").fetchone()
    database.execute("PRAGMA busy_timeout = 0")
    try:
        return not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        database.execute(f"PRAGMA busy_timeout = {patience}")


def _create(path: Path, migrations: Sequence[Migration]) -> None:
    """The file appears complete or not at all, so an empty one has always been damaged."""
    draft = path.with_name(f".{path.name}.new")
    for stale in (draft, path.with_name(f"{path.name}-wal")):
        stale.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with closing(sqlite3.connect(draft, isolation_level=None)) as database:
        _migrate(database, migrations, 0)
    replace(draft, path)


def listed_in(folder: Path) -> list[str]:
    manifest = folder / MANIFEST
    return manifest.read_text("utf-8-sig").split() if manifest.exists() else []


def add_to_manifest(path: Path) -> None:
    if path.name not in (names := listed_in(path.parent)):
        write_private(path.with_name(MANIFEST), "\n".join([*names, path.name, ""]).encode())


def drop_from_manifest(path: Path) -> None:
    names = [each for each in listed_in(path.parent) if each != path.name]
    write_private(path.with_name(MANIFEST), "\n".join([*names, ""]).encode())


def _require_content(path: Path) -> None:
    if not path.exists():
        raise StoreError(f"{path} is missing, though a host has used it: {_remedy(path)}")
    if not path.stat().st_size:
        raise StoreError(f"{path} is empty, though a host has used it: {_remedy(path)}")


def check_whole(database: sqlite3.Connection) -> None:
    (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)


def _check_roots(database: sqlite3.Connection) -> None:
    """SQLite itself refuses a file that is cut short, and checks each later page as it reads it."""
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    for (name,) in tables:
        database.execute(f'SELECT * FROM "{name}" LIMIT 1').fetchall()


def format_of(database: sqlite3.Connection, path: Path, migrations: Sequence[Migration]) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise StoreError(
            f"{path} is in format {version}, and this Frivolity reads up to {len(migrations)}:"
            " run the newer release, or restore a backup"
        )
    if not version:
        if database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{path} is another program's database: move it away")
        raise StoreError(f"{path} is empty, though a host has used it: {_remedy(path)}")
    return version


def _migrate(database: sqlite3.Connection, migrations: Sequence[Migration], version: int) -> None:
    for number, migration in enumerate(migrations[version:], start=version + 1):
        with database:
            database.execute("BEGIN IMMEDIATE")
            for step in migration if isinstance(migration, tuple) else (migration,):
                if isinstance(step, str):
                    # `executescript` would first commit the transaction.
                    for statement in statements_in(step):
                        database.execute(statement)
                else:
                    step(database)
            database.execute(f"PRAGMA user_version = {number}")


def _remedy(path: Path) -> str:
    return (
        "restore a backup or, to start without its contents, move it away"
        f" and delete its line in {path.with_name(MANIFEST)}"
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns what can go wrong with this database into `StoreError`."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(f"cannot use {path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path} is corrupt ({error}): {_remedy(path)}") from error
