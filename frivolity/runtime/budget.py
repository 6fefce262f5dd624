"""The processor time that rules and bots use: measuring it, and interrupting too much of it."""

import functools
import gc
import resource
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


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
        _install_handler()
        _meter = self
        signal.setitimer(signal.ITIMER_REAL, self._seconds / TICKS, self._seconds / TICKS)

    def __exit__(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)

    def excuse(self, waits: int) -> None:
        self._waits += waits

    def tick(self) -> None:
        waits = _count_waits()
        if not self._ticks:
            self._began = time.thread_time() - self._seconds / TICKS
        self._ticks += 1
        self._ticks_waited += waits != self._waits
        self._waits = waits
        has_run_too_long = time.thread_time() - self._began >= self._seconds
        if has_run_too_long or self._ticks_waited >= TICKS or self._ticks >= MOST_TICKS:
            raise OutOfTime("the time budget is spent")


_meter = _Meter(0)


def time_budget(seconds: float) -> AbstractContextManager[None]:
    """Raise `OutOfTime` in a block that computes or waits for so long, and again until it ends.

    Main thread only.
    """
    return _Meter(seconds)


@contextmanager
def budget_paused() -> Iterator[None]:
    """For a wait that has a limit of its own. Neither its time nor its waits are charged."""
    left, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    waits = _count_waits()
    try:
        yield
    finally:
        _meter.excuse(_count_waits() - waits)
        signal.setitimer(signal.ITIMER_REAL, left or interval, interval)


def _count_waits() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


@functools.cache
def _install_handler() -> None:
    signal.signal(signal.SIGALRM, lambda *_: _meter.tick())
