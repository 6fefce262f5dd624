"""A table's time, and its one wake-up call."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from frivolity.parlor.uptime import PROBE_INTERVAL, Uptime
from frivolity.runtime.pacing import Alarm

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
