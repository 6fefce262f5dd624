"""How checkers move.

Each side numbers the points for itself, from 24 down to its home board, 6 to 1. So one side's
point `n` is the other's `25 - n`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

OFF = 0
BAR = 25
HOME = 6
CHECKERS = 15

Side = tuple[int, ...]
"""How many checkers a side has at each place, from `OFF` to `BAR`."""
Dice = tuple[int, ...]
"""The numbers still to be played: up to four, after a doublet."""

OPENING: Side = tuple({24: 2, 13: 5, 8: 3, 6: 5}.get(place, 0) for place in range(BAR + 1))


class Step(NamedTuple):
    """One checker, moved by one die."""

    start: int
    die: int

    @property
    def end(self) -> int:
        return max(self.start - self.die, OFF)


class Board(NamedTuple):
    """A position, as the side to move sees it."""

    mine: Side
    theirs: Side

    def opposing(self, point: int) -> int:
        return self.theirs[BAR - point] if point != OFF else 0

    def hits(self, step: Step) -> bool:
        return self.opposing(step.end) == 1

    def after(self, step: Step) -> "Board":
        theirs = _shift(self.theirs, BAR - step.end, BAR) if self.hits(step) else self.theirs
        return Board(_shift(self.mine, step.start, step.end), theirs)

    @property
    def won(self) -> bool:
        return self.mine[OFF] == CHECKERS

    @property
    def margin(self) -> str:
        """How badly the other side has lost, once this one has won."""
        if self.theirs[OFF]:
            return "single"
        return "backgammon" if any(self.theirs[BAR - HOME :]) else "gammon"

    def obstacle(self, step: Step) -> str:
        """The token for what prevents this step, whatever the other die shows; or `""`."""
        if not self.mine[step.start]:
            return "no_checker"
        if self.mine[BAR] and step.start != BAR:
            return "enter_first"
        if self.opposing(step.end) > 1:
            return "point_blocked"
        if step.end == OFF and rearmost(self.mine) > HOME:
            return "not_all_home"
        if step.die > step.start and rearmost(self.mine) > step.start:
            return "higher_point_first"
        return ""

    def open_steps(self, dice: Dice) -> Iterator[Step]:
        starts = [place for place in range(BAR, OFF, -1) if self.mine[place]]
        steps = (Step(start, die) for die in sorted(set(dice)) for start in starts)
        return (step for step in steps if not self.obstacle(step))

    def legal_steps(self, dice: Dice) -> list[Step]:
        """Those that begin a legal play: both dice if that can be done, or else the higher.

        With a doublet no step can spoil another, so there is nothing to look ahead for.
        """
        steps = list(self.open_steps(dice))
        if len(set(dice)) < 2:
            return steps
        using_both = [step for step in steps if self.after(step).can_play(without(dice, step.die))]
        higher = [step for step in steps if step.die == max(dice)]
        return using_both or higher or steps

    def can_play(self, dice: Dice) -> bool:
        """Bearing off the last checker is a full play, whatever is left of the roll."""
        return self.won or any(self.open_steps(dice))


def playable(roll: Sequence[int]) -> Dice:
    """A doublet is played twice."""
    return tuple(roll) * (2 if roll[0] == roll[1] else 1)


def without(dice: Dice, die: int) -> Dice:
    index = dice.index(die)
    return dice[:index] + dice[index + 1 :]


def rearmost(side: Side) -> int:
    return next(place for place in range(BAR, -1, -1) if side[place])


def pips(side: Side) -> int:
    """How far a side has to go."""
    return sum(place * count for place, count in enumerate(side))


def _shift(side: Side, start: int, end: int) -> Side:
    counts = list(side)
    counts[start] -= 1
    counts[end] += 1
    return tuple(counts)
