import sqlite3
import threading
from contextlib import closing

import pytest

from frivolity.runtime.files import write_private
from frivolity.store import backup
from frivolity.store.backup import back_up, restore
from frivolity.store.database import StoreError, lock_folder, open_database

SCHEMA = ["CREATE TABLE counter (n INTEGER, ballast BLOB); INSERT INTO counter VALUES (0, '')"]
DATABASES = ["tables.sqlite", "records.sqlite", "another.sqlite"]
OTHERS = {"web/cookie.key": b"key", "prosody/data/localhost/accounts/ann.dat": b"ann"}


@pytest.fixture
def state(tmp_path):
    folder = tmp_path / "var"
    with lock_folder(folder):
        for name in DATABASES:
            with closing(open_database(folder / name, SCHEMA)) as database:
                database.execute("UPDATE counter SET ballast = zeroblob(1000000)")
    for name, content in OTHERS.items():
        write_private(folder / name, content)
    return folder


@pytest.fixture
def copy(state, tmp_path):
    back_up(state, tmp_path / "copy")
    return tmp_path / "copy"


def counter(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT n FROM counter").fetchone()[0]


def test_everything_comes_back_and_is_private(copy, tmp_path):
    new = tmp_path / "new"
    assert set(restore(copy, new)) == {*DATABASES, *OTHERS, "databases"}
    assert {name: (new / name).read_bytes() for name in OTHERS} == OTHERS
    for path in (copy, *copy.rglob("*"), new, *new.rglob("*")):
        assert path.stat().st_mode & 0o077 == 0, path
    for name in DATABASES:
        open_database(new / name, SCHEMA).close()


def test_under_constant_writing_an_earlier_releases_records_are_never_behind(state, tmp_path):
    has_begun, is_over = threading.Event(), threading.Event()

    def write():
        order = [open_database(state / name, SCHEMA) for name in DATABASES[1::-1]]
        while not is_over.wait(0.0005):
            for database in order:
                database.execute("UPDATE counter SET n = n + 1")
            has_begun.set()
        for database in order:
            database.close()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert has_begun.wait(30)
        for n in range(5):
            back_up(state, tmp_path / str(n))
            tables, records = (counter(tmp_path / str(n) / name) for name in DATABASES[:2])
            assert 0 < tables <= records
    finally:
        is_over.set()
        writer.join()


def test_what_is_written_while_the_first_file_is_copied_is_in_none(state, tmp_path, monkeypatch):
    def copy_while_a_host_writes(*args):
        for name in DATABASES:
            with closing(sqlite3.connect(state / name, isolation_level=None)) as database:
                database.execute("UPDATE counter SET n = n + 1")
        copy_database(*args)

    copy_database = backup.copy_database
    monkeypatch.setattr(backup, "copy_database", copy_while_a_host_writes)
    back_up(state, tmp_path / "copy")
    assert [counter(tmp_path / "copy" / name) for name in DATABASES] == [0, 0, 0]


def test_nothing_is_overwritten(state, copy):
    before = {path: path.read_bytes() for path in copy.rglob("*.*") if path.is_file()}
    with pytest.raises(StoreError, match="not empty"):
        back_up(state, copy)
    with pytest.raises(StoreError, match="not empty"):
        restore(copy, state)
    with pytest.raises(StoreError, match="inside state_dir"):
        back_up(state, state / "copy")
    assert {path: path.read_bytes() for path in before} == before
    assert counter(state / DATABASES[0]) == 0


def test_nothing_is_restored_under_a_running_host(copy, tmp_path):
    with lock_folder(tmp_path / "new"), pytest.raises(StoreError, match="another host"):
        restore(copy, tmp_path / "new")


@pytest.mark.parametrize("name", ["records.sqlite", "web/cookie.key", "backup.json"])
@pytest.mark.parametrize("harm", ["unlink", "change"])
def test_a_damaged_backup_is_not_restored(copy, tmp_path, name, harm):
    (copy / name).unlink() if harm == "unlink" else (copy / name).write_bytes(b"x")
    with pytest.raises(StoreError, match=r"has changed|not a complete backup"):
        restore(copy, tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("harm", ["is missing", "is corrupt"])
def test_a_lost_or_damaged_database_fails_the_backup(state, tmp_path, harm):
    path = state / "records.sqlite"
    if harm == "is missing":
        path.unlink()
    else:
        with path.open("r+b") as file:
            file.seek(4096 * 100)
            file.write(b"\xff" * 4096)
    with pytest.raises(StoreError, match=f"records.sqlite {harm}"):
        back_up(state, tmp_path / "copy")
    assert list((tmp_path / "copy").iterdir()) == []
