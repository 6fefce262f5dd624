"""The seats' clocks in a game under terms. All times are the game's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from frivolity.table.terms import Terms

NOTICE = 15
"""Seconds in which to notice that a game has begun."""


class Turn(NamedTuple):
    waiting: Sequence[str] = ()
    secret: bool = False


@dataclass(slots=True)
class Clocks:
    """A secret turn has clocks of its own, since the banks would show afterwards who had moved."""

    left: dict[str, float]
    """For each seat that has not forfeited, its seconds as of `since`."""
    since: float
    """When those of `waiting` began to run, or will."""
    waiting: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    """The seats that have made their first move."""
    taken_back: list[str] = field(default_factory=list)
    """The seats that a move of their own made waited for, whose next move earns no time."""
    banks: dict[str, float] | None = None
    """In a secret turn, what `left` was before it."""
    secret_since: float = 0.0

    @staticmethod
    def for_new_game(terms: Terms, seats: Sequence[str]) -> "Clocks":
        return Clocks(dict.fromkeys(seats, terms.allowance), max(NOTICE - terms.per_move, 0))

    @property
    def is_secret(self) -> bool:
        return self.banks is not None

    def deadlines(self) -> dict[str, float]:
        """When each running clock runs out."""
        running = filter(self.left.__contains__, self.waiting)
        return {seat: round(self.since + self.left[seat], 3) for seat in running}

    def shown(self, terms: Terms, time: float) -> dict[str, float]:
        """What anyone may know. In a secret turn, no seat really has less than this."""
        if self.is_secret:
            return dict.fromkeys(self.left, _run(terms.allowance, self.secret_since, time))
        return self._read(time)

    def remove(self, seat: str) -> None:
        del self.left[seat]
        if self.banks is not None:
            del self.banks[seat]

    def advance(self, terms: Terms, time: float, turn: Turn, mover: str, expected: bool) -> None:
        """The game has taken a step. `expected` is whether that was a move which it waited for."""
        self.left = self._read(time)
        if mover and mover not in self.moved:
            self.moved.append(mover)
        self.since = time if self.left.keys() <= set(self.moved) else max(time, self.since)

        if mover in self.waiting and (expected or mover not in turn.waiting):
            if mover in self.taken_back:
                self.taken_back.remove(mover)
            elif mover in self.left:
                self.left[mover] = terms.per_move or self.left[mover] + terms.increment
        self.taken_back = [seat for seat in self.taken_back if seat in turn.waiting]
        for seat in turn.waiting:
            if seat in self.waiting or seat not in self.left:
                continue
            if seat == mover:
                self.taken_back.append(seat)
            elif terms.is_slow:
                self.left[seat] = terms.per_move
        self.waiting = list(turn.waiting)
        if turn.secret != self.is_secret:
            self._switch_secrecy(terms)

    def _switch_secrecy(self, terms: Terms) -> None:
        fresh: dict[str, float] = dict.fromkeys(self.left, terms.allowance)
        self.taken_back = []
        if self.banks is None:
            self.banks, self.left, self.secret_since = self.left, fresh, self.since
        else:
            self.left = fresh if terms.is_slow else self.banks
            self.banks = None

    def _read(self, time: float) -> dict[str, float]:
        return {
            seat: _run(seconds, self.since, time) if seat in self.waiting else seconds
            for seat, seconds in self.left.items()
        }


def _run(seconds: float, since: float, time: float) -> float:
    return round(max(seconds - max(time - since, 0.0), 0.0), 3)
