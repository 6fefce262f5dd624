"""Bounds on what a caller may use: rates, allowances and processor time.

Rulesets use it too, so it imports no Twisted.
"""

import functools
import gc
import resource
import signal
import threading
import time
from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol


class Clock(Protocol):
    def seconds(self) -> float: ...


# Rate limits, for XMPP callers and for browsers.


class RateLimit:
    """A token bucket for each key: `amount` at once, refilled evenly over `seconds`."""

    def __init__(self, clock: Clock, amount: float, seconds: float) -> None:
        self.amount = amount
        self.on_charge: Callable[[str, float], None] | None = None
        self._clock = clock
        self._seconds = seconds
        self._full_at: dict[str, float] = {}
        self._swept = clock.seconds()

    def allows(self, key: str, cost: float = 1) -> bool:
        """Charge the cost, unless the bucket is empty. The last charge may overdraw it."""
        refill = self._full_at[key] - self._clock.seconds() if key in self._full_at else 0
        if refill > 0 and round(refill * self.amount / self._seconds, 2) > self.amount - 1:
            return False
        if cost:
            self.charge(key, cost)
        return True

    def wait(self, key: str) -> float:
        """The seconds until an empty bucket allows again."""
        return self._full_at[key] - self._clock.seconds() - self._seconds * (1 - 1 / self.amount)

    def forgive(self, key: str) -> None:
        self._full_at.pop(key, None)

    def charge(self, key: str, cost: float) -> None:
        """For a cost that is known only once the work is done."""
        self.add(key, cost)
        if self.on_charge:
            self.on_charge(key, cost)

    def add(self, key: str, cost: float) -> None:
        """For a charge that was made elsewhere."""
        now = self._clock.seconds()
        if now - self._swept > self._seconds:
            self._swept = now
            self._full_at = {each: time for each, time in self._full_at.items() if time > now}
        refill = cost * self._seconds / self.amount
        self._full_at[key] = max(self._full_at.get(key, now), now) + refill


# Who may call on a service, how often, and how much work each account may cause.


BURST_SECONDS = 2
"""A caller who has been quiet may spend this many seconds' allowance at once."""
WORK_PER_CALL = 5
"""In small stanzas: an answer, and a broadcast to a table of four."""
SURE_MOVES = 2
"""A second, however much an account has been sent: watchers add to that, and so does a reload."""
RULES_SECONDS_PER_MOVE = 0.05
"""This much of the rules' time counts as another of those moves."""


def work_of(size: int = 0, seconds: float = 0) -> float:
    """The cost of one stanza of this size, or of so much CPU time, in small stanzas."""
    return bool(size) + size / 2048 + seconds / 0.0004


class Bans:
    def __init__(self, today: Callable[[], float]) -> None:
        self.until: dict[str, float] = {}
        """A date, by bare JID."""
        self._today = today

    def has(self, account: str) -> bool:
        return account in self.until and self.until[account] > self._today()

    def current(self) -> list[str]:
        now = self._today()
        return [account for account, end in self.until.items() if end > now]


class Allowance:
    """Admins have no limit, and a banned account has no allowance."""

    def __init__(
        self,
        clock: Clock,
        over_limit: Callable[[str, float], Exception],
        banned: Callable[[], Exception],
    ) -> None:
        """`over_limit` and `banned` make the errors that a caller is refused with."""
        self._over_limit = over_limit
        self._banned = banned
        self.calls = RateLimit(clock, 1, BURST_SECONDS)
        self._work = RateLimit(clock, 1, BURST_SECONDS)
        self._sure_moves = RateLimit(clock, BURST_SECONDS * SURE_MOVES, BURST_SECONDS)
        self.is_banned: Callable[[str], bool] = lambda account: False

    def configure(self, admins: Container[str], calls_per_second: float, usual: float) -> None:
        """Comes before any use. Allowing fewer calls than is `usual` does not allow less work."""
        self._admins = admins
        self._calls_per_second = calls_per_second
        self._work_per_second = WORK_PER_CALL * max(calls_per_second, usual)
        self.calls.amount = BURST_SECONDS * self._calls_per_second
        self._work.amount = BURST_SECONDS * self._work_per_second

    def admit(self, account: str, is_call: bool) -> None:
        self.admit_sender(account, is_call)
        self.admit_work(account)

    def admit_sender(self, account: str, is_call: bool) -> None:
        if account in self._admins:
            return
        if self.is_banned(account):
            raise self._banned()
        if is_call and not self.calls.allows(account):
            raise self._over_limit("calls_per_second", self._calls_per_second)

    def admit_work(self, account: str, is_move: bool = False) -> None:
        if account in self._admins or self._work.allows(account, 0):
            return
        if not (is_move and self._sure_moves.allows(account)):
            raise self._over_limit("work per second", self._work_per_second)

    def charge(self, account: str, work: float) -> None:
        self._work.charge(account, work)

    def charge_rules(self, account: str, seconds: float, stanzas: int) -> None:
        self._work.charge(account, work_of(seconds=seconds) + stanzas)
        self._sure_moves.charge(account, seconds / RULES_SECONDS_PER_MOVE)


