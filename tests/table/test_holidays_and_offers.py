"""What a table says of deadlines and requests, and how a holiday moves a deadline."""

from frivolity.games.chess import Chess
from frivolity.table import events
from frivolity.table.snapshot import seats_of
from tests.table.driver import ANN, BOB, LIVE, SLOW, Driver
from tests.table.test_booking import booked

DAY = 86400


def seconds_left(table, account="ann@x"):
    return seats_of(table.table)[account].deadline - table.now


def asked(table):
    return {account: it.asked for account, it in seats_of(table.table).items() if it.asked}


def test_a_holiday_stops_one_clock_and_survives_a_restart():
    table = Driver().start(terms=SLOW)
    table.wait(DAY / 2)
    table.happen(events.WentOnHoliday("ann@x", 5 * DAY))
    table.restart()
    table.wait(4 * DAY)
    turn = table.get("turn")
    assert (turn["clocks"]["x"], turn["holidays"]) == (DAY / 2, {"x": DAY})
    table.call(ANN, "game.mark", 0)
    assert seconds_left(table, "bob@x") == DAY
    table.call(BOB, "game.mark", 1)
    table.wait(2 * DAY - 1)
    assert table.table.playing
    table.wait(1)
    assert table.record["forfeits"] == [{"seat": "x", "reason": "time"}]


def test_a_holiday_can_be_cut_short():
    table = Driver().start(terms=SLOW)
    table.happen(events.WentOnHoliday("ann@x", 5 * DAY))
    table.wait(2 * DAY)
    assert seconds_left(table) == 4 * DAY
    table.happen(events.WentOnHoliday("ann@x", 0))
    assert seconds_left(table) == DAY


def test_a_table_keeps_no_holiday_for_a_later_game_since_it_may_not_hear_of_its_end():
    table = Driver().start(terms=SLOW)
    table.happen(events.WentOnHoliday("ann@x", 30 * DAY))
    table.call(BOB, "frivolity.resign")
    table.happen(events.WentOnHoliday("ann@x", 30 * DAY))
    assert seconds_left(table.start()) == DAY


def test_a_holiday_stops_no_clock_in_a_tournament():
    table = booked(agreed=("ann@x", "bob@x"), terms=SLOW, starts_at_once=True)
    table.happen(events.Allowed("seed"))
    table.happen(events.WentOnHoliday("ann@x", 30 * DAY))
    assert seconds_left(table) == DAY


def test_a_holiday_does_nothing_to_a_live_game():
    table = Driver().start(terms=LIVE)
    table.happen(events.WentOnHoliday("ann@x", DAY))
    assert seconds_left(table) == 75


def test_the_deadline_of_an_absent_player_is_the_nearest():
    for terms in {"bank": 1800}, None:
        table = Driver().start(terms=terms, timeout=30)
        table.leave(ANN)
        table.wait(25)
        assert seconds_left(table) == 5


def test_offers_and_requests_mark_the_seat_that_must_answer():
    table = Driver(Chess).start(terms=SLOW)
    table.call(ANN, "game.offer_draw")
    table.call(ANN, "game.move_piece", "e2e4")
    table.restart()
    assert asked(table) == {"bob@x": "offer"}
    table.call(BOB, "game.decline_draw")
    assert asked(table) == {}
    table.call(ANN, "frivolity.take_back")
    assert asked(table) == {"bob@x": "takeback"}
    table.call(BOB, "game.move_piece", "e7e5")
    table.call(BOB, "suspend_game")
    assert asked(table) == {"ann@x": "suspension"}


def test_an_expected_move_that_opens_a_claim_is_no_offer_even_after_a_restart():
    table = Driver(Chess, push_accounts={"bob@x"}).start()
    for ply, uci in enumerate(["g1f3", "g8f6", "f3g1", "f6g8", "g1f3", "g8f6", "f3g1"]):
        table.restart()
        assert table.call((ANN, BOB)[ply % 2], "game.move_piece", uci) is None
    assert ["claim_draw", "f6g8"] in table.call(BOB, "frivolity.get_moves")["optional"]
    assert asked(table) == {}


def test_an_agreed_suspension_says_when_it_ends():
    table = Driver(suspended_timeout=1000).start(terms=LIVE)
    for each in ANN, BOB:
        table.call(each, "suspend_game")
    table.wait(400)
    assert table.get("timers")["suspension"] == 600
