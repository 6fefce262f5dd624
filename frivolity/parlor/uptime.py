"""The time in which players could act, which is all that counts against them."""

from collections.abc import Callable, Coroutine
from typing import Any

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime import background
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service

PROBE_INTERVAL = 1
TOLERANCE = 3.0
"""A longer silence is an outage, and none of it counts."""


class Uptime(Service):
    """A clock that runs only from one answer of the XMPP server to the next.

    So it stands still whether the server, the network or this process has frozen. When a silence
    turns out to be an outage, the clock goes back to where the silence began.
    """

    def __init__(
        self, clock: IReactorTime, seconds: float, probe: Callable[[], Coroutine[Any, Any, bool]]
    ) -> None:
        self.tolerance = TOLERANCE
        self._clock = clock
        self._seconds = seconds
        self._probe = probe
        self._alarm = Alarm(clock)
        self._answered: float | None = None

    @property
    def is_running(self) -> bool:
        return self._silence() is not None

    @property
    def confirmed(self) -> float:
        """The reading at the server's last answer, which no outage can take back."""
        return self._seconds

    def seconds(self) -> float:
        return self._seconds + (self._silence() or 0)

    def startService(self) -> None:
        super().startService()
        self.probe()

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()
        self.note(is_alive=False)

    def probe(self) -> None:
        self._alarm.cancel()
        background.start("uptime probe", self._ask())

    async def _ask(self) -> None:
        is_alive = False
        try:
            is_alive = await self._probe()
        finally:
            self.note(is_alive)

    def note(self, is_alive: bool) -> None:
        self._seconds = self.seconds()
        self._answered = self._clock.seconds() if is_alive and self.running else None
        if self.running:
            self._alarm.set(PROBE_INTERVAL, self.probe)

    def _silence(self) -> float | None:
        """The time since the last answer, or `None` in an outage."""
        if self._answered is None:
            return None
        silence = self._clock.seconds() - self._answered
        return silence if silence <= self.tolerance else None
