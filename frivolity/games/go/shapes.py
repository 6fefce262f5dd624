"""Points that both sides want, going by the eight around them."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter

from frivolity.game import Grid

EDGE = "#"
CLOCKWISE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))

Ring = Callable[[Sequence[str]], tuple[str, ...]]
"""Reads what surrounds a point, from a board with `EDGE` appended."""


@cache
def rings(grid: Grid) -> list[Ring]:
    around = ([rays[way][0] if rays[way] else -1 for way in CLOCKWISE] for rays in grid.rays)
    return [itemgetter(*points) for points in around]


@cache
def surroundings(grid: Grid) -> list[list[tuple[int, Ring]]]:
    """The points around each, with their own rings."""
    return [[(ray[0], rings(grid)[ray[0]]) for ray in rays.values() if ray] for rays in grid.rays]


@cache
def is_contested(ring: tuple[str, ...]) -> bool:
    turns = [ring[start:] + ring[:start] for start in range(0, 8, 2)]
    mirrored = [(each[0], *each[:0:-1]) for each in turns]
    return any(_is_shape(each, *colours) for each in turns + mirrored for colours in ("bw", "wb"))


def _is_shape(ring: tuple[str, ...], own: str, other: str) -> bool:
    ahead, corner, right, back_right, behind, back_left, left, far_corner = ring
    if ahead == other and corner == own:
        if right == other:  # A cut, unless a stone there would be in atari.
            return {left, behind} != {other, "."}
        if right == "." and left in (".", own):  # Bending round a stone.
            return far_corner != other or (left == "." and behind == ".")
        if left == EDGE or behind == EDGE:  # A block on the first line.
            return right != EDGE
    is_gap = left == right == other and other not in (back_left, behind, back_right)
    return is_gap and ahead == own
