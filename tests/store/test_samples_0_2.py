"""What release 0.2 stored must open whole with today's code.

`release-0.2/` has dumps of the four databases of one host of that release, taken in mid-play, and
what its games then described to each viewer. Never edit or regenerate them.

Each ruleset has a finished game and a running one. Ann, Björn, Cy and Di joined and played rated
games; then Cy was deleted. Ann has notices queued for two slow games, of which one is asleep. The
last game ended while the bookkeeper was away.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from argon2 import PasswordHasher

from frivolity.game.ruleset import load_ruleset
from frivolity.site import members
from frivolity.store.backup import back_up, restore
from frivolity.store.people import Kind
from frivolity.store.tables import Store
from frivolity.table import effects
from frivolity.table.match import Entry, Match
from frivolity.table.replay import steps
from tests.bookkeeper.samples import finish_rebuilding, open_records
from tests.store.bursts import as_sent_today
from tests.store.test_samples import load, play_to_the_end

pytestmark = pytest.mark.sqlite

SAMPLES = Path(__file__).with_name("release-0.2")
STORES = ("tables", "records", "club", "guests")
WORKED_OUT_AGAIN = {"ladders", "ratings", "pace_ladders", "pace_ratings", "rating_history"}
OUTBOXES = {"outbox", "bookkeeper_outbox"}
CONVERTED = {"rated_pace", "medium"}
ANNS_PASSWORD, ANNS_SESSION = "correct horse", "Fxpzv_3KWy7wWTBLNG1YF8k_ugpUKmWK8XlyfFN1KjQ"


def restored(name, path=":memory:"):
    database = sqlite3.connect(path)
    database.executescript(
        f"PRAGMA synchronous = OFF; {(SAMPLES / f'{name}.sql').read_text('utf-8')}"
    )
    return closing(database)


def dumped(name, query):
    """Rows of a sample, read without today's code."""
    with restored(name) as database:
        rows = database.execute(query).fetchall()
    assert rows
    return rows


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Backed up as it was, restored, and then upgraded."""
    old, backup, new = (tmp_path_factory.mktemp(each) for each in ("old", "backup", "new"))
    for name in STORES:
        with restored(name, old / f"{name}.sqlite"):
            pass
    back_up(old, backup)
    restore(backup, new)
    Store.open(new).close()
    return new


@pytest.fixture
def store(folder):
    with closing(Store.open(folder)) as opened:
        yield opened


@pytest.fixture
def club(folder):
    with closing(Store.open(folder)) as opened:
        yield opened


@pytest.mark.parametrize("name", STORES)
def test_every_row_is_still_there(folder, name):
    with restored(name) as old, closing(sqlite3.connect(folder / "tables.sqlite")) as new:
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for table in {each for (each,) in old.execute(listing)} - WORKED_OUT_AGAIN - OUTBOXES:
            columns = {row[1] for row in old.execute(f"PRAGMA table_info({table})")}
            query = f"SELECT {', '.join(columns - CONVERTED)} FROM {table}"
            assert set(new.execute(query)) == set(old.execute(query)), table


def test_every_running_game_is_as_it_was_and_can_be_played_on(store):
    bursts = json.loads((SAMPLES / "bursts.json").read_text())
    games = dumped("tables", "SELECT id, table_id, ruleset FROM games WHERE ended IS NULL")
    for game_id, table_id, ruleset in games:
        driver = load(store, table_id, ruleset)
        match = driver.table.match
        assert (driver.state, driver.table.hold) == ("active", "")
        for viewer in (None, *match.game.players):
            calls = match.describe(viewer, match.journal[-1].time)
            burst = json.loads(json.dumps([[call.name, *call.args] for call in calls]))
            assert burst == as_sent_today(ruleset, bursts[f"{game_id} {viewer or 'observer'}"])
        if ruleset not in ("chess", "backgammon", "hearts"):  # 0.1's are played to their ends.
            for player in [each for each in driver.table.players.values() if not each.present]:
                driver.join(player.jid)
            play_to_the_end(driver)
            (ending,) = driver.all(effects.Conclude)
            assert ending.record["finished"] and not driver.all(effects.Report)


def test_every_finished_game_replays_to_the_same_result(store):
    for game_id, text in dumped("tables", "SELECT id, record FROM games WHERE ended IS NOT NULL"):
        game, record = store.finished_game(game_id), json.loads(text)
        ruleset, journal = load_ruleset(game.ruleset), store.journal(game_id)
        assert game.record == record and list(steps(ruleset, journal, None, record))
        match = Match(ruleset)
        match.restore(map(Entry.load, journal))
        if result := match.context.result:
            assert [list(place) for place in result.places] == record["winners"]


def test_the_sleeping_game_its_notices_and_the_undelivered_record_still_wait(store, club):
    ((table_id, parlor, due),) = dumped("tables", "SELECT id, parlor, due FROM tables WHERE asleep")
    assert store.first_due(parlor, 1) == {table_id: due}
    assert [line[2] for line in store.seats.chat(table_id)] == ["Your move, and no hurry"]
    ann = members.find(club, "Ann", bool).account
    channels = store.notices.channels(ann)
    assert channels["email"].address == "ann@example.org" and not channels["email"].challenge
    for medium in ("email", "webhook"):
        queued = store.notices.queued(parlor, ann, medium, due)
        assert channels[medium].is_on and "turn" in [each.notice.kind for each in queued]
    (unconfirmed,) = store.notices.channels(members.find(club, "Björn", bool).account)
    assert unconfirmed == "new_email"
    ((game_id,),) = dumped("tables", "SELECT game_id FROM outbox")
    assert [each for each, _ in store.undelivered(parlor)] == [game_id]


def test_members_keep_their_passwords_sessions_and_standing(club, folder):
    ann, bjorn, cy, di = (members.find(club, name, bool) for name in ("Ann", "Björn", "Cy", "Di"))
    assert PasswordHasher().verify(club.people.password_hash(ann.account), ANNS_PASSWORD)
    assert club.people.find_session(ANNS_SESSION, ann.joined)[0] == ann.account
    assert bjorn.is_moderator and di.muted_until > di.joined and cy is None
    with closing(Store.open(folder)) as store:
        assert {"Zoë", "李明"} <= set(store.guests.all().values())


def test_whoever_was_on_a_ladder_is_on_it_again_and_the_deleted_member_is_not(club, folder):
    query = "SELECT player, games FROM pace_ratings WHERE position IS NOT NULL"
    with closing(open_records(folder)) as records:
        assert len(list(records.search())) == len(dumped("records", "SELECT id FROM records"))
        with records.transaction():
            finish_rebuilding(records)
        (ladder,) = [each for each in records.ratings.ladders() if each.pace == "live"]
        rungs = records.ratings.rungs(ladder, 0, 10)
    assert {each.player: each.rating.games for each in rungs} == dict(dumped("records", query))
    assert {club.people.get(each.player).kind for each in rungs} == {Kind.MEMBER}
