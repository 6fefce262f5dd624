"""Noticing that a peer has gone without closing its connection."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.scheduling import Alarm


class Heartbeat:
    """Pings a peer that has been silent for `seconds`, and gives it `patience` to answer."""

    __slots__ = ("_alarm", "_clock", "_give_up", "_heard", "_patience", "_ping", "_seconds")

    def __init__(
        self,
        clock: IReactorTime,
        seconds: float,
        patience: float,
        ping: Callable[[], object],
        give_up: Callable[[], object],
    ) -> None:
        self._clock = clock
        self._seconds = seconds
        self._patience = patience
        self._ping = ping
        self._give_up = give_up
        self._heard: float | None = None
        """When, if it was since the alarm was set."""
        self._alarm = Alarm(clock)
        self._alarm.set(seconds, self._ring)

    def heard(self) -> None:
        self._heard = self._clock.seconds()

    def stop(self) -> None:
        self._alarm.cancel()

    def _ring(self, has_pinged: bool = False) -> None:
        heard, self._heard = self._heard, None
        if heard is not None:
            self._alarm.set(max(heard + self._seconds - self._clock.seconds(), 0), self._ring)
        elif has_pinged:
            self._give_up()
        else:
            self._alarm.set(self._patience, lambda: self._ring(has_pinged=True))
            self._ping()
