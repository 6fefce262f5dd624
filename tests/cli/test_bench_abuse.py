import json
from collections import Counter
from unittest.mock import Mock

import pytest
from twisted.internet.defer import Deferred

from frivolity.bench.abuse.run import AbuseRun
from frivolity.protocol.errors import Code, Fault

TOO_SLOW = "a move took more than 250 ms"


def test_every_misuse_is_carried_out_beside_a_game_that_goes_on(site):
    run = site.run("frivolity", "bench-abuse", "--scale", "0.02", "--json")
    results = json.loads(run.stdout)
    slow = [name for name, result in results.items() if result["slowest_ms"] > 250]
    assert run.stderr.splitlines() == [f"{name}: {TOO_SLOW}" for name in slow]
    assert run.returncode == bool(slow)
    assert results["chess_bots"]["outcomes"].pop("ms at most for a tic-tac-toe bot") > 0
    assert {name: result["outcomes"] for name, result in results.items()} == {
        "nothing": {},
        "malformed_addresses": {"volity.relay_failed": 2},
        "long_game": {"done": 40},
        "refused_moves": {"game.illegal_move": 2},
        "send_state": {"done": 4},
        "whole_views": {"done": 4},
        "replay_pages": {"done": 4},
        "long_chat_lines": {"done": 2},
        "socket_flood": {"done": 1},
        "ping_flood": {"done": 1},
        "new_cookies": {"done": 6},
        "endless_hearts": {"done": 1},
        "chess_bots": {"done": 1},
    }


@pytest.mark.parametrize(
    ("moves", "slowest", "errors"),
    [
        ([0.01, 0.25, 0.02], 250, []),
        ([0.01, 0.251, 0.02], 251, [TOO_SLOW]),
        ([0.01, Fault(Code.INTERNAL, "gone")], 10, ["the ordinary game failed"]),
    ],
)
def test_one_slow_or_failed_move_beside_a_misuse_is_an_error(monkeypatch, moves, slowest, errors):
    async def misuse():
        await is_over

    async def move():
        if len(left) == 1:
            is_over.callback(None)
        if isinstance(outcome := left.pop(0), Fault):
            raise outcome
        return outcome

    monkeypatch.setattr("frivolity.bench.abuse.run.Clients", Mock())
    monkeypatch.setattr("frivolity.bench.abuse.run.Misuses", lambda *_: Mock(outcomes=Counter()))
    monkeypatch.setattr("frivolity.bench.abuse.run.long_game", lambda _: [])
    run, left, is_over = AbuseRun(None, None, None, 1), list(moves), Deferred()
    run._move = move
    result = Deferred.fromCoroutine(run._beside(misuse)).result
    assert result["slowest_ms"] == slowest
    assert [each.partition(":")[0] for each in result["errors"]] == errors


def test_a_scale_out_of_range_is_refused(site):
    assert "--scale must be" in site.run("frivolity", "bench-abuse", "--scale", "0").stderr
