"""Sharing the worker processes, and what they inherit."""

import os
import pickle
from functools import partial

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from frivolity.bots.move_choice import choose_move
from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.loading import load_config
from frivolity.game.game import Situation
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


def test_the_longer_the_queue_the_less_a_bot_may_think():
    def seconds_given(ahead, by_its_clock):
        pool, processes = stalled_pool(ahead)
        situation = Situation("x", [], [], seconds=by_its_clock)
        Deferred.fromCoroutine(choose_move(pool, "tictactoe", "", 20, "ann", situation))
        (ours,) = [each.job for each in processes.all if each.job and each.job.owner == "ann"]
        _, job = pickle.loads(ours.message)
        return job.args[-1].seconds

    assert [seconds_given(ahead, 6) for ahead in (0, 7, 99)] == [6, 1, 0.08]
    assert seconds_given(99, 0.01) == 0.01


def stalled_pool(jobs):
    processes = Processes()
    pool = WorkerPool(processes, 8, {})
    pool.startService()
    for _ in range(jobs):
        Deferred.fromCoroutine(pool.run(int, 1, "chess", "eve"))
    return pool, processes


def test_a_cancelled_job_leaves_the_queue_or_has_its_answer_dropped():
    pool, processes = stalled_pool(0)
    jobs = [Deferred.fromCoroutine(pool.run(int, 1, "chess", "eve")) for _ in range(5)]
    for job in (jobs[0], jobs[4]):
        job.addErrback(lambda failure: failure.trap(CancelledError)).cancel()
    processes.all[0].stringReceived(pickle.dumps((0, "")))
    assert len(processes.running()) == 3
