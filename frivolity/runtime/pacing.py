"""Spreading work over time, so that links, rooms and callers do not all act at once."""

import random
from collections import Counter
from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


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
        self._call = self._clock.callLater(seconds, action)

    def cancel(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()
        self._call = None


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

    def __init__(self, clock: IReactorTime, per_turn: int) -> None:
        self._clock = clock
        self._per_turn = per_turn
        self._asked: Counter[str] = Counter()
        self._waiting: list[tuple[str, Callable[[], object]]] = []

    def run(self, key: str, action: Callable[[], object]) -> None:
        if not self._asked:
            self._clock.callLater(0, self._next_turn)
        self._asked[key] += 1
        if self._asked[key] <= self._per_turn:
            action()
        else:
            self._waiting.append((key, action))

    def _next_turn(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._asked.clear()
        for key, action in waiting:
            self.run(key, action)
