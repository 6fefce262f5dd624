"""The files of releases 0.1 and 0.2 become one, wherever the power is cut."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from frivolity.runtime.files import write_private
from frivolity.store.backup import back_up, restore
from frivolity.store.database import MANIFEST, StoreError, lock_folder, open_database
from frivolity.store.outbox import CORRECTIONS
from frivolity.store.released_formats import SEPARATE, TABLES
from frivolity.store.sql import tables_in
from frivolity.store.tables import Store
from tests.store.disk import Disk, lay_out

pytestmark = pytest.mark.sqlite
each_release = pytest.mark.parametrize("release", ["format-1", "release-0.2"])

WAITING_CALLS = """
    INSERT INTO bookkeeper_outbox (method, args) VALUES
        ('admin.void_game', '["parlor@games.test", "game"]'), ('admin.anonymise', '["ann@x"]')
"""
WAITING_ITEMS = [
    (CORRECTIONS, "void_game", "game", "parlor@games.test"),
    (CORRECTIONS, "anonymise", "ann@x", ""),
]


def stored_by(release, folder):
    folder.mkdir()
    for dump in Path(__file__).with_name(release).glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.sqlite")) as database:
            database.executescript(f"PRAGMA synchronous = OFF; {dump.read_text('utf-8')}")
            database.execute("PRAGMA journal_mode = WAL")
    return folder


def rows_in(path):
    with closing(sqlite3.connect(path)) as database:
        return {x: set(database.execute(f"SELECT * FROM {x}")) for x in tables_in(database)}


def upgraded(folder):
    with lock_folder(folder):
        Store.open(folder).close()
    assert [each.name for each in folder.glob("*.sqlite")] == ["tables.sqlite"]
    assert (folder / MANIFEST).read_text() == "tables.sqlite\n"
    return rows_in(folder / "tables.sqlite")


@each_release
def test_an_upgrade_that_is_cut_at_any_sync_is_finished_by_the_next_start(tmp_path, release):
    old, images = stored_by(release, tmp_path / "old"), []
    (home := tmp_path / "home").mkdir()
    with Disk(home).watched() as disk:
        for path in old.iterdir():
            write_private(home / path.name, path.read_bytes())
        disk.before_sync = lambda path: images.append(disk.image())
        whole = upgraded(home)
    assert len(images) > 15 and whole["records"] and whole["names"] and whole["journal"]
    for number, image in enumerate(images):
        assert upgraded(lay_out(image, tmp_path / str(number))) == whole, number


@each_release
def test_a_backup_opens_whole_and_the_copies_are_the_way_back(tmp_path, release):
    folder = stored_by(release, tmp_path / "old")
    before = {path.name: rows_in(path) for path in folder.iterdir()}
    back_up(folder, tmp_path / "backup")
    restore(tmp_path / "backup", tmp_path / "restored")
    assert upgraded(tmp_path / "restored") == upgraded(folder)
    for copy in folder.glob("*.format-*"):
        copy.rename(folder / copy.stem)
    assert {path.name: rows_in(path) for path in folder.glob("*.sqlite")} == before


def test_what_a_killed_host_left_in_a_log_and_in_its_outbox_is_kept(tmp_path):
    folder = stored_by("release-0.2", tmp_path / "old")
    with closing(open_database(folder / "club.sqlite", SEPARATE["club"])) as club:
        club.execute(WAITING_CALLS)
        shutil.copytree(folder, killed := tmp_path / "killed")
    assert (killed / "club.sqlite-wal").stat().st_size
    with closing(Store.open(killed)) as store:
        assert store.outbox.waiting(CORRECTIONS) == WAITING_ITEMS
    assert len(rows_in(killed / "club.sqlite.format-1")["bookkeeper_outbox"]) == 2


@pytest.mark.parametrize("harm", ["is missing", "is corrupt"])
def test_a_lost_or_damaged_file_stops_the_upgrade(tmp_path, harm):
    folder = stored_by("release-0.2", tmp_path / "old")
    (folder / MANIFEST).write_text("tables.sqlite\nclub.sqlite\n")
    path = folder / "club.sqlite"
    path.unlink() if harm == "is missing" else path.write_bytes(b"x" * 8192)
    with pytest.raises(StoreError, match=f"club.sqlite {harm}"):
        Store.open(folder)
    open_database(folder / "tables.sqlite", TABLES).close()
    assert (folder / "records.sqlite").exists()


def test_an_old_file_that_is_put_back_alone_is_not_ignored(tmp_path):
    upgraded(folder := stored_by("release-0.2", tmp_path / "old"))
    (folder / "club.sqlite.format-1").rename(folder / "club.sqlite")
    with pytest.raises(StoreError, match="all the files of one backup"):
        Store.open(folder)
