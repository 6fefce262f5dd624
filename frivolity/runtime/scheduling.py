"""When work runs: the clock, alarms and queues, and work in the background."""

import math
import random
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from frivolity.runtime.services import Service

# Intervals on a monotonic clock, and dates on the system's.


_OFFSET = time.time() - time.monotonic()


def make_monotonic(reactor: Any) -> None:
    """Twisted's timers and `seconds()` otherwise follow the system's clock, which can be set."""
    reactor.seconds = _monotonic


def date(clock: IReactorTime) -> float:
    """Unix time, for what is stored or shown. A test's clock is its own calendar."""
    return time.time() if clock.seconds is _monotonic else clock.seconds()


def _monotonic() -> float:
    return _OFFSET + time.monotonic()


# Spreading work over time, so that links, rooms and callers do not all act at once.


class Alarm:
    """One pending call at a time."""

    __slots__ = ("_call", "_clock")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._call: IDelayedCall | None = None

    @property
    def is_set(self) -> bool:
        return self._call is not None and self._call.active()

    def set(self, seconds: float, action: Callable[[], object]) -> None:
        self.cancel()
        self._call = self._clock.callLater(seconds, self._ring, action)

    def cancel(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()
        self._call = None

    def _ring(self, action: Callable[[], object]) -> None:
        self._call = None
        action()


def jittered(seconds: float) -> float:
    return seconds * random.uniform(0.5, 1)


def backoff(failures: int, longest: float = 15) -> float:
    return jittered(min(0.25 * 2.0 ** min(failures, 20), longest))


class Gate:
    """Lets so many through at a time, in order. Leaving is safe whether or not one is inside."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._inside: set[object] = set()
        self._waiting: dict[object, Callable[[], None]] = {}
        self._admitting = False

    def queue(self, who: object, proceed: Callable[[], None]) -> None:
        self._inside.discard(who)
        self._waiting[who] = proceed
        self._admit()

    def hurry(self, who: object) -> None:
        """If they are waiting, let them through at once, as long as few others have been."""
        if who in self._waiting and len(self._inside) < 2 * self._width:
            self._inside.add(who)
            self._waiting.pop(who)()

    def leave(self, who: object) -> None:
        self._waiting.pop(who, None)
        self._inside.discard(who)
        self._admit()

    def _admit(self) -> None:
        if self._admitting:
            return
        self._admitting = True
        try:
            while self._waiting and len(self._inside) < self._width:
                who = next(iter(self._waiting))
                self._inside.add(who)
                self._waiting.pop(who)()
        finally:
            self._admitting = False


class TurnLimit:
    """Runs so many actions for one key in a turn of the reactor, and the rest later, in order."""

    def __init__(self, clock: IReactorTime, per_turn: int, per_second: float = 0) -> None:
        """After a long turn it runs more, so that a busy host still runs `per_second`."""
        self._clock = clock
        self._per_turn = self._allowed = per_turn
        self._per_second = per_second
        self._asked: Counter[str] = Counter()
        self._waiting: dict[str, deque[Callable[[], object]]] = {}

    def run(self, key: str, action: Callable[[], object]) -> None:
        if not self._asked:
            self._clock.callLater(0, self._next_turn, self._clock.seconds())
        self._asked[key] += 1
        if self._asked[key] <= self._allowed:
            action()
        else:
            self._waiting.setdefault(key, deque()).append(action)

    def _next_turn(self, since: float) -> None:
        self._asked.clear()
        owed = self._per_second * (self._clock.seconds() - since) if self._waiting else 0
        self._allowed = max(self._per_turn, math.ceil(owed))
        for key, actions in list(self._waiting.items()):
            for _ in range(min(len(actions), self._allowed)):
                self.run(key, actions.popleft())
            if not actions:
                del self._waiting[key]


# Work that no caller waits for. It has a name, and none of it can fail in silence.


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


# A clock that stands still in an outage.


PROBE_INTERVAL = 1
TOLERANCE = 3.0
"""A longer silence is an outage, and none of it counts."""


class Uptime(Service):
    """A clock that runs only from one answer of a server to the next.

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
        self._is_borrowing = False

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

    def shift(self, seconds: float) -> None:
        self._seconds += seconds

    def probe(self) -> None:
        self._alarm.cancel()
        start("uptime probe", self._ask())

    async def _ask(self) -> None:
        is_alive = False
        try:
            is_alive = await self._probe()
        finally:
            self.note(is_alive)

    def borrow(self) -> None:
        """Count the answer to another's probe. Its own next one waits while those keep coming."""
        silence = self._silence()
        if self._is_borrowing and silence is not None and silence < PROBE_INTERVAL / 2:
            return
        self.note(is_alive=True, is_borrowed=True)

    def note(self, is_alive: bool, is_borrowed: bool = False) -> None:
        self._seconds, self._is_borrowing = self.seconds(), is_borrowed
        self._answered = self._clock.seconds() if is_alive and self.running else None
        if self.running:
            self._alarm.set(PROBE_INTERVAL * (2 if is_borrowed else 1), self.probe)

    def _silence(self) -> float | None:
        """The time since the last answer, or `None` in an outage."""
        if self._answered is None:
            return None
        silence = self._clock.seconds() - self._answered
        return silence if silence <= self.tolerance else None


# A table's time, with its one wake-up call.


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
