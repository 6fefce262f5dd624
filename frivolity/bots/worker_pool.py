"""Worker processes, so that a bot's long search holds up no table."""
# mypy: allow-untyped-calls

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.protocols.basic import Int32StringReceiver
from twisted.python.failure import Failure

from frivolity.bots import worker
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service

GRACE_SECONDS = 20
"""For a process to start and load its game, on top of a bot's own time."""

T = TypeVar("T")

log = Logger()


class JobFailed(Exception):
    """The job raised, ran out of time or lost its process. The message is for the log."""


@dataclass
class _Job:
    message: bytes
    seconds: float
    answer: Deferred[tuple[Any, str]] = field(default_factory=Deferred)


class WorkerPool(Service):
    """Starts a process whenever all are busy, up to `most`."""

    def __init__(self, reactor: Any, most: int) -> None:
        self.most = most
        self._reactor = reactor
        self._processes: list[_Process] = []
        self._jobs: deque[_Job] = deque()

    async def run(self, job: Callable[[], T], seconds: float) -> T:
        """The job and its result must pickle. Raises `JobFailed`."""
        queued = _Job(pickle.dumps((seconds, job)), seconds)
        self._jobs.append(queued)
        self._assign()
        result, error = await queued.answer
        if error:
            raise JobFailed(error)
        return cast(T, result)

    def _assign(self) -> None:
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
        process = _Process(self._assign, Alarm(self._reactor))
        command = [sys.executable, "-m", worker.__name__]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        self._reactor.spawnProcess(process, sys.executable, command, environment)
        self._processes.append(process)
        process.ended.addCallback(lambda _: self._processes.remove(process))
        return process


class _Process(ProcessProtocol, Int32StringReceiver):
    """Messages are framed as `multiprocessing` frames them. AMP's values end at 64 KiB."""

    MAX_LENGTH = 1 << 28
    transport: Any

    def __init__(self, on_idle: Callable[[], None], alarm: Alarm) -> None:
        self.job: _Job | None = None
        self.ended: Deferred[None] = Deferred()
        self._on_idle = on_idle
        self._alarm = alarm

    def take(self, job: _Job) -> None:
        self.job = job
        self._alarm.set(job.seconds + GRACE_SECONDS, self.kill)
        self.sendString(job.message)

    def kill(self) -> None:
        try:
            self.transport.signalProcess("KILL")
        except ProcessExitedAlready:
            return

    def outReceived(self, data: bytes) -> None:
        self.dataReceived(data)

    def stringReceived(self, string: bytes) -> None:
        self._finish(pickle.loads(string))

    def errReceived(self, data: bytes) -> None:
        log.info("A bot wrote: {text!r}", text=data.decode(errors="replace"))

    def processEnded(self, reason: Failure) -> None:
        self.ended.callback(None)
        self._finish((None, reason.getErrorMessage()))

    def _finish(self, answer: tuple[Any, str]) -> None:
        job, self.job = self.job, None
        self._alarm.cancel()
        self._on_idle()
        if job:
            job.answer.callback(answer)
