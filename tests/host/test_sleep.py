"""Slow tables: sleeping, waking, their deadlines, and the way back to them."""

from contextlib import closing

import pytest

from frivolity.protocol import jids
from frivolity.store.database import Database
from frivolity.store.tables import Store
from tests.host.rig import ANN, BOB, PARLOR

OK = ["volity.ok"]
DAY = 86400


@pytest.fixture
def slow(rig):
    """Tic-tac-toe at a day a move. Each has moved, and it is Ann's turn."""
    r = rig("tictactoe", {"terms": {"per_move": DAY}, "sleep_after": 30}).start_game()
    assert [r.call(ANN, "game.mark", 0), r.call(BOB, "game.mark", 4)] == [OK, OK]
    r.id = jids.local(r.room)
    return r


def leave(r, *people):
    for jid in people or (ANN, BOB):
        r.presence(jid, jids.local(jid), kind="unavailable")


def fall_asleep(r, *people):
    leave(r, *people)
    r.turn(30)
    r.answer(r.take("query/destroy"))
    r.turn()
    assert r.tables == []
    r.others.clear()


def wake(r, jid=ANN):
    replies = r.begin(jid, PARLOR, "frivolity.open_table", r.id)
    r.turn()
    r.knock()
    r.admit(created=True)
    assert replies == [["volity.ok", r.room]]
    r.presence(jid, jids.local(jid))
    r.call(jid, "volity.send_state")


def mine(r, jid):
    return r.call(jid, "frivolity.my_tables", to=PARLOR)[1]


def test_a_table_sleeps_only_once_it_has_been_empty_for_a_while(slow):
    leave(slow, ANN)
    slow.turn(100)
    leave(slow, BOB)
    slow.turn(29)
    assert not slow.has_sent("query/destroy")
    slow.presence(ANN, "ann")
    slow.turn(100)
    fall_asleep(slow, ANN)


def test_a_table_waits_for_whoever_has_asked_for_its_room(rig):
    r = rig("tictactoe", {"terms": {"per_move": DAY}, "sleep_after": 1})
    r.open_table()
    r.turn(9)
    r.presence(BOB, "bob")
    r.call(ANN, "frivolity.open_table", jids.table_id(r.room), to=PARLOR)
    leave(r, BOB)
    r.turn(9)
    assert not r.has_sent("query/destroy")
    r.turn(1)
    assert r.has_sent("query/destroy")


def test_it_wakes_in_a_new_room_with_its_clock_run_on(slow):
    first = slow.room
    fall_asleep(slow)
    slow.turn(970)
    wake(slow)
    assert slow.room != first and jids.table_id(slow.room) == slow.id
    assert slow.call(ANN, "frivolity.get_turn")[1]["clocks"]["x"] == pytest.approx(
        DAY - 1000, abs=1
    )
    assert slow.call(ANN, "game.mark", 1) == OK


def test_my_tables_says_whose_turn_it_is_awake_or_asleep(slow):
    before = mine(slow, ANN)
    fall_asleep(slow)
    (anns,), (bobs,) = mine(slow, "ann@test/phone"), mine(slow, BOB)
    assert [anns] == [before[0] | {"seconds_left": DAY - 30}]
    assert (anns["id"], anns["seat"], anns["state"]) == (slow.id, "x", "active")
    assert (anns["your_turn"], bobs["your_turn"]) == (True, False)
    assert anns["players"] == ["ann@test", "bob@test"]
    assert anns["deadline"] == bobs["deadline"] == "2027-01-16T08:00:00Z"
    assert mine(slow, "eve@test/x") == []
    summary = slow.call(BOB, "frivolity.get_table", slow.id, to=PARLOR)[1]
    assert (summary["asleep"], summary["is_mine"], slow.tables) == (True, True, [])


def test_the_most_urgent_table_is_first_and_a_live_ones_turn_is_current(slow):
    fall_asleep(slow)
    slow.seat_two().call(ANN, "frivolity.set_terms", {"bank": 60})
    slow.ready()
    live = jids.local(slow.room)
    assert [each["id"] for each in mine(slow, ANN)] == [live, slow.id]
    slow.call(ANN, "game.mark", 0)
    assert [each["id"] for each in mine(slow, ANN)] == [slow.id, live]
    assert slow.call(ANN, "frivolity.my_tables", 1, to=PARLOR)[1][0]["id"] == live


def test_a_deadline_passes_with_no_room_and_its_result_waits_for_those_who_were_away(slow):
    fall_asleep(slow)
    slow.turn(DAY - 40)
    assert mine(slow, ANN)[0]["state"] == "active"
    for _ in range(15):
        slow.turn(1)
    assert not slow.has_sent("x/history")
    (result,) = slow.call(BOB, "frivolity.my_results", to=PARLOR)[1]
    assert (result["id"], result["record"]["winners"]) == (slow.id, [["o"], ["x"]])
    slow.call(BOB, "frivolity.dismiss_result", result["record"]["game_id"], to=PARLOR)
    assert slow.call(BOB, "frivolity.my_results", to=PARLOR)[1] == []
    assert len(slow.call(ANN, "frivolity.my_results", to=PARLOR)[1]) == 1
    for _ in range(5):
        slow.turn(8 * DAY)
    assert slow.store.table_ids() == []
    assert slow.call(ANN, "frivolity.open_table", slow.id, to=PARLOR).code == 606


