"""Deleting the journals of games that ended long enough ago."""

from typing import TYPE_CHECKING

from twisted.logger import Logger

from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service

if TYPE_CHECKING:
    from frivolity.host.host import Host

INTERVAL = 600
BATCH = 100
"""Few enough that no move waits long for the database."""

log = Logger()


class JournalRetention(Service):
    def __init__(self, host: "Host") -> None:
        self._host = host
        self._alarm = Alarm(host.reactor)

    def startService(self) -> None:
        super().startService()
        self._alarm.set(0, self._sweep)

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()

    def _sweep(self) -> None:
        host = self._host
        self._alarm.set(INTERVAL, self._sweep)
        with log.failuresHandled("Old journals could not be deleted"):
            long_ago = host.reactor.seconds() - host.config.keep_journals
            with host.store.transaction():
                swept = host.store.forget_games(long_ago, BATCH)
            if swept == BATCH:
                self._alarm.set(0.1, self._sweep)
