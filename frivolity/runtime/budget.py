"""An interrupt for rules and bots that run too long."""

import functools
import signal
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an `Exception`, so that a ruleset's `except Exception` does not swallow it."""


@contextmanager
def time_budget(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in the block after so long, and again until it ends. Main thread only."""
    _install_handler()
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@functools.cache
def _install_handler() -> None:
    def interrupt(*_: object) -> None:
        raise OutOfTime("the time budget is spent")

    signal.signal(signal.SIGALRM, interrupt)
