import json
import sqlite3
from contextlib import closing

import pytest

from frivolity.cli import main
from frivolity.games.tictactoe import TicTacToe
from frivolity.store.database import lock_folder
from frivolity.store.tables import Store
from tests.game import test_changed_rules as row
from tests.store.test_samples import SAMPLES, dumped
from tests.table.driver import BOB

CONFIG = """
state_dir: {folder}
server: {{host: localhost}}
muc: rooms.localhost
parlors:
  - {{jid: rps@localhost/volity, game: rps, password_file: {folder}/unreadable}}
"""
PLAYING = "SELECT count(*) FROM games WHERE ended IS NULL"


@pytest.fixture
def old_host(tmp_path):
    """A database of the first format, held open as a running host would."""
    (tmp_path / "host.yaml").write_text(CONFIG.format(folder=tmp_path))
    path = tmp_path / "tables.sqlite"
    with lock_folder(tmp_path), closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript((SAMPLES / "tables.sql").read_text("utf-8"))
        database.execute("PRAGMA journal_mode = WAL")
        yield database


def check(tmp_path, capsys):
    status = main(["upgrade-check", "-c", str(tmp_path / "host.yaml")])
    out, err = capsys.readouterr()
    assert not err
    return status, out.splitlines()


def test_the_released_games_would_all_go_on_and_nothing_is_migrated(old_host, tmp_path, capsys):
    ((games,),) = dumped("tables", PLAYING)
    old_host.execute("BEGIN IMMEDIATE")
    status, (unmarked, total) = check(tmp_path, capsys)
    assert (status, total) == (0, f"Games in progress: {games}. This code would hold: 0.")
    assert unmarked.endswith(f"only by what they told: {games}.")
    assert old_host.execute("PRAGMA user_version").fetchone() == (1,)


def test_changed_and_missing_rules_are_named(old_host, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(TicTacToe, "start", lambda self: self.tell("hello"))
    old_host.execute("UPDATE tables SET ruleset = 'gone' WHERE ruleset = 'hearts'")
    status, lines = check(tmp_path, capsys)
    assert status == 1
    assert any("(tictactoe): step 0 of the game no longer has" in line for line in lines)
    assert any("(gone): unknown game 'gone'" in line for line in lines)
    assert lines[-1].endswith(f"would hold: {len(lines) - 2}.")
    assert not any("chess" in line for line in lines[:-1] if "(gone)" not in line)


def test_a_changed_position_is_named_and_its_finished_game_is_not_replayed(
    old_host, tmp_path, capsys, monkeypatch
):
    name, d = f"{row.__name__}:Row", row.captured()
    query = "SELECT id, table_id FROM games WHERE ended IS NULL"
    running, table = old_host.execute(query).fetchone()
    (finished,) = old_host.execute("SELECT id FROM games WHERE ended IS NOT NULL").fetchone()

    def store_journal(game_id):
        old_host.execute("DELETE FROM journal WHERE game_id = ?", (game_id,))
        entries = [(game_id, *each) for each in enumerate(d.journal)]
        old_host.executemany("INSERT INTO journal VALUES (?, ?, ?)", entries)

    snapshot = d.stored.replace(d.table.playing.id, running)
    query = "UPDATE tables SET ruleset = ?, snapshot = ? WHERE id = ?"
    old_host.execute(query, (name, snapshot, table))
    store_journal(running)
    assert check(tmp_path, capsys)[0] == 0
    with monkeypatch.context() as patch:
        patch.setattr(row.Row, "start", row.edited(('"white": 0', '"white": 1')).start)
        status, lines = check(tmp_path, capsys)
    assert (status, lines[-1][-2:]) == (1, "1.")
    assert lines[0].endswith("step 0 of the game now leads to another position")

    d.call(BOB, "game.count")
    store_journal(finished)
    record = json.dumps(d.record | {"notes": "White has 7.5."})
    old_host.execute(
        "UPDATE games SET ruleset = ?, record = ? WHERE id = ?", (name, record, finished)
    )
    Store.open(tmp_path).close()
    assert main(["replay", "-c", str(tmp_path / "host.yaml"), finished]) == 1
    out, err = capsys.readouterr()
    assert "the rules have changed since: the game no longer ends as its record says" in err
    assert out.endswith("white > black\n") and "view" not in out