# The processor time that rules and bots use: measuring it, and interrupting too much of it.


class _Collections(threading.local):
    seconds = 0.0

    def note(self, phase: str, info: dict[str, int]) -> None:
        if info["generation"] == 2:
            self.seconds += time.thread_time() * (1 if phase == "stop" else -1)


_collections = _Collections()
gc.callbacks.append(_collections.note)
_used_by_helpers = 0.0


def cpu_seconds() -> float:
    """This thread's, less full garbage collections: their cost is that of all the tables."""
    return time.thread_time() - _collections.seconds + _used_by_helpers


def count_helper(seconds: float) -> None:
    """Add to `cpu_seconds` what another process used while the rules waited for it."""
    global _used_by_helpers
    _used_by_helpers += seconds


TICKS = 10
"""How often a budget is looked at while it lasts."""
MOST_TICKS = 200
"""Ends a block that waits for ever on a system that does not count its waits."""


class OutOfTime(BaseException):
    """Not an `Exception`, so that a ruleset's `except Exception` does not swallow it."""


class _Meter:
    """Charges a block for the processor time that it uses, or for the ticks in which it waits.

    A stopped process gets one tick however long it stood still, and one that is short of a
    processor does not wait, so neither is charged for the stall. Measuring starts at the first
    tick, which most blocks never reach.
    """

    _ticks = _ticks_waited = _waits = 0
    _began = 0.0

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        global _meter
        _meter = self
        if not SharedTicks.are_running:
            _start_ticks(self._seconds)

    def __exit__(self, *_: object) -> None:
        global _meter
        _meter = None
        if not SharedTicks.are_running:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def excuse(self, waits: int) -> None:
        self._waits += waits

    def tick(self) -> None:
        waits = _count_waits()
        if not self._ticks:
            self._began = time.thread_time()
        self._ticks += 1
        self._ticks_waited += waits != self._waits
        self._waits = waits
        has_run_too_long = time.thread_time() - self._began >= self._seconds
        if has_run_too_long or self._ticks_waited >= TICKS or self._ticks >= MOST_TICKS:
            raise OutOfTime("the time budget is spent")


_meter: _Meter | None = None


def time_budget(seconds: float) -> AbstractContextManager[None]:
    """Raise `OutOfTime` in a block that computes or waits for so long, and again until it ends.

    Main thread only.
    """
    return _Meter(seconds)


class SharedTicks:
    """Around several budgets of this length. It saves each of them two system calls."""

    are_running = False

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        _start_ticks(self._seconds)
        SharedTicks.are_running = True

    def __exit__(self, *_: object) -> None:
        SharedTicks.are_running = False
        signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def budget_paused() -> Iterator[None]:
    """For a wait that has a limit of its own. Neither its time nor its waits are charged."""
    left, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    waits = _count_waits()
    try:
        yield
    finally:
        if _meter:
            _meter.excuse(_count_waits() - waits)
        signal.setitimer(signal.ITIMER_REAL, left or interval, interval)


def _count_waits() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def _start_ticks(seconds: float) -> None:
    _install_handler()
    signal.setitimer(signal.ITIMER_REAL, seconds / TICKS, seconds / TICKS)


@functools.cache
def _install_handler() -> None:
    signal.signal(signal.SIGALRM, lambda *_: _meter.tick() if _meter else None)
