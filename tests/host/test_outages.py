"""Only time in which a player could act counts against them."""

import subprocess
import sys

import pytest

from tests.host.rig import ANN, BOB


@pytest.fixture
def chess(rig):
    """A one-minute game in which White's clock is running."""
    r = rig("chess", is_watchful=True).seat_two()
    assert r.call(ANN, "game.minutes", 1) == ["volity.ok"]
    r.ready()
    assert r.call(ANN, "game.move_piece", "e2e4") == ["volity.ok"]
    assert r.call(BOB, "game.move_piece", "e7e5") == ["volity.ok"]
    return r


def whites_clock(r):
    return r.call(ANN, "frivolity.get_timers")[1]["game"]["white"]


def test_a_frozen_server_costs_no_time_and_fails_the_health_check(chess):
    chess.run(10)
    assert chess.host._problem() == ""
    chess.is_frozen = True
    chess.run(63)
    assert chess.host._problem() == "the XMPP server is silent"
    chess.is_frozen = False
    chess.run(1)
    assert 49 <= whites_clock(chess) <= 51.5
    chess.run(52)
    assert chess.state == "setup"


def test_a_frozen_host_costs_no_time(chess):
    chess.run(10)
    chess.clock.rightNow += 63
    assert chess.call(ANN, "game.move_piece", "g1f3") == ["volity.ok"]
    assert chess.state == "active"


def test_a_deadline_just_after_the_server_freezes_ends_nothing(chess):
    chess.run(59.5)
    chess.is_frozen = True
    chess.run(20)
    chess.is_frozen = False
    assert chess.call(ANN, "game.move_piece", "g1f3") == ["volity.ok"]


def test_setting_the_systems_clock_moves_dates_but_no_timer():
    script = """
import time
shift, real = [0], time.time
time.time = lambda: real() + shift[0]
from twisted.internet import reactor
from frivolity.runtime.scheduling import date, make_monotonic
make_monotonic(reactor)
def jump(seconds, then):
    reactor.callLater(0.01, then)
    shift[0] = seconds
def report():
    print(round((date(reactor) - real()) / 3600), round((reactor.seconds() - real()) / 3600))
reactor.callLater(600, print, "too soon")
def go_back():
    report()
    jump(-3600, lambda: (report(), reactor.stop()))
reactor.callWhenRunning(jump, 3600, go_back)
reactor.run()
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120)
    assert output == "1 0\n-1 0\n"
