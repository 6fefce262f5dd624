"""Slow games, challenges, and what a host asks of a table that may sleep."""

from frivolity.games.werewolf import Werewolf
from frivolity.table import effects, events, turns
from frivolity.table.snapshot import SeatSummary, can_sleep, seats_of
from frivolity.table.turns import BOT_RETURN
from tests.table.driver import ANN, BOB, EVE, REFEREE, SLOW, Driver
from tests.table.test_clocks import VILLAGE, at_night, opened

BOT = f"{REFEREE}-bot1"
DAY = SLOW["per_move"]


def offered(to=""):
    """Ann has opened a slow game, got ready and left."""
    d = Driver(people=(ANN,))
    d.seat(ANN)
    d.call(ANN, "frivolity.set_terms", SLOW)
    d.call(ANN, "frivolity.reserve", "o", to)
    assert d.call(ANN, "ready") is None
    d.leave(ANN)
    return d


def sleep(d, seconds):
    assert can_sleep(d.table)
    d.table = d.restored()
    d.now += seconds
    d.happen(events.Rejoined({}, woke=True))


def test_a_game_is_played_by_people_who_are_never_there_together():
    d = offered()
    sleep(d, 3 * DAY)
    d.join(BOB)
    assert d.get("table")["away"] == [{"jid": ANN, "seat": "x", "ready": True}]
    assert d.call(BOB, "sit", BOB, "x") == 607
    assert d.call(BOB, "sit", BOB) == "o"
    d.call(BOB, "ready")
    d.leave(BOB)
    assert d.all(effects.Authorize) == [effects.Authorize(True, [])]
    d.happen(events.Allowed("seed"))
    for number, cell in enumerate([0, 3, 1, 4, 2]):
        sleep(d, DAY - 1)
        assert d.state == "active"
        jid = f"{('ann', 'bob')[number % 2]}@x/device{number}"
        d.join(jid)
        assert d.call(jid, "game.mark", cell) is None
        d.leave(jid)
    assert (d.record["winners"], d.record["forfeits"]) == ([["x"], ["o"]], [])
    d.wait(90)
    assert d.table.closed


def test_an_outage_at_the_start_costs_no_readiness():
    d = offered()
    d.join(BOB)
    d.call(BOB, "sit", BOB)
    d.call(BOB, "ready")
    d.restart(present=[])
    assert (d.state, len(d.all(effects.Authorize))) == ("authorizing", 2)


def test_a_bot_keeps_its_seat_through_a_crash_while_the_table_waits_unless_it_never_returns():
    d = offered()
    d.join(ANN)
    d.call(ANN, "add_bot")
    d.admit_bots()
    d.call(ANN, "sit", BOT)
    d.leave(BOT)
    d.join(BOT)
    assert d.table.players[BOT].seat == "o"
    d.restart(present=[ANN])
    d.wait(BOT_RETURN)
    assert list(d.table.players) == [ANN]


def test_other_terms_need_the_absent_player_to_agree_again():
    d = offered()
    d.join(BOB)
    d.call(BOB, "sit", BOB)
    assert d.call(BOB, "frivolity.set_terms", {"bank": 1}) == 609
    d.call(BOB, "frivolity.set_terms", {"per_move": 1})
    d.call(BOB, "ready")
    assert (d.state, seats_of(d.table)["ann@x"].waited_for) == ("setup", True)


def test_being_ready_for_too_few_players_is_explained():
    d = Driver(Werewolf)
    d.seat(ANN)
    d.call(ANN, "frivolity.set_terms", SLOW)
    assert d.call(ANN, "ready") is None
    assert ("message", ["game.need_min_players"]) in d.told(ANN)
    assert d.state == "setup"


def test_a_challenge_keeps_its_seat_until_it_is_accepted():
    d = offered("Bob@X/anywhere")
    assert seats_of(d.table) == {"ann@x": SeatSummary("x"), "bob@x": SeatSummary("o", True, True)}
    d.join(EVE)
    assert d.call(EVE, "sit", EVE, "o") == 607
    assert d.call(EVE, "sit", EVE) == ["volity.no_seat"]
    d.join(BOB)
    d.call(BOB, "sit", BOB)
    d.call(BOB, "ready")
    d.happen(events.Allowed("seed"))
    assert seats_of(d.table) == {
        "ann@x": SeatSummary("x", waited_for=True, deadline=d.now + DAY),
        "bob@x": SeatSummary("o"),
    }


def test_a_challenge_can_be_declined():
    d = offered("bob@x")
    d.join(BOB)
    d.call(BOB, "frivolity.decline_seat")
    assert (list(seats_of(d.table)), d.news["kind"]) == (["ann@x"], "seat_declined")


def test_a_rematch_challenges_the_player_who_has_left():
    d = opened(SLOW)
    d.leave(BOB)
    d.call(ANN, "frivolity.resign")
    d.call(ANN, "frivolity.rematch")
    assert seats_of(d.table) == {"ann@x": SeatSummary("o"), "bob@x": SeatSummary("x", True, True)}


def test_sleep_is_time_on_the_clock():
    d = opened(SLOW)
    for jid in (ANN, BOB, EVE):
        assert not can_sleep(d.table)
        d.leave(jid)
    assert turns.next_deadline(d.table) == d.now + DAY
    sleep(d, DAY)
    assert d.record["forfeits"] == [{"seat": "x", "reason": "time"}]


def test_a_table_stays_awake_while_a_bot_must_move_and_wakes_with_no_refund():
    d = Driver(people=(ANN,))
    d.call(ANN, "add_bot")
    d.admit_bots()
    d.start(ANN, BOT, terms=SLOW).call(ANN, "game.mark", 4)
    d.leave(ANN)
    assert not can_sleep(d.table)
    d.call(BOT, "game.mark", 0)
    sleep(d, 1000)
    d.wait(30)
    d.admit_bots()
    assert (seats_of(d.table)["ann@x"].deadline, can_sleep(d.table)) == (DAY, True)


def test_a_suspension_is_agreed_and_ended_by_people_who_never_meet():
    d = opened(SLOW)
    d.leave(BOB)
    for jid, call in [(ANN, "suspend_game"), (BOB, "suspend_game"), (BOB, "ready")]:
        d.join(jid)
        d.call(jid, call)
        d.leave(jid)
    assert (d.state, seats_of(d.table)["ann@x"].waited_for) == ("suspended", True)
    d.join(ANN)
    d.call(ANN, "ready")
    assert d.state == "authorizing"


def test_a_tab_left_open_does_not_lock_out_another_device():
    d = opened(SLOW)
    d.join("ann@x/phone")
    assert d.call("ann@x/phone", "game.mark", 8) is None
    d.leave("ann@x/phone")
    assert list(d.table.players) == [ANN, BOB, EVE]


def test_a_summary_has_the_truth_about_a_secret_turn():
    d, wolf = at_night(SLOW)
    summaries = seats_of(d.table)
    assert len(summaries) == len(VILLAGE)
    assert [f"{jid}/home" for jid, each in summaries.items() if each.waited_for] == [wolf]
