"""How long a bot takes, given what its table says of its clock."""

from collections import defaultdict
from dataclasses import replace
from math import inf
from random import Random

import pytest

from frivolity.bots.time_control import allot
from frivolity.game.bot import decide
from frivolity.game.search import Hard
from frivolity.games.backgammon import Backgammon
from frivolity.games.backgammon import bots as backgammon_bots
from frivolity.games.chess import Chess
from frivolity.games.chess.bots import NODES, Tactician
from frivolity.games.chess.search import Search
from frivolity.games.fourinarow import FourInARow
from frivolity.kit import PracticeTable
from frivolity.table.simulation import Simulation
from tests.table.driver import ANN, BOB, EVE, SLOW, Driver
from tests.table.games import Trio
from tests.table.test_clocks import against_the_parlors_bot


def allotment(d, seat, age=0, is_abandoned=False):
    latest = defaultdict(dict, {name: d.get(name) for name in ("turn", "terms", "timers")})
    return allot(latest, seat, age, is_abandoned)


def test_a_bot_whose_clock_can_run_out_spends_a_share_of_what_is_left():
    d = Driver().start(terms={"bank": 240})
    assert allotment(d, "x") == (2, 8, 30)
    assert allotment(d, "x", age=120) == (1, 4, 15)


@pytest.mark.parametrize(("terms", "patience"), [({"bank": 30}, 120), (SLOW, 57600)])
def test_one_whose_clock_cannot_waits_its_turn_but_not_until_the_game_is_cut_short(terms, patience):
    d, _ = against_the_parlors_bot(terms)
    assert allotment(d, "o").patience == patience


def test_nor_does_a_stand_in():
    d = Driver(Trio).start(ANN, BOB, EVE, terms={"bank": 30})
    d.call(ANN, "game.go")
    d.call(ANN, "frivolity.resign")
    assert allotment(d, "a") == (inf, inf, 120)
    assert allotment(Driver().start(), "x", is_abandoned=True) == (inf, inf, 120)
    assert allotment(Driver().start(), "x") == (inf, inf, inf)


@pytest.mark.parametrize(
    ("game", "bot", "step", "most"),
    [
        (FourInARow, Hard, (Simulation, "fork"), 1),
        (Chess, Tactician, (Search, "after"), NODES // 100),
        (Backgammon, backgammon_bots.Builder, (backgammon_bots, "evaluate"), 6),
    ],
)
def test_a_search_with_no_time_stops_early_with_a_legal_move(monkeypatch, game, bot, step, most):
    monkeypatch.setattr("frivolity.game.search.LEAST_SECONDS", 0)
    table = PracticeTable(game)
    (player,) = [each for each in table.start() if each.seat in table.turn["waiting"]]
    situation = player._situation(player.seat, player.legal_moves())
    real, steps = getattr(*step), []
    monkeypatch.setattr(*step, lambda *args: steps.append(1) or real(*args))
    assert decide(bot, replace(situation, seconds=0), Random(0)) in situation.moves
    assert 0 < len(steps) <= most