@pytest.fixture
def three(slow):
    """The ids of three sleeping games whose deadlines have passed, and are yet to be noticed."""
    ids = [slow.id]
    fall_asleep(slow)
    for _ in range(2):
        slow.start_game()
        assert [slow.call(ANN, "game.mark", 0), slow.call(BOB, "game.mark", 4)] == [OK, OK]
        ids.append(jids.local(slow.room))
        fall_asleep(slow)
    slow.crash()
    with closing(Store.open(slow.host.config.state_dir)) as store, store.transaction():
        store.save_service(jids.bare(PARLOR), True, 2 * DAY)
    return ids


def ended(r):
    return sorted(game.table_id for game in r.store.finished_games(10))


@pytest.mark.sqlite
def test_deadlines_that_fall_together_share_a_commit(slow, three, monkeypatch):
    counts, commit = set(), Database.commit

    def counting(database):
        counts.add(len(Store(database).finished_games(10)))
        commit(database)

    monkeypatch.setattr(Database, "commit", counting)
    slow.boot()
    slow.turn(1)
    assert (counts - {0}, ended(slow), slow.tables) == ({3}, sorted(three), [])
    assert len(slow.call(BOB, "frivolity.my_results", to=PARLOR)[1]) == 3


def test_a_table_that_cannot_be_written_wakes_and_the_others_end(slow, three, monkeypatch):
    put_to_sleep = Store.put_to_sleep

    def failing(store, table_id, *args):
        assert table_id != three[1]
        put_to_sleep(store, table_id, *args)

    monkeypatch.setattr(Store, "put_to_sleep", failing)
    slow.boot()
    slow.turn(1)
    assert ended(slow) == sorted(three[::2])
    assert slow.store.awake_tables(jids.bare(PARLOR)) == [three[1]]


@pytest.mark.parametrize("is_asleep", [True, False])
def test_a_crash_gives_back_the_downtime_and_no_more(slow, is_asleep):
    fall_asleep(slow) if is_asleep else slow.turn(30)
    slow.turn(5000)
    slow.crash()
    slow.clock.advance(3 * DAY)
    slow.boot()
    if not is_asleep:
        slow.knock()
        slow.admit(ANN, BOB)
    assert mine(slow, ANN)[0]["seconds_left"] == pytest.approx(DAY - 5030, abs=10)


def test_a_full_disk_stops_a_sleeping_clock(slow):
    fall_asleep(slow)
    slow.store._run("PRAGMA query_only = ON")
    for _ in range(100):
        slow.turn(10)
    slow.store._run("PRAGMA query_only = OFF")
    assert mine(slow, ANN)[0]["seconds_left"] >= DAY - 40


def test_a_table_that_is_asked_for_as_it_falls_asleep_wakes_again(slow):
    leave(slow)
    slow.turn(30)
    replies = slow.begin(ANN, PARLOR, "frivolity.open_table", slow.id)
    slow.answer(slow.take("query/destroy"))
    slow.turn()
    slow.knock()
    slow.admit(created=True)
    assert replies == [["volity.ok", slow.room]]


@pytest.mark.parametrize("fate", ["barred", "taken"])
def test_a_slow_game_outlives_the_loss_of_its_room(slow, fate):
    slow.crash()
    slow.boot()
    knock = slow.knock()
    if fate == "barred":
        slow.bounce(knock, "gone")
    else:
        slow.presence(slow.referee, "referee", 100, 110)
    slow.bounce(slow.take("query/destroy"), "forbidden")
    slow.others.clear()
    wake(slow)
    assert slow.call(ANN, "game.mark", 1) == OK


def test_chat_is_there_for_whoever_returns_within_a_limit(slow):
    for number in range(55):
        address = f"from='{slow.room}/bob' to='{slow.referee}'"
        slow.receive(f"<message type='groupchat' {address}><body>&lt;{number}</body></message>")
        slow.turn(2)
    fall_asleep(slow)
    slow.crash()
    slow.boot()
    wake(slow)
    lines = slow.call(ANN, "frivolity.get_chat")[1]
    assert [(each["jid"], each["words"]) for each in lines] == [
        (BOB, f"<{n}") for n in range(5, 55)
    ]
    assert slow.call("eve@test/x", "frivolity.get_chat")[0] == "volity.jid_not_present"


def test_a_sleeping_table_that_seeks_an_opponent_is_in_the_lobby(rig):
    r = rig("tictactoe", {"terms": {"per_move": DAY}, "sleep_after": 30})
    r.open_table()
    r.presence(ANN, "ann")
    for call in (["volity.send_state"], ["volity.sit", ANN], ["volity.ready"]):
        r.call(ANN, *call)
    fall_asleep(r, ANN)
    (listed,) = r.call(BOB, "frivolity.get_lobby", to=PARLOR)[1]["tables"]
    assert (listed["people"], listed["free"], listed["asleep"]) == (["ann@test"], 1, True)
