"""A table's time, and its one wake-up call."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.pacing import Alarm


class TimeoutScheduler:
    """A clock that stands still while paused, so that an outage counts against no timer."""

    __slots__ = ("_alarm", "_clock", "_deadline", "_elapsed", "_since", "_wake")

    def __init__(self, clock: IReactorTime, wake: Callable[[], None], elapsed: float) -> None:
        self._clock = clock
        self._wake = wake
        self._alarm = Alarm(clock)
        self._deadline: float | None = None
        self._elapsed = elapsed
        self._since: float | None = None

    @property
    def is_running(self) -> bool:
        return self._since is not None

    def now(self) -> float:
        if self._since is not None:
            # The system's clock can be set back; a table's never is.
            since, self._since = self._since, self._clock.seconds()
            self._elapsed += max(self._since - since, 0)
        return self._elapsed

    def run(self) -> None:
        self.now()
        self._since = self._clock.seconds()

    def pause(self, at: float | None = None) -> None:
        self._elapsed = self.now() if at is None else at
        self._since = None
        self.wake_at(None)

    def wake_at(self, deadline: float | None) -> None:
        if deadline is None or self._since is None:
            self._alarm.cancel()
        elif deadline != self._deadline or not self._alarm.is_set:
            self._alarm.set(max(deadline - self.now(), 0), lambda: self._ring(deadline))
        self._deadline = deadline

    def _ring(self, deadline: float) -> None:
        self._elapsed = max(self.now(), deadline)
        self._wake()
