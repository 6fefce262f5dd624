import sqlite3
from contextlib import closing

import pytest

from frivolity.cli import main
from frivolity.games.tictactoe import TicTacToe
from frivolity.store.database import lock_folder
from tests.store.test_samples import SAMPLES, dumped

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
    assert check(tmp_path, capsys) == (0, [f"Games in progress: {games}. This code would hold: 0."])
    assert old_host.execute("PRAGMA user_version").fetchone() == (1,)


def test_changed_and_missing_rules_are_named(old_host, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(TicTacToe, "start", lambda self: self.tell("hello"))
    old_host.execute("UPDATE tables SET ruleset = 'gone' WHERE ruleset = 'hearts'")
    status, lines = check(tmp_path, capsys)
    assert status == 1
    assert any("(tictactoe): step 0 of the game no longer has" in line for line in lines)
    assert any("(gone): unknown game 'gone'" in line for line in lines)
    assert lines[-1].endswith(f"would hold: {len(lines) - 1}.")
    assert not any("chess" in line for line in lines[:-1] if "(gone)" not in line)
