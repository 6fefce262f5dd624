"""Saying no to a browser."""

from collections import Counter

from twisted.internet.interfaces import IReactorTime


class Denied(Exception):
    """The gateway's own refusal. The message is a sentence for the visitor."""

    def __init__(self, sentence: str, *, is_passing: bool = False) -> None:
        super().__init__(sentence)
        self.is_passing = is_passing
        """Whether the same request may succeed later."""


class Quota:
    """So many of something for each key in each period. It remembers one period only."""

    def __init__(self, clock: IReactorTime, count: int, seconds: float, what: str) -> None:
        self._clock = clock
        self._count = count
        self._seconds = seconds
        self._what = what
        self._began = clock.seconds()
        self._spent: Counter[str] = Counter()

    def spend(self, key: str) -> None:
        now = self._clock.seconds()
        if not 0 <= now - self._began < self._seconds:
            self._began, self._spent = now, Counter()
        if self._spent[key] >= self._count:
            raise Denied(f"Too many {self._what}. Wait a little, and try again.", is_passing=True)
        self._spent[key] += 1
