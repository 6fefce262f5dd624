"""The threads through which a host reaches PostgreSQL, and the heartbeat that keeps its row."""

import time
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, fail
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.runtime.scheduling import Alarm
from frivolity.store.database import StoreError
from frivolity.store.postgres.connection import IDLE_SECONDS
from frivolity.store.postgres.ownership import Lost, Ownership

HEARTBEAT_SECONDS = 0.5
STUCK_SECONDS = 3
LEASE_SECONDS = IDLE_SECONDS - 2
"""For so long after an answer on its connection, the host takes it that it still owns."""
PATIENCE_SECONDS = 60
"""A host that cannot confirm for so long steps down, in case another can reach the database."""
SILENT = "PostgreSQL does not answer"

T = TypeVar("T")
_Jobs = SimpleQueue[tuple[Callable[[], Any], Deferred[Any] | None] | None]
"""Each job with whoever waits for it. Nobody does for a heartbeat, and `None` ends the thread."""

log = Logger()


class Worker:
    """Runs jobs in order, and reads beside them.

    The reactor sends the heartbeat, so a hung reactor loses its tables.
    """

    def __init__(self, ownership: Ownership, reactor: Any, on_lost: Callable[[str], None]) -> None:
        self.patience: float = PATIENCE_SECONDS
        self._ownership = ownership
        self._reactor = reactor
        self._on_lost = on_lost
        self._jobs: _Jobs = SimpleQueue()
        self._reads: _Jobs = SimpleQueue()
        self._waiting: dict[Deferred[Any], None] = {}
        self._outcomes: deque[tuple[Deferred[Any], Any]] = deque()
        self._busy_since: float | None = None
        self._confirmed = time.monotonic()
        self._heartbeat = Alarm(reactor)
        self._is_confirming = False
        self._trouble = ""

    @property
    def is_confirmed(self) -> bool:
        return not (self.problem or self.has_lapsed)

    @property
    def has_lapsed(self) -> bool:
        return time.monotonic() - self._confirmed > LEASE_SECONDS

    @property
    def problem(self) -> str:
        """Why new work is refused, if it is."""
        since = self._busy_since
        return self._trouble or (
            SILENT if since and since + STUCK_SECONDS < time.monotonic() else ""
        )

    def start(self) -> None:
        Thread(target=self._work, name="postgres", daemon=True).start()
        Thread(target=self._read, name="postgres reader", daemon=True).start()

    def keep_alive(self) -> None:
        """Call this once the accounts are owned."""
        self._heartbeat.set(HEARTBEAT_SECONDS, self.keep_alive)
        self._reads.put((self._ownership.keep_reader_alive, None))
        if self.problem and time.monotonic() - self._confirmed > self.patience:
            self._on_lost(self.problem)
        elif not self._is_confirming:
            self._is_confirming = True
            self._jobs.put((self._ownership.confirm, None))

    def run(self, job: Callable[[], T]) -> Deferred[T]:
        """The job must succeed only on a connection that owns."""
        return self._queue(self._jobs, job)

    def read(self, job: Callable[[], T]) -> Deferred[T]:
        """For a job on the `reader`. That keeps no row, so its success confirms nothing."""
        return self._queue(self._reads, job)

    def stop(self) -> None:
        """Fail all that is waiting, even if it may have been committed, and leave the club."""
        self._heartbeat.cancel()
        self._ownership.is_given_up = True
        self._trouble = "PostgreSQL is left to another host"
        self._jobs.put(None)
        self._reads.put(None)
        waiting, self._waiting = self._waiting, {}
        self._outcomes.clear()
        for result in waiting:
            result.errback(StoreError(self._trouble))

    def _queue(self, jobs: _Jobs, job: Callable[[], T]) -> Deferred[T]:
        if problem := self.problem:
            return fail(StoreError(problem))
        result = Deferred[T]()
        self._waiting[result] = None
        jobs.put((job, result))
        return result

    def _work(self) -> None:
        while (queued := self._jobs.get()) and not self._ownership.is_given_up:
            job, result = queued
            began = self._busy_since = time.monotonic()
            outcome = _outcome_of(job)
            self._busy_since = None
            self._reactor.callFromThread(self._finished, result, began, outcome)
        self._ownership.leave()

    def _read(self) -> None:
        while (queued := self._reads.get()) and not self._ownership.is_given_up:
            job, result = queued
            outcome = _outcome_of(job)
            if result is not None:
                self._reactor.callFromThread(self._has_read, result, outcome)
        self._ownership.reader.close()

    def _finished(self, result: Deferred[Any] | None, began: float, outcome: Any) -> None:
        if self._ownership.is_given_up:
            return
        error = outcome.value if isinstance(outcome, Failure) else None
        if result is None:
            self._is_confirming = False
        if isinstance(error, Lost):
            self._on_lost(str(error))
            return
        if not error:
            self._confirmed = began
        if result is None:
            self._note(str(error or ""))
        else:
            self._outcomes.append((result, outcome))
        self._deliver()

    def _has_read(self, result: Deferred[Any], outcome: Any) -> None:
        if not self._ownership.is_given_up:
            self._outcomes.append((result, outcome))
            self._deliver()

    def _note(self, trouble: str) -> None:
        if trouble and not self._trouble:
            log.warn("Moves are refused and clocks stand still: {why}", why=trouble)
        elif self._trouble and not trouble:
            log.info("PostgreSQL is back")
        self._trouble = trouble

    def _deliver(self) -> None:
        """After a freeze, a result waits until we know that nobody has taken over since."""
        while self._outcomes:
            result, outcome = self._outcomes[0]
            if self.has_lapsed and self._heartbeat.is_set and not isinstance(outcome, Failure):
                return
            self._outcomes.popleft()
            del self._waiting[result]
            result.callback(outcome)


def _outcome_of(job: Callable[[], T]) -> T | Failure:
    try:
        return job()
    except Exception:
        return Failure()
