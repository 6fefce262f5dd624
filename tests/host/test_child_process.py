"""A real child, with the waits on a fake clock."""

import os
import sys

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import Clock
from twisted.logger import capturedLogs

from frivolity.host.child_process import ChildProcess
from tests.wire.guest import until


def started(script, **options):
    clock, lines = Clock(), []
    clock.spawnProcess = reactor.spawnProcess
    command = [sys.executable, "-Suc", script]
    child = ChildProcess("It", command, os.environ, clock, lines.append, 10, "KILL", **options)
    child.startService()
    return child, clock, lines


@ensureDeferred
async def test_it_is_started_again_and_an_unfinished_line_is_not_joined_to_the_next_runs():
    with capturedLogs() as events:
        child, clock, lines = started("print('one\\n\\ntw', end='')")
        await until(lambda: len(lines) == 2 and clock.getDelayedCalls())
        clock.advance(min(each.getTime() for each in clock.getDelayedCalls()))
        await until(lambda: len(lines) == 4 and clock.getDelayedCalls())
    await child.stopService()
    assert lines == ["one", "tw"] * 2 and not clock.getDelayedCalls()
    assert sum("will be started again" in each["log_format"] for each in events) == 2


@ensureDeferred
async def test_a_success_can_be_its_end():
    ends = []
    child, clock, _ = started("pass", on_success=lambda: ends.append(True))
    await until(lambda: ends)
    assert not clock.getDelayedCalls()
    await child.stopService()


@ensureDeferred
async def test_one_that_does_not_stop_is_killed():
    script = "import signal as s; s.signal(s.SIGTERM, lambda *_: print('no')); print('up'); input()"
    child, clock, lines = started(script)
    await until(lambda: lines)
    stopped = child.stopService()
    await until(lambda: lines == ["up", "no"])
    clock.advance(10)
    await stopped
    assert not clock.getDelayedCalls()
