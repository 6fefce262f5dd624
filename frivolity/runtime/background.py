"""Work that no caller waits for. It has a name, and none of it can fail in silence."""

from collections import Counter
from collections.abc import Awaitable, Callable

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.runtime.pacing import Alarm, backoff
from frivolity.runtime.services import Service

LONGEST_BACKOFF = 60

started: Counter[str] = Counter()
failed: Counter[str] = Counter()
"""By name, for the metrics. So a name says what kind of work it is, and never whose."""

log = Logger()


def start(name: str, work: Awaitable[object], *expected: type[Exception]) -> Deferred[bool]:
    """Begin the work at once. The result says whether it succeeded, and is never a failure.

    An `expected` error is counted, and any other is logged too.
    """

    async def run() -> bool:
        started[name] += 1
        try:
            await work
        except CancelledError:
            return False
        except Exception as error:
            failed[name] += 1
            if not isinstance(error, expected):
                log.failure("Background work failed: {name}", name=name)
            return False
        return True

    return Deferred.fromCoroutine(run())


class Loop(Service):
    """Runs a step when it starts and when it is woken, one at a time, and again if that fails."""

    def __init__(
        self,
        name: str,
        clock: IReactorTime,
        step: Callable[[], Awaitable[float | None]],
        *expected: type[Exception],
        rest: float = 0,
    ) -> None:
        """`step` returns the seconds until it is due again, or `None` to wait for `wake`.

        All wakes within `rest` seconds of a step's end come to one step, when those have passed.
        """
        self._rest = rest
        self._resting = Alarm(clock)
        self._name = name
        self._step = step
        self._expected = expected
        self._alarm = Alarm(clock)
        self._is_busy = self._was_woken = False
        self._failures = 0

    def startService(self) -> None:
        super().startService()
        self.wake()

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()
        self._resting.cancel()

    def wake(self) -> None:
        if self._is_busy or self._resting.is_set:
            self._was_woken = True
        else:
            self._begin()

    def _begin(self) -> None:
        if self.running:
            self._alarm.cancel()
            self._resting.cancel()
            start(self._name, self._run(), *self._expected)

    async def _run(self) -> None:
        self._is_busy, self._was_woken = True, False
        wait: float | None = backoff(self._failures, LONGEST_BACKOFF)
        self._failures += 1
        try:
            wait, self._failures = await self._step(), 0
        finally:
            self._is_busy = False
            if self.running and (self._rest or self._was_woken):
                self._resting.set(self._rest, lambda: self.wake() if self._was_woken else None)
            if self.running and wait is not None:
                self._alarm.set(wait, self._begin)
