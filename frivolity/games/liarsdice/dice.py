"""What the rules and the bot both know about dice."""

from collections.abc import Iterable

FACES = range(1, 7)


def matching(dice: Iterable[int], face: int, wild_ones: bool) -> int:
    """How many of these dice count towards a bid on this face."""
    return sum(die == face or (wild_ones and die == 1) for die in dice)
