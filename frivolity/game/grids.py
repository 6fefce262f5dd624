"""The geometry of square and hexagonal boards.

A grid holds no pieces. A game keeps those in a list, indexed by cell, which is cheap to copy.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Literal

Direction = tuple[int, int]
"""Columns to the right, and rows down."""

_ORTHOGONAL = ((0, -1), (1, 0), (0, 1), (-1, 0))
_DIAGONAL = ((1, -1), (1, 1), (-1, 1), (-1, -1))
_HEXAGONAL = (*_ORTHOGONAL, (1, -1), (-1, 1))


class Grid:
    """Cells numbered from 0 along the rows, from the top left. Make one with `square` or `hex`.

    Grids never change, and each is made once, so a copy of a game shares its grid.
    """

    def __init__(
        self,
        places: Iterable[tuple[int, int]],
        adjacent: Sequence[Direction],
        directions: Sequence[Direction],
        recipe: tuple[Callable[..., "Grid"], tuple[object, ...]],
    ) -> None:
        self._recipe = recipe
        self.places = tuple(places)
        self.cells = range(len(self.places))
        self._cell_at = {place: cell for cell, place in enumerate(self.places)}
        self.rays = tuple({way: self._ray(cell, way) for way in directions} for cell in self.cells)
        self.neighbours = tuple(
            tuple(rays[way][0] for way in adjacent if rays[way]) for rays in self.rays
        )

    @staticmethod
    @cache
    def square(columns: int, rows: int, /) -> "Grid":
        """Neighbours share a side. Rays and lines run along the diagonals too."""
        places = [(column, row) for row in range(rows) for column in range(columns)]
        return Grid(places, _ORTHOGONAL, _ORTHOGONAL + _DIAGONAL, (Grid.square, (columns, rows)))

    @staticmethod
    @cache
    def hex(shape: Literal["rhombus", "triangle", "hexagon"], side: int, /) -> "Grid":
        """Hexagons in rows, in which a column runs down and to the right."""
        width = 2 * side - 1 if shape == "hexagon" else side
        sums = {
            "rhombus": range(2 * side),
            "triangle": range(side),
            "hexagon": range(side - 1, 3 * side - 2),
        }[shape]
        places = [(x, y) for y in range(width) for x in range(width) if x + y in sums]
        return Grid(places, _HEXAGONAL, _HEXAGONAL, (Grid.hex, (shape, side)))

    def at(self, column: int, row: int) -> int | None:
        """The cell in that place, if there is one."""
        return self._cell_at.get((column, row))

    def group(self, board: Sequence[object], cell: int) -> tuple[list[int], set[int]]:
        """The connected cells that hold the same as this one, and the cells that touch them."""
        content, neighbours = board[cell], self.neighbours
        members, seen, border = [cell], {cell}, set()
        for member in members:
            for other in neighbours[member]:
                if board[other] != content:
                    border.add(other)
                elif other not in seen:
                    seen.add(other)
                    members.append(other)
        return members, border

    def lines(self, board: Sequence[object], cell: int, length: int) -> list[list[int]]:
        """Each unbroken line of what this cell holds that runs through it and is long enough."""
        content, rays, found = board[cell], self.rays[cell], []
        for across, down in rays:
            if (down, across) < (0, 0):
                continue
            line = [cell]
            for ray in rays[across, down], rays[-across, -down]:
                for other in ray:
                    if board[other] != content:
                        break
                    line.append(other)
            if len(line) >= length:
                found.append(sorted(line))
        return found

    def _ray(self, cell: int, way: Direction) -> tuple[int, ...]:
        column, row = self.places[cell]
        ray = []
        while (other := self.at(column := column + way[0], row := row + way[1])) is not None:
            ray.append(other)
        return tuple(ray)

    def __reduce__(self) -> tuple[Callable[..., "Grid"], tuple[object, ...]]:
        return self._recipe
