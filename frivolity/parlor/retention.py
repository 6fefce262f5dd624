"""Deleting the journals of games that ended long enough ago."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.runtime.scheduling import Alarm, date
from frivolity.runtime.services import Service
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

INTERVAL = 600
BATCH = 100
"""Few enough that no move waits long for the database."""

log = Logger()


class JournalRetention(Service):
    def __init__(
        self, store: Transactions[Store], clock: IReactorTime, seconds: float | None
    ) -> None:
        """With no `seconds`, it deletes nothing."""
        self.seconds = seconds
        self.parlors: list[str] = []
        """If any are given, only their journals are deleted: other hosts may share a database."""
        self._store = store
        self._clock = clock
        self._alarm = Alarm(clock)

    def startService(self) -> None:
        super().startService()
        self._alarm.set(0, self._sweep)

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()

    def _sweep(self) -> None:
        self._alarm.set(INTERVAL, self._sweep)
        if self.seconds is None:
            return
        long_ago, parlors = date(self._clock) - self.seconds, self.parlors
        self._store.run(lambda store: store.forget_games(long_ago, BATCH, parlors)).addCallbacks(
            self._swept, lambda failure: log.failure("Old journals could not be deleted", failure)
        )

    def _swept(self, count: int) -> None:
        if count == BATCH and self.running:
            self._alarm.set(0.1, self._sweep)
