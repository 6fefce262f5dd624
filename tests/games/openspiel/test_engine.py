"""What OpenSpiel's native code does, it does to a process of its own."""

import os
import signal
import subprocess
import sys
import time

import pytest

from frivolity.games.openspiel import engine
from frivolity.games.openspiel.messages import Effort, Look, Search
from frivolity.protocol.errors import Code
from frivolity.runtime.limits import time_budget
from tests.games.openspiel import broken
from tests.host.conftest import rig  # noqa: F401
from tests.host.rig import ANN, BOB


@pytest.fixture(autouse=True)
def nothing_remembered():
    engine._looked.cache_clear()


@pytest.mark.parametrize(
    ("game", "ending"), [(broken.Aborting, signal.SIGABRT), (broken.Hanging, signal.SIGPROF)]
)
def test_the_move_is_undone_and_the_game_goes_on(rig, game, ending):  # noqa: F811
    r = rig(f"{broken.__name__}:{game.__name__}").seat_two()
    r.ready()
    assert r.call(ANN, "game.play", "0,0") == ["volity.ok"]
    assert r.call(BOB, "game.play", broken.FATAL).code == Code.INTERNAL
    with pytest.raises(engine.EngineFailed, match=f"status -{ending.value}$"):
        engine.look(game.failure)
    assert engine._engine._process is None, "a known failure is not tried again"
    if game is broken.Hanging:
        assert "work per second" in r.call(BOB, "game.play", "1,0").text
        r.run(12)
    for player, cell in [(BOB, "1,0"), (ANN, "0,1"), (BOB, "2,0"), (ANN, "0,2")]:
        assert r.call(player, "game.play", cell) == ["volity.ok"]
    assert r.state == "setup"


def opening(columns):
    return engine.look(Look(f"connect_four(columns={columns})", False, (), ()))


def test_an_engine_that_was_killed_is_replaced_unnoticed():
    opening(4)
    engine._engine._process.kill()
    position = engine.look(Look("tic_tac_toe()", False, (0, 4), (8,)))
    assert position.observations[0] == "x..\n.o.\n..x"


def test_an_engine_that_stands_still_is_replaced_at_no_cost_to_the_moves_time():
    opening(4)
    frozen = engine._engine._process
    os.kill(frozen.pid, signal.SIGSTOP)
    with time_budget(0.5):
        assert len(opening(5).legal[0]) == 5
    assert frozen.returncode == -signal.SIGKILL


def test_a_failure_from_outside_is_not_remembered(monkeypatch):
    engine.stop()
    with monkeypatch.context() as patch, pytest.raises(engine.EngineFailed):
        patch.setattr(engine, "COMMAND", ("false",))
        opening(4)
    assert len(opening(4).legal[0]) == 4


def test_a_slow_start_costs_the_move_nothing(monkeypatch):
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: time.sleep(0.7) or start(*a, **k))
    engine.stop()
    with time_budget(0.5):
        assert len(opening(5).legal[0]) == 5


def test_an_error_does_not_quote_openspiel():
    with pytest.raises(engine.EngineFailed) as failure:
        engine.choose(Search("kuhn_poker(nonesuch=1)", (), 0, Effort(1, 1, 1)))
    assert str(failure.value).endswith("kuhn_poker(nonesuch=1): its process ended with status 3")


def test_the_games_are_listed_and_played_without_loading_native_code():
    program = (
        "import sys; from frivolity.game.ruleset import *; from frivolity.kit import PracticeTable;"
        "games = {name: load_ruleset(name).game for name in all_games()};"
        "PracticeTable(games['openspiel:nim']).start(); print('pyspiel' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
