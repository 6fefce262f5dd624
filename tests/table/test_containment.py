"""What a bad ruleset costs: one fault, and nothing else."""

from functools import partial

import pytest

from frivolity.game import Call, Game, Refusal, move
from frivolity.runtime.limits import time_budget
from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, REFEREE, Driver


class Counter(Game):
    name, uri, seats = "Counter", "urn:counter", ("a", "b")

    def start(self):
        self.count = 0

    @move
    def add(self, seat: str, then: str = "", also: list[int] | None = None):
        self.count += 1
        self.tell("count", self.count, self.random.randrange(10**9))
        if also:
            also.clear()
        if then:
            MISDEEDS[then](self)

    def timer_expired(self, name):
        raise RuntimeError("tick")


def spin(game):
    while True:
        try:
            while True:
                pass
        except Exception:
            continue


def refuse(game, *args):
    raise Refusal("no", *args)


MISDEEDS = {
    "raise": lambda game: 1 / 0,
    "exit": lambda game: exit(1),
    "control character": lambda game: game.tell("say", "\x00"),
    "oversized int": lambda game: game.tell("say", 2**31),
    "object": lambda game: game.tell("say", [object()]),
    "huge": lambda game: game.tell("say", "x" * 300_000),
    "bad name": lambda game: game.tell("a<b"),
    "bad audience": lambda game: game.tell("say", to="z"),
    "bad result": lambda game: game.finish("a", "a"),
    "bad refusal": lambda game: refuse(game, "\x00"),
    "spin": spin,
    "refuse": refuse,
    "timer": lambda game: game.set_timer("t", 5),
}


def next_draw(d):
    assert d.call(ANN, "game.add") is None
    return d.told(BOB)[-1]


@pytest.mark.parametrize("misdeed", [*MISDEEDS][:-1])
def test_a_failed_move_leaves_no_trace(misdeed):
    clean = Driver(Counter).start()
    d = Driver(Counter, guard=partial(time_budget, 0.2)).start()
    assert next_draw(d) == next_draw(clean)
    assert d.call(ANN, "game.add", misdeed) == (["game.no"] if misdeed == "refuse" else 608)
    assert d.told(BOB) == []
    assert len(d.all(effects.Report)) == (misdeed != "refuse")
    assert next_draw(d) == next_draw(clean)
    assert d.journal == clean.journal


def test_the_next_draw_is_the_same_after_a_restart():
    d, undisturbed = Driver(Counter).start(), Driver(Counter).start()
    for each in (d, undisturbed):
        each.call(ANN, "game.add", "", [1, 2])
    d.restart()
    assert next_draw(d) == next_draw(undisturbed)
    assert "[1, 2]" in d.journal[1]


def test_a_failing_timer_suspends_the_game():
    d = Driver(Counter).start()
    d.call(ANN, "game.add", "timer")
    d.wait(5)
    assert d.told(BOB)[-1] == ("suspend_game", REFEREE)


def test_a_game_that_cannot_start_leaves_the_table_in_setup():
    class Stillborn(Counter):
        def start(self):
            raise KeyError

    d = Driver(Stillborn)
    d.seat(ANN, BOB)
    d.all_ready()
    d.happen(events.Allowed("seed"))
    assert d.state == "setup"
    assert ("start_game",) not in d.told(EVE)


def test_a_burst_is_whole_or_a_fault():
    class Mute(Counter):
        def describe(self, viewer):
            yield Call("fine")
            raise KeyError

    d = Driver(Mute).start()
    assert d.call(EVE, "send_state") == 608
    assert d.told(EVE) == []


class Recounted(Counter):
    def start(self):
        self.count = 100


def test_a_changed_ruleset_holds_the_table_until_it_is_mended():
    d = Driver(Counter, people=(ANN, BOB), suspended_timeout=1).start()
    d.call(ANN, "game.add")
    d.restart(Recounted)
    assert d.state == "suspended"
    assert "step 0" in d.burst(ANN)[-2][1][0]
    assert d.call(ANN, "ready") == 609
    d.leave(ANN)
    d.leave(BOB)
    d.wait(100)

    d.restart(Counter, present=[ANN, BOB])
    d.call(ANN, "send_state")
    d.call(BOB, "send_state")
    assert next_draw(d)[1] == 2


def test_the_players_of_a_held_game_can_kill_it():
    d = Driver(Counter).start()
    d.call(ANN, "game.add")
    d.restart(Recounted)
    d.call(ANN, "kill_game", True)
    d.all_ready()
    assert (d.state, d.table.hold) == ("setup", "")
