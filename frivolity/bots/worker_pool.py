"""Worker processes, so that a bot's long search or a replay holds up no table."""
# mypy: allow-untyped-calls

import math
import os
import pickle
import sys
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.protocols.basic import Int32StringReceiver
from twisted.python.failure import Failure

from frivolity.bots import worker
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import Service

GRACE_SECONDS = 20
"""For a process to start and load its game, on top of a bot's own time."""
ROUND_SECONDS = 2
"""How long a queue should take to clear, however long it is."""

T = TypeVar("T")

log = Logger()


class JobFailed(Exception):
    """The job raised, ran out of time or lost its process. The message is for the log."""


@dataclass(eq=False)
class _Job:
    message: bytes
    seconds: float
    kind: str
    owner: str
    answer: Deferred[tuple[Any, str]]


class WorkerPool(Service):
    """Starts a process whenever all are busy, up to `most`, and shares them fairly.

    One kind of job leaves a process for the others, and one owner gets half at most. Among the jobs
    that may run, the kind and then the owner with the fewest running goes first.
    """

    def __init__(self, reactor: Any, most: int, environment: Mapping[str, str]) -> None:
        self.most = most
        self.environment = environment
        self._reactor = reactor
        self._processes: list[_Process] = []
        self._queues: dict[tuple[str, str], deque[_Job]] = {}

    async def run(self, job: Callable[[], T], seconds: float, kind: str, owner: str) -> T:
        """The job and its result must pickle. Raises `JobFailed`. It can be cancelled."""
        answer: Deferred[tuple[Any, str]] = Deferred(lambda _: self._withdraw(queued))
        queued = _Job(pickle.dumps((seconds, job)), seconds, kind, owner, answer)
        self._queues.setdefault((kind, owner), deque()).append(queued)
        self._assign()
        result, error = await answer
        if error:
            raise JobFailed(error)
        return cast(T, result)

    def fair_seconds(self) -> float:
        """How long one more job may take without holding up the others."""
        running = sum(bool(each.job) for each in self._processes)
        jobs = 1 + running + sum(map(len, self._queues.values()))
        at_once = self._most_for_an_owner
        return ROUND_SECONDS * at_once / jobs if jobs > at_once else math.inf

    @property
    def _most_for_an_owner(self) -> int:
        return max(self.most // 2, 1)

    def _withdraw(self, job: _Job) -> None:
        """One that has begun runs on, and its answer is dropped."""
        key = job.kind, job.owner
        if job in self._queues.get(key, ()):
            self._queues[key].remove(job)
            if not self._queues[key]:
                del self._queues[key]

    def _assign(self) -> None:
        while self._queues and self.running:
            idle = next((each for each in self._processes if not each.job), None)
            if not idle and len(self._processes) < self.most:
                idle = self._spawn()
            if not (idle and (job := self._next_job())):
                return
            idle.take(job)

    def _next_job(self) -> _Job | None:
        running = [each.job for each in self._processes if each.job]
        kinds = Counter(job.kind for job in running)
        owners = Counter(job.owner for job in running)
        allowed = [
            (kind, owner)
            for kind, owner in self._queues
            if kinds[kind] < max(self.most - 1, 1) and owners[owner] < self._most_for_an_owner
        ]
        if not allowed:
            return None
        key = min(allowed, key=lambda key: (kinds[key[0]], owners[key[1]]))
        queue = self._queues.pop(key)
        job = queue.popleft()
        if queue:
            self._queues[key] = queue
        return job

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._queues.clear()
        endings = [process.ended for process in self._processes]
        for process in self._processes:
            process.job = None
            process.kill()
        return DeferredList(endings)

    def _spawn(self) -> "_Process":
        process = _Process(self._assign, Alarm(self._reactor))
        command = [sys.executable, "-m", worker.__name__]
        environment = {**self.environment, "PYTHONPATH": os.pathsep.join(sys.path)}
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
        if job and not job.answer.called:
            job.answer.callback(answer)
