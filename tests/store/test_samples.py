"""What release 0.1.0 stored must open whole with today's code.

`format-1/` has dumps of the three databases of one host of that release, stopped in mid-play, and
what its games then described to each viewer. Never edit or regenerate them.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from frivolity.game.game import moves_in
from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.store.records import base_uri
from frivolity.store.tables import Store
from frivolity.table import effects, events, snapshot
from frivolity.table.match import Entry, Match
from frivolity.table.replay import steps
from tests.bookkeeper.samples import finish_rebuilding, open_records
from tests.store.bursts import as_sent_today
from tests.table.driver import Driver

SAMPLES = Path(__file__).with_name("format-1")
RULESETS = ("tictactoe", "rps", "chess", "backgammon", "hearts", "werewolf")
each_ruleset = pytest.mark.parametrize("ruleset", RULESETS)


@pytest.fixture
def folder(tmp_path):
    for dump in SAMPLES.glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / f"{dump.stem}.sqlite")) as database:
            database.executescript(dump.read_text("utf-8"))
    return tmp_path


@pytest.fixture
def store(folder):
    with closing(Store.open(folder)) as opened:
        yield opened


def dumped(name, query, *values):
    """Rows of a sample, read without today's code."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((SAMPLES / f"{name}.sql").read_text("utf-8"))
        rows = database.execute(query, values).fetchall()
    assert rows
    return rows


def load(store, table_id, ruleset):
    stored = json.loads(store.table(table_id).snapshot)
    driver = Driver(load_ruleset(ruleset).game, people=())
    driver.stored = json.dumps(stored)
    driver.journal = [json.dumps(entry) for entry in store.journal(snapshot.game_of(stored))]
    driver.table = driver.restored()
    driver.restart()
    return driver


def play_to_the_end(driver):
    if driver.state == "suspended":
        driver.all_ready()
        driver.happen(events.Allowed("seed"))
    random = Random(0)
    while driver.state == "active":
        expected = [
            (player.jid, move)
            for player in driver.table.players.seated()
            for move in moves_in(driver.call(player.jid, "frivolity.get_moves"))
            if not move.optional
        ]
        jid, move = random.choice(expected)
        assert driver.call(jid, f"game.{move.name}", *move.args) is None


@each_ruleset
def test_every_table_loads_unheld_with_its_people_and_settings(store, ruleset):
    rows = dumped("tables", "SELECT id, snapshot FROM tables WHERE ruleset = ?", ruleset)
    (parlor,) = [each for each in store.parlors() if each.startswith(f"{ruleset}@")]
    assert set(store.awake_tables(parlor)) == {table_id for table_id, _ in rows}
    for table_id, text in rows:
        before, table = json.loads(text), load(store, table_id, ruleset).table
        newer = {"jacoby": False} if ruleset == "backgammon" else {}
        assert (table.state, table.hold) == (before["state"], "")
        assert table.options == before["options"] | newer
        assert table.settings.announced().items() >= before["settings"].items()
        seats = {player.jid: player.seat for player in table.players.values()}
        assert seats == {player["jid"]: player["seat"] for player in before["players"]}


@each_ruleset
def test_every_running_game_can_be_played_to_its_end(store, ruleset):
    query = "SELECT id, table_id FROM games WHERE ended IS NULL AND ruleset = ?"
    for game_id, table_id in dumped("tables", query, ruleset):
        driver = load(store, table_id, ruleset)
        ((length,),) = dumped("tables", "SELECT count(*) FROM journal WHERE game_id = ?", game_id)
        assert len(driver.table.match.journal) == length
        play_to_the_end(driver)
        (ending,) = driver.all(effects.Conclude)
        assert ending.record["finished"] and not driver.all(effects.Report)


@each_ruleset
def test_every_running_game_gives_volity_clients_the_same_burst(store, ruleset):
    bursts = json.loads((SAMPLES / "bursts.json").read_text())
    query = "SELECT id FROM games WHERE ended IS NULL AND ruleset = ?"
    for (game_id,) in dumped("tables", query, ruleset):
        match = Match(load_ruleset(ruleset))
        match.restore(map(Entry.load, store.journal(game_id)))
        for viewer in (None, *match.game.players):
            calls = match.describe(viewer, match.journal[-1].time)
            burst = json.loads(json.dumps([[call.name, *call.args] for call in calls]))
            assert burst == as_sent_today(ruleset, bursts[f"{game_id} {viewer or 'observer'}"])


@each_ruleset
def test_every_finished_game_replays_to_the_same_result(store, ruleset):
    query = "SELECT id, record FROM games WHERE ended IS NOT NULL AND ruleset = ?"
    for game_id, text in dumped("tables", query, ruleset):
        game, record = store.finished_game(game_id), json.loads(text)
        assert game.record == record
        assert list(
            steps(
                load_ruleset(game.ruleset),
                store.journal(game.id),
                next(iter(record["seats"])),
                record,
            )
        )
        match = Match(load_ruleset(ruleset))
        match.restore(map(Entry.load, store.journal(game_id)))
        result = match.context.result
        assert bool(result) == record["finished"]
        if result:
            assert [list(place) for place in result.places] == record["winners"]


def test_every_record_is_read(folder):
    with closing(open_records(folder)) as records:
        rows = dumped("records", "SELECT id, record FROM records ORDER BY ended DESC, id DESC")
        assert list(records.search()) == [{"id": str(n), **json.loads(text)} for n, text in rows]
        for player, number in dumped("records", "SELECT player, record_id FROM participants"):
            assert str(number) in [each["id"] for each in records.search(player=player)]
        for referee, players, opened, _ in dumped("records", "SELECT * FROM open_records"):
            assert records.open_record(referee) == (json.loads(players), opened)


def test_old_records_are_listed_as_before_and_are_rated_as_open_games(folder):
    rows = dumped("records", "SELECT player, record_id FROM participants ORDER BY record_id DESC")
    with closing(open_records(folder)) as records:
        assert list(records.search(only_public=True)) == list(records.search())
        for player in dict(rows):
            listed = records.games_of(player, "stranger@example.org", 0, len(rows))
            assert [int(each["id"]) for each in listed] == [n for who, n in rows if who == player]
        finish_rebuilding(records)
        rated = {
            (ladder.ruleset, ladder.pace, rung.player)
            for ladder in records.ratings.ladders()
            for rung in records.ratings.rungs(ladder, 0, len(rows))
        }
        assert rated == {
            (base_uri(uri), "open", player)
            for uri, team in dumped("records", "SELECT game_uri, players FROM ratings")
            for player in json.loads(team)
        }


def test_every_guest_keeps_their_name(folder):
    names = dict(dumped("guests", "SELECT jid, name FROM names"))
    assert {"Zoë", "O'Brien", "李明", "Fox 🦊"} <= set(names.values())
    with closing(Store.open(folder)) as store:
        assert store.guests.all() == names


def test_whoever_holds_a_seat_is_in_the_index_that_my_tables_reads(store):
    expected = {
        (table_id, jids.bare(player["jid"]), player["seat"])
        for table_id, stored in dumped("tables", "SELECT id, snapshot FROM tables")
        for player in json.loads(stored)["players"]
        if player["seat"] and not player["is_bot"]
    }
    rows = [row for table_id in store.table_ids() for row in store.seats.at(table_id)]
    assert len(expected) > 10
    assert {(row.table_id, row.account, row.seat) for row in rows} == expected
    assert all(row in store.seats.of(row.account, row.parlor, 100) for row in rows)
