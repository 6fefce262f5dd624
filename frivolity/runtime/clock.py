"""Intervals on a monotonic clock, and dates on the system's."""

import time
from typing import Any

from twisted.internet.interfaces import IReactorTime

_OFFSET = time.time() - time.monotonic()


def make_monotonic(reactor: Any) -> None:
    """Twisted's timers and `seconds()` otherwise follow the system's clock, which can be set."""
    reactor.seconds = _monotonic


def date(clock: IReactorTime) -> float:
    """Unix time, for what is stored or shown. A test's clock is its own calendar."""
    return time.time() if clock.seconds is _monotonic else clock.seconds()


def _monotonic() -> float:
    return _OFFSET + time.monotonic()
