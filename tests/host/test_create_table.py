"""`create_table` makes one whole table or none, whenever the host dies."""

import sqlite3
from itertools import count

import pytest

from frivolity.protocol import jids
from frivolity.protocol.errors import Code
from tests.host.rig import ADMIN, ANN, BOB, PARLOR

pytestmark = pytest.mark.sqlite

LIVE, SLOW = {"bank": 600, "increment": 0}, {"per_move": 86400}
ORIGIN = {"kind": "league", "id": "7"}
SEATS = [{"account": "ann@test", "agreed": True}, {"account": "bob@test"}]
SPEC = {"key": "k", "creator": "ann@test", "seats": SEATS, "terms": LIVE, "origin": ORIGIN}
OWNER = "query[@xmlns='http://jabber.org/protocol/muc#owner']"


def server_step(r):
    """The disk or the chat server does the next thing that the host waits for, if there is one."""
    if r.threads.held:
        r.threads.release()
    elif r.has_sent("x/history"):
        r.knock()
        r.presence(r.referee, "referee", 110, 201, role="referee", affiliation="owner")
    elif r.has_sent(OWNER):
        r.answer(r.take(OWNER))
    else:
        return False
    return True


def finish(r):
    r.turn()
    while server_step(r):
        r.turn()


def ask(r, sender, method, *args):
    replies = r.begin(sender, PARLOR, f"frivolity.{method}", *args)
    finish(r)
    (reply,) = replies
    return reply[-1] if isinstance(reply, list) else reply


def create(r, **changes):
    return ask(r, ADMIN, "create_table", SPEC | changes)


def parts(r):
    """How much the store has of each part of a table."""
    parlor = jids.bare(PARLOR)
    return (
        len(r.store.table_ids()),
        int(bool(r.store.bookings.find(parlor, "k"))),
        r.store.bookings.open_under("net"),
        *(len(r.store.seats.of(each, parlor, 9)) for each in ("ann@test", "bob@test")),
    )


def steps(r, replies):
    """Stops after each timed call of the reactor, and each answer of the disk or the server."""
    yield
    while not replies:
        due = [each for each in r.clock.getDelayedCalls() if each.getTime() <= r.clock.seconds()]
        if due:
            r.clock.calls.remove(call := due[0])
            call.called = 1
            call.func(*call.args, **call.kw)
        else:
            r.turn()
            assert server_step(r) or replies
        yield


@pytest.mark.parametrize("terms", [LIVE, SLOW])
def test_a_host_that_is_killed_at_any_step_has_one_whole_table_or_none(rig, terms):
    r, found = rig("tictactoe"), []
    spec = {"terms": terms, "quotas": {"net": 5}}
    for last in count():
        r.threads.is_holding = True
        replies = r.begin(ADMIN, PARLOR, "frivolity.create_table", SPEC | spec)
        taken = sum(1 for _ in zip(range(last + 1), steps(r, replies), strict=False))
        for _, done in r.threads.held:
            done.set_exception(sqlite3.OperationalError("the power is cut"))
        r.threads.held, r.threads.is_holding = [], False
        r.crash()
        r.boot()
        assert parts(r) in ((0,) * 5, (1,) * 5)
        found.append(kept := r.store.table_ids())
        assert not replies or kept == [replies[0][1]["id"]]

        made = create(r, **spec)
        assert parts(r) == (1,) * 5 and kept in ([], [made["id"]])
        assert ask(r, BOB, "answer_seat", made["id"], True) == "volity.ok"
        assert not any(row.challenged for row in r.store.seats.of("bob@test", jids.bare(PARLOR), 9))
        for jid in (ANN, BOB):
            r.presence(jid, jid.partition("@")[0])
        assert r.call(ANN, "frivolity.get_terms") == ["volity.ok", terms]
        assert r.call(ANN, "game.mark", 4) == ["volity.ok"]
        if taken <= last:
            break
        r.call(ADMIN, "admin.shutdown")
        finish(r)
        r.host.store.run(lambda store: store.forget_games(1e12, 9))
        finish(r)
        assert parts(r) == (0,) * 5
    assert not found[0] and found[-1] and len(found) >= 6


def test_asking_twice_at_once_gives_one_table(rig):
    r = rig("tictactoe")
    r.threads.is_holding = True
    first, second = (r.begin(ADMIN, PARLOR, "frivolity.create_table", SPEC) for _ in range(2))
    finish(r)
    r.threads.is_holding = False
    assert first == second and r.store.table_ids() == [first[0][1]["id"]]


def test_a_key_outlasts_its_table_for_as_long_as_its_game_is_kept(rig):
    r = rig("tictactoe", keep_journals=3000)
    seats = [each | {"agreed": True} for each in SEATS]
    spec = {"seats": seats, "starts_at_once": True, "terms": {"bank": 5}}
    table = create(r, **spec)["id"]
    for _ in range(20):
        r.turn(100)
        finish(r)
    assert r.store.last_game(table).record["origin"] == ORIGIN and not r.store.table_ids()
    assert create(r, **spec) == {"id": table, "room": "", "missing": []}
    for _ in range(4):
        r.turn(600)
    assert not r.store.last_game(table) and create(r, **spec)["id"] != table


@pytest.mark.parametrize("declines", [True, False])
def test_a_sleeping_table_that_never_starts_says_whose_doing_that_was(rig, declines):
    r = rig("tictactoe")
    table = create(r, terms=SLOW, start_within=1000)["id"]
    r.turn(500)
    finish(r)
    assert r.store.table(table).is_asleep
    assert ask(r, "eve@test/home", "answer_seat", "none", True).code == Code.ARGUMENT_VALUE
    if declines:
        assert ask(r, BOB, "answer_seat", table, False) == "volity.ok"
    else:
        r.turn(499)
        r.run(15)
    assert create(r) == {"id": table, "room": "", "missing": ["o"]}


def test_who_may_ask_and_for_how_many(rig):
    r = rig("tictactoe", limits={"tables_per_player": 1})
    assert ask(r, ANN, "create_table", SPEC).code == Code.FORBIDDEN
    assert "start_within" in create(r, start_within=0).text
    exempt = ORIGIN | {"exempt": True}
    assert all(create(r, key=key, origin=exempt)["room"] for key in "ab")
    assert create(r)["room"] and create(r)["room"]
    assert "tables_per_player" in create(r, key="another").text


def test_a_new_tables_room_is_not_told_until_its_referee_is_there(rig):
    r = rig("tictactoe")
    made = r.begin(ADMIN, PARLOR, "frivolity.create_table", SPEC)
    r.turn()
    (table,) = r.store.table_ids()
    found = r.begin(BOB, PARLOR, "frivolity.get_table", table)
    r.turn()
    assert not found
    finish(r)
    assert found[0][1]["room"] == made[0][1]["room"]
