"""Only time in which a player could act counts against them."""

import pytest

from frivolity.game import Option
from frivolity.games.chess import Chess
from frivolity.table import events
from frivolity.table.turns import BOT_RETURN, PERSON_RETURN
from tests.table.driver import ANN, BOB, EVE, REFEREE, Driver
from tests.table.test_clocks import opened

BOT = f"{REFEREE}-bot1"


@pytest.mark.parametrize("noticed", ["before", "at once", "later"])
def test_a_short_timeout_waits_for_players_to_get_back(noticed):
    d = Driver().start(timeout=2, timeout_reaction="throw")
    if noticed == "before":
        d.leave(BOB)
    d.restart(present=[ANN, BOB] if noticed == "later" else [ANN])
    d.happen(events.Departed(BOB, by_accident=True))
    d.wait(PERSON_RETURN + 1)
    assert d.state == "disrupted"
    d.wait(1)
    assert d.state == "setup"


def test_clocks_stand_until_everyone_is_back_through_a_second_outage_too():
    d = opened()
    d.restart(present=[EVE])
    d.wait(40)
    d.join(ANN)
    d.restart()
    d.wait(40)
    assert d.get("turn") == {"waiting": ["x"], "clocks": {"x": 65, "o": 65}, "starts_in": 20}
    d.join(BOB)
    d.wait(5)
    assert d.get("turn") == {"waiting": ["x"], "clocks": {"x": 60, "o": 65}}


class OnItsOwnTimers(Chess):
    minutes = Option(0, "Minutes", clock=True)


def test_a_games_own_timers_stand_too():
    d = Driver(OnItsOwnTimers)
    d.seat(ANN)
    d.call(ANN, "frivolity.set_terms", {"bank": 60})
    d.call(ANN, "game.minutes", 1)
    assert d.get("terms") == {}
    d.start().restart(present=[BOB])
    d.wait(50)
    d.join(ANN)
    d.wait(1)
    assert d.get("timers") == {"game": {"white": 59}}


@pytest.mark.parametrize("present", [[ANN], [ANN, BOB]])
def test_leaving_after_one_has_got_back_or_stayed_earns_no_time(present):
    d = Driver().start(timeout=2, timeout_reaction="throw")
    d.restart(present=present)
    if BOB not in present:
        d.join(BOB)
    d.leave(BOB)
    d.wait(2)
    assert d.state == "setup"


@pytest.mark.parametrize("returns", [True, False])
def test_a_bot_that_is_slow_to_return_keeps_its_seat_and_its_time(returns):
    d = Driver()
    d.call(ANN, "add_bot")
    d.admit_bots()
    d.start(BOT, ANN, terms={"bank": 10}).restart(present=[ANN])
    d.wait(BOT_RETURN - 1)
    if returns:
        d.happen(events.Arrived(BOT, is_bot=True))
        d.call(BOT, "send_state")
    d.wait(1)
    assert (list(d.table.bots), d.state) == (([BOT], "active") if returns else ([], "disrupted"))
    assert d.get("turn")["clocks"]["x"] == 10
