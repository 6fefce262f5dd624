"""Processes in which bots think, so that a long search holds up no table."""

import json
import os
import random
import sys
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.bots import worker
from frivolity.game.bot import RandomBot, Situation, decide
from frivolity.game.calls import Move
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service

GRACE_SECONDS = 20
"""For a process to start and load its game, on top of a bot's own time."""

log = Logger()


@dataclass
class _Job:
    line: bytes
    seconds: float
    answer: Deferred[dict[str, Any]] = field(default_factory=Deferred)


class WorkerPool(Service):
    """Starts a process whenever all are busy, up to `most`."""

    def __init__(self, reactor: Any, most: int) -> None:
        self.most = most
        self._reactor = reactor
        self._processes: list[_Process] = []
        self._jobs: deque[_Job] = deque()

    async def decide(
        self, game: str, uri: str, seconds: float, situation: Situation
    ) -> Move | None:
        """If the bot fails, its seat makes a random move rather than stall the game."""
        job = _Job(worker.question(game, uri, seconds, situation), seconds)
        self._jobs.append(job)
        self.assign()
        answer = await job.answer
        if "error" in answer:
            log.error("The bot {uri} failed: {error}", uri=uri, error=answer["error"])
            return decide(RandomBot, situation, random.Random())
        return Move(*answer["move"]) if answer["move"] else None

    def assign(self) -> None:
        while self._jobs and self.running:
            idle = next((each for each in self._processes if not each.job), None)
            if not idle and len(self._processes) >= self.most:
                return
            (idle or self._spawn()).take(self._jobs.popleft())

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._jobs.clear()
        endings = [process.ended for process in self._processes]
        for process in self._processes:
            process.job = None
            process.kill()
        return DeferredList(endings)

    def _spawn(self) -> "_Process":
        process = _Process(self, Alarm(self._reactor))
        command = [sys.executable, "-m", worker.__name__]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        self._reactor.spawnProcess(process, sys.executable, command, environment)
        self._processes.append(process)
        process.ended.addCallback(lambda _: self._processes.remove(process))
        return process


class _Process(ProcessProtocol):
    transport: Any

    def __init__(self, pool: WorkerPool, alarm: Alarm) -> None:
        self.job: _Job | None = None
        self.ended: Deferred[None] = Deferred()
        self._pool = pool
        self._alarm = alarm
        self._output = b""

    def take(self, job: _Job) -> None:
        self.job = job
        self._alarm.set(job.seconds + GRACE_SECONDS, self.kill)
        self.transport.write(job.line)

    def kill(self) -> None:
        try:
            self.transport.signalProcess("KILL")
        except ProcessExitedAlready:
            return

    def outReceived(self, data: bytes) -> None:
        self._output += data
        if self._output.endswith(b"\n"):
            answer, self._output = json.loads(self._output), b""
            self._finish(answer)

    def errReceived(self, data: bytes) -> None:
        log.info("A bot wrote: {text!r}", text=data.decode(errors="replace"))

    def processEnded(self, reason: Failure) -> None:
        self.ended.callback(None)
        self._finish({"error": reason.getErrorMessage()})

    def _finish(self, answer: dict[str, Any]) -> None:
        job, self.job = self.job, None
        self._alarm.cancel()
        self._pool.assign()
        if job:
            job.answer.callback(answer)
