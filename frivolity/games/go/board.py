"""Stones, captures and area. A board is a string of `b`, `w` and `.`, with one for each point."""

from collections.abc import Iterable
from functools import lru_cache
from math import isqrt
from typing import NamedTuple

from frivolity.game import Grid

OTHER = {"b": "w", "w": "b"}


class Block(NamedTuple):
    """Connected points that hold the same: a chain of stones, or an empty region."""

    points: list[int]
    border: set[int]
    liberties: set[int]


def grid_of(board: str) -> Grid:
    size = isqrt(len(board))
    return Grid.square(size, size)


def name_of(point: int | None, size: int) -> str:
    """From `A1` at the bottom left, with no `I`. A pass is `--`."""
    return "--" if point is None else f"{'ABCDEFGHJKLMNOPQRST'[point % size]}{size - point // size}"


@lru_cache(16)
def blocks(board: str) -> dict[int, Block]:
    """The block of each point."""
    grid, found = grid_of(board), dict[int, Block]()
    for point in grid.cells:
        if point not in found:
            points, border = grid.group(board, point)
            liberties = {each for each in border if board[each] == "."}
            found |= dict.fromkeys(points, Block(points, border, liberties))
    return found


def blocks_of(board: str, content: str) -> list[Block]:
    return [
        block
        for point, block in blocks(board).items()
        if point == block.points[0] and board[point] == content
    ]


def filled(board: str, points: Iterable[int], content: str) -> str:
    for point in points:
        board = board[:point] + content + board[point + 1 :]
    return board


def after(board: str, point: int, stone: str) -> str | None:
    """With a stone on this empty point, and its captures gone. `None` if it would be suicide."""
    chains, captured, can_breathe = blocks(board), list[int](), False
    for other in grid_of(board).neighbours[point]:
        if board[other] == ".":
            can_breathe = True
        elif board[other] == stone:
            can_breathe |= len(chains[other].liberties) > 1
        elif len(chains[other].liberties) == 1:
            captured += chains[other].points
    return filled(filled(board, captured, "."), [point], stone) if can_breathe or captured else None


def owners(board: str, dead: Iterable[int] = ()) -> str:
    """Whose area each point is: a stone's own, and an empty region's if one colour surrounds it."""
    board = area = filled(board, dead, ".")
    for region in blocks_of(board, "."):
        if len(colours := {board[each] for each in region.border}) == 1:
            area = filled(area, region.points, colours.pop())
    return area


def secure_area(board: str, stone: str) -> int:
    """How many points are that colour's even if it passes for ever, by Benson's algorithm.

    A chain is safe if it borders two regions whose empty points are all its liberties, and which
    only safe chains border.
    """
    chains = blocks_of(board, stone)
    regions = blocks_of(board.replace(OTHER[stone], "."), ".")

    def is_eye(region: Block, chain: Block) -> bool:
        return all(each in chain.liberties for each in region.points if board[each] == ".")

    while True:
        stones = {point for chain in chains for point in chain.points}
        regions = [region for region in regions if region.border <= stones]
        safe = [each for each in chains if sum(is_eye(region, each) for region in regions) > 1]
        if len(safe) == len(chains):
            eyes = [region for region in regions if any(is_eye(region, each) for each in safe)]
            return len(stones) + sum(len(region.points) for region in eyes)
        chains = safe


def handicap_points(size: int, count: int) -> list[int]:
    """The star points that take that many stones, in the usual order."""
    near, middle = (2 if size == 9 else 3), size // 2
    far = size - 1 - near
    places = [(near, far), (far, near), (near, near), (far, far)]
    places += [(near, middle), (far, middle), (middle, far), (middle, near)]
    if count > 4 and count % 2:
        places.insert(count - 1, (middle, middle))
    return [row * size + column for column, row in places[:count]]
