"""The time in which players could act, and each table's share of it, with its one wake-up call."""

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


EPSILON = 0.001


class TimeoutScheduler:
    """A table's time is its parlor's uptime, less what passed while the table was paused."""

    __slots__ = ("_alarm", "_paused_at", "_uptime", "_wake", "deadline", "epoch")

    def __init__(
        self,
        clock: IReactorTime,
        uptime: Uptime,
        wake: Callable[[], None],
        now: float,
        epoch: float = 0.0,
    ) -> None:
        self._uptime = uptime
        self._wake = wake
        self._alarm = Alarm(clock)
        self.deadline: float | None = None
        self.epoch = epoch
        self._paused_at: float | None = now

    @property
    def is_running(self) -> bool:
        return self._paused_at is None

    def now(self) -> float:
        return self._uptime.seconds() - self.epoch if self._paused_at is None else self._paused_at

    def run(self, now: float) -> None:
        self.epoch, self._paused_at = self._uptime.seconds() - now, None
        self._alarm.cancel()

    def pause(self, now: float) -> None:
        self._paused_at = now
        self._alarm.cancel()

    def has_reached(self, deadline: float) -> bool:
        return self.is_running and deadline - self.now() < EPSILON

    def wake_at(self, deadline: float | None) -> None:
        if deadline is None or not self.is_running:
            self._alarm.cancel()
        elif deadline != self.deadline or not self._alarm.is_set:
            least = 0 if self._uptime.is_running else PROBE_INTERVAL
            self._alarm.set(max(deadline - self.now(), least), lambda: self._ring(deadline))
        self.deadline = deadline

    def _ring(self, deadline: float) -> None:
        if self.has_reached(deadline):
            self._wake()
        else:
            self.wake_at(deadline)
