"""Choosing who plays whom among those who wait for the same game at the same pace."""

from collections.abc import Collection, Iterable
from typing import NamedTuple


class Seeker(NamedTuple):
    account: str
    rating: float
    blocks: Collection[str] = ()


def groups(waiting: Iterable[Seeker], size: int) -> list[list[Seeker]]:
    """Whoever has waited longest, which is the order given, gets those nearest in rating."""
    left, found = list(waiting), []
    while len(left) >= size:
        group = [first := left.pop(0)]
        for other in sorted(left, key=lambda each: abs(each.rating - first.rating)):
            if len(group) < size and all(_may_meet(other, each) for each in group):
                group.append(other)
        if len(group) == size:
            found.append(group)
            left = [each for each in left if each not in group]
    return found


def _may_meet(one: Seeker, other: Seeker) -> bool:
    return one.account not in other.blocks and other.account not in one.blocks
