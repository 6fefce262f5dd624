import sqlite3
from contextlib import closing, nullcontext

import pytest

from frivolity.store import database as module
from frivolity.store.database import (
    MANIFEST,
    StoreError,
    lock_folder,
    open_database,
    read_database,
    transaction,
)
from frivolity.store.released_formats import SEPARATE
from frivolity.store.tables import Store

FIRST = "CREATE TABLE notes (text TEXT)"
SECOND = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody'"


def with_a_note(path):
    with closing(open_database(path, [FIRST])) as database:
        database.execute("INSERT INTO notes VALUES ('kept')")
    return path


def test_an_older_format_is_copied_and_then_migrated(tmp_path):
    path = with_a_note(tmp_path / "db")
    with closing(open_database(path, [FIRST, SECOND])) as database:
        assert database.execute("SELECT * FROM notes").fetchall() == [("kept", "nobody")]
    with closing(open_database(tmp_path / "db.format-1", [FIRST])) as copy:
        assert copy.execute("SELECT * FROM notes").fetchall() == [("kept",)]
    assert {each.stat().st_mode & 0o777 for each in tmp_path.iterdir()} == {0o600}


def test_a_failed_migration_changes_nothing(tmp_path):
    path = with_a_note(tmp_path / "db")
    with pytest.raises(StoreError):
        open_database(path, [FIRST, f"{SECOND}; nonsense"])
    with closing(open_database(path, [FIRST])) as database:
        assert database.execute("SELECT * FROM notes").fetchall() == [("kept",)]


def sign(database):
    for (text,) in database.execute("SELECT text FROM notes").fetchall():
        database.execute("UPDATE notes SET author = ? WHERE text = ?", [text.upper(), text])


def test_a_migration_may_mix_sql_and_python_in_one_transaction(tmp_path):
    path = with_a_note(tmp_path / "db")
    with pytest.raises(ZeroDivisionError):
        open_database(path, [FIRST, (SECOND, sign, lambda _: 1 / 0)])
    last = "-- A comment; and more.\nINSERT INTO notes VALUES ('a;b', '') -- No semicolon."
    with closing(open_database(path, [FIRST, (SECOND, sign, last)])) as database:
        assert database.execute("SELECT * FROM notes").fetchall() == [("kept", "KEPT"), ("a;b", "")]


@pytest.mark.parametrize("opener", [open_database, read_database])
@pytest.mark.parametrize("loss", ["missing", "empty"])
def test_a_lost_database_is_not_taken_for_a_new_one(tmp_path, opener, loss):
    path = with_a_note(tmp_path / "db")
    path.unlink()
    if loss == "empty":
        path.touch()
    with pytest.raises(StoreError, match=f"is {loss}, though a host has used it"):
        opener(path, [FIRST])

    path.unlink(missing_ok=True)
    (tmp_path / MANIFEST).write_text("")
    open_database(path, [FIRST]).close()


@pytest.mark.parametrize("has_tables", [True, False])
def test_a_folder_from_before_the_manifest_opens_if_it_has_its_tables(tmp_path, has_tables):
    with lock_folder(tmp_path):
        open_database(tmp_path / "records.sqlite", SEPARATE["records"]).close()
        if has_tables:
            Store.open(tmp_path).close()
    (tmp_path / MANIFEST).unlink()
    refusal = nullcontext() if has_tables else pytest.raises(StoreError, match="is missing")
    with lock_folder(tmp_path), refusal:
        Store.open(tmp_path).close()


def test_a_failed_creation_leaves_a_folder_that_is_still_new(tmp_path):
    with pytest.raises(StoreError):
        open_database(tmp_path / "db", [f"{FIRST}; nonsense"])
    with_a_note(tmp_path / "db")


@pytest.fixture
def large(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "CHECKED_WHOLE_BYTES", 1 << 16)
    with closing(open_database(tmp_path / "db", [FIRST])) as database, transaction(database):
        database.executemany("INSERT INTO notes VALUES (?)", [["x" * 1000]] * 200)
    return tmp_path / "db"


def damage(path, page):
    with path.open("r+b") as file:
        file.seek(4096 * page)
        file.write(b"\xff" * 4096)


def test_a_large_file_opens_unread_and_its_damage_stops_writes_and_upgrades(large):
    damage(large, 30)
    with closing(open_database(large, [FIRST])) as database:
        with pytest.raises(StoreError, match="malformed"), transaction(database):
            database.execute("UPDATE notes SET text = ''")
        assert database.execute("SELECT length(text) FROM notes LIMIT 1").fetchone() == (1000,)
    with pytest.raises(StoreError, match="is corrupt"):
        open_database(large, [FIRST, SECOND])


@pytest.mark.parametrize("harm", ["cut short", "root"])
def test_a_large_file_that_is_cut_short_or_has_lost_a_table_is_refused(large, harm):
    if harm == "root":
        damage(large, 1)
    else:
        large.write_bytes(large.read_bytes()[:-8192])
    with pytest.raises(StoreError, match="is corrupt"):
        open_database(large, [FIRST])


def test_a_newer_format_is_refused(tmp_path):
    open_database(tmp_path / "db", [FIRST, SECOND]).close()
    with pytest.raises(StoreError, match=r"is in format 2.* reads up to 1"):
        open_database(tmp_path / "db", [FIRST])


@pytest.mark.parametrize("offset", [0, 4096])
def test_a_corrupt_file_is_refused_and_left_alone(tmp_path, offset):
    path = with_a_note(tmp_path / "db")
    damaged = path.read_bytes()[:offset] + b"\xff" * 4096
    path.write_bytes(damaged)
    with pytest.raises(StoreError, match="is corrupt"):
        open_database(path, [FIRST])
    assert path.read_bytes() == damaged


def test_another_programs_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.execute(FIRST)
    with pytest.raises(StoreError, match="another program"):
        open_database(tmp_path / "db", [FIRST])


def test_a_folder_has_one_host_at_a_time(tmp_path):
    with lock_folder(tmp_path / "var"), pytest.raises(StoreError, match="another host"):
        lock_folder(tmp_path / "var")
    lock_folder(tmp_path / "var").close()


@pytest.mark.parametrize(("durability", "level"), [("crash", 1), ("power", 2)])
def test_durability_sets_how_commits_are_synced(tmp_path, durability, level):
    with closing(open_database(tmp_path / "db", [FIRST], durability)) as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (level,)
