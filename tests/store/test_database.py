import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from frivolity.game.ruleset import load_ruleset
from frivolity.store.database import StoreError, lock_folder, open_database
from frivolity.store.tables import FILE, Store
from frivolity.table import events, snapshot
from frivolity.table.handling import handle
from frivolity.table.settings import Policy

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


@pytest.mark.parametrize(
    "dump", sorted(Path(__file__).parent.glob("format-*.sql")), ids=lambda p: p.stem
)
def test_every_format_that_was_released_still_opens(tmp_path, dump):
    """Each dump has a game in progress of every shipped ruleset. Never edit one."""
    with closing(sqlite3.connect(tmp_path / FILE)) as database:
        database.executescript(dump.read_text())
    with closing(Store.open(tmp_path)) as store:
        tables = [facts for parlor in store.table_counts() for facts in store.tables(parlor)]
        assert len(tables) == 6
        for facts in tables:
            stored = store.snapshot(facts.id)
            journal = store.journal(snapshot.game_of(stored))
            ruleset = load_ruleset(facts.ruleset)
            table = snapshot.restore(
                f"{facts.parlor}/{facts.id}", ruleset, Policy(), stored, journal
            )
            present = {player.jid: player.is_bot for player in table.players.present()}
            handle(table, events.Rejoined(present), table.now)
            assert (table.state, table.hold) == ("active", "")
            assert len(table.match.journal) == len(journal) > 1
