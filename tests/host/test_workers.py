"""Sharing the worker processes, and what they inherit."""

import os
import pickle
from functools import partial

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.loading import load_config
from frivolity.host.environment import without_secrets


class Processes(Clock):
    def __init__(self):
        super().__init__()
        self.all = []

    def spawnProcess(self, protocol, *_):
        protocol.makeConnection(StringTransport())
        self.all.append(protocol)

    def running(self):
        return sorted((each.job.kind, each.job.owner) for each in self.all if each.job)


def pool_with(most, jobs):
    processes = Processes()
    pool = WorkerPool(processes, most, {})
    pool.startService()
    for kind, owner in jobs:
        Deferred.fromCoroutine(pool.run(int, 1, kind, owner))
    return processes


def test_one_game_leaves_a_process_for_the_others():
    processes = pool_with(4, [*(("chess", f"p{n}") for n in range(50)), ("tictactoe", "ann")])
    assert [kind for kind, _ in processes.running()] == ["chess"] * 3 + ["tictactoe"]


def test_one_account_gets_half_at_most_and_then_takes_turns():
    processes = pool_with(4, [("chess", "eve")] * 20 + [("chess", "ann"), ("chess", "bob")])
    assert [owner for _, owner in processes.running()] == ["ann", "eve", "eve"]
    processes.all[0].stringReceived(pickle.dumps((0, "")))
    assert [owner for _, owner in processes.running()] == ["ann", "bob", "eve"]


@ensureDeferred
async def test_a_worker_has_the_environment_but_for_its_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOR_PASSWORD", "hush")
    monkeypatch.setenv("ENGINE", "fish")
    path = tmp_path / "host.yaml"
    parlor = "{jid: a@test, game: rps, password_env: PARLOR_PASSWORD}"
    path.write_text(f"muc: m.test\nparlors: [{parlor}]")
    pool = WorkerPool(reactor, 1, without_secrets(load_config(path)))
    pool.startService()
    try:
        for name, value in {"PARLOR_PASSWORD": None, "ENGINE": "fish"}.items():
            assert await pool.run(partial(os.getenv, name), 10, "test", "test") == value
    finally:
        await pool.stopService()
