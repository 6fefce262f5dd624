"""Deleting the journals of games that ended long enough ago."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.store.tables import Store

INTERVAL = 600
BATCH = 100
"""Few enough that no move waits long for the database."""

log = Logger()


class JournalRetention(Service):
    def __init__(self, store: Store, clock: IReactorTime, seconds: float) -> None:
        self.seconds = seconds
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
        with log.failuresHandled("Old journals could not be deleted"):
            long_ago = self._clock.seconds() - self.seconds
            with self._store.transaction():
                swept = self._store.forget_games(long_ago, BATCH)
            if swept == BATCH:
                self._alarm.set(0.1, self._sweep)
