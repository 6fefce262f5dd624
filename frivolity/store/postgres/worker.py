"""The thread through which a host reaches PostgreSQL, and the heartbeat that keeps its locks."""

import time
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, fail
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.runtime.pacing import Alarm
from frivolity.store.database import StoreError
from frivolity.store.postgres.connection import IDLE_SECONDS
from frivolity.store.postgres.ownership import Lost, Ownership

HEARTBEAT_SECONDS = 0.5
STUCK_SECONDS = 3
LEASE_SECONDS = IDLE_SECONDS / 2
"""For so long after an answer on its connection, the host takes it that it still owns."""
PATIENCE_SECONDS = 60
"""A host that cannot confirm for so long steps down, in case another can reach the database."""
SILENT = "PostgreSQL does not answer"

T = TypeVar("T")

log = Logger()


class Worker:
    """Runs jobs in order. The reactor sends the heartbeat, so a hung reactor loses its locks."""

    def __init__(self, ownership: Ownership, reactor: Any, on_lost: Callable[[str], None]) -> None:
        self.patience: float = PATIENCE_SECONDS
        self._ownership = ownership
        self._reactor = reactor
        self._on_lost = on_lost
        self._jobs: SimpleQueue[Callable[[], Any] | None] = SimpleQueue()
        self._waiting: deque[Deferred[Any]] = deque()
        self._outcomes: deque[Any] = deque()
        self._busy_since: float | None = None
        self._confirmed = time.monotonic()
        self._heartbeat = Alarm(reactor)
        self._is_confirming = False
        self._trouble = ""

    @property
    def is_confirmed(self) -> bool:
        return not self.problem and time.monotonic() - self._confirmed < LEASE_SECONDS

    @property
    def problem(self) -> str:
        """Why new work is refused, if it is."""
        since = self._busy_since
        return self._trouble or (
            SILENT if since and since + STUCK_SECONDS < time.monotonic() else ""
        )

    def start(self) -> None:
        Thread(target=self._work, name="postgres", daemon=True).start()

    def keep_alive(self) -> None:
        """Call this once the accounts are owned."""
        self._heartbeat.set(HEARTBEAT_SECONDS, self.keep_alive)
        if self.problem and time.monotonic() - self._confirmed > self.patience:
            self._on_lost(self.problem)
        elif not self._is_confirming:
            self._is_confirming = True
            self._jobs.put(self._confirm)

    def run(self, job: Callable[[], T]) -> Deferred[T]:
        """The job must succeed only on a connection that owns."""
        if problem := self.problem:
            return fail(StoreError(problem))
        self._waiting.append(result := Deferred[T]())
        self._jobs.put(job)
        return result

    def stop(self) -> None:
        """Fail all that is waiting, even if it may have been committed, and give up the locks."""
        self._heartbeat.cancel()
        self._ownership.is_given_up = True
        self._trouble = "PostgreSQL is left to another host"
        self._jobs.put(None)
        while self._waiting:
            self._waiting.popleft().errback(StoreError(self._trouble))

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._ownership.is_given_up:
            began = self._busy_since = time.monotonic()
            try:
                outcome = job()
            except Exception:
                outcome = Failure()
            self._busy_since = None
            self._reactor.callFromThread(self._finished, job, began, outcome)
        self._ownership.connection.close()

    def _confirm(self) -> None:
        self._ownership.confirm()

    def _finished(self, job: object, began: float, outcome: Any) -> None:
        if self._ownership.is_given_up:
            return
        error = outcome.value if isinstance(outcome, Failure) else None
        if is_heartbeat := job == self._confirm:
            self._is_confirming = False
        if isinstance(error, Lost):
            self._on_lost(str(error))
            return
        if not error:
            self._confirmed = began
        if is_heartbeat:
            self._note(str(error or ""))
        else:
            self._outcomes.append(outcome)
        self._deliver()

    def _note(self, trouble: str) -> None:
        if trouble and not self._trouble:
            log.warn("Moves are refused and clocks stand still: {why}", why=trouble)
        elif self._trouble and not trouble:
            log.info("PostgreSQL is back")
        self._trouble = trouble

    def _deliver(self) -> None:
        """After a freeze, a result waits until we know that nobody has taken over since."""
        while self._outcomes and self._waiting:
            is_stale = time.monotonic() - self._confirmed > LEASE_SECONDS
            if is_stale and self._heartbeat.is_set and not isinstance(self._outcomes[0], Failure):
                return
            self._waiting.popleft().callback(self._outcomes.popleft())
