"""Views for the games that are drawn on a grid."""

import re
from collections.abc import Mapping
from typing import ClassVar

from frivolity.game import Grid
from frivolity.games.openspiel.adapter import OpenSpielGame
from frivolity.protocol.values import Value


class GridGame(OpenSpielGame):
    """Its view has `cells`: what each holds, along the rows from the top left."""

    row: ClassVar[str] = r"^ *\d+(.+)"
    """A pattern for the cells of one row in OpenSpiel's picture of the board."""
    contents: ClassVar[Mapping[str, str]]
    """What each character there stands for. A dot is an empty cell, and any other is no cell."""

    def rows_of_cells(self) -> list[list[str]]:
        known = {".": "", **self.contents}
        rows = re.findall(self.row, self.observation(None), re.MULTILINE)
        return [[known[each] for each in row if each in known] for row in rows]

    def cells(self) -> list[str]:
        return [cell for row in self.rows_of_cells() for cell in row]

    def show(self, viewer: str | None) -> dict[str, Value]:
        return {"cells": self.cells()}


class ConnectionGame(GridGame):
    """Its view also has `chain`: the cells of the group that has won."""

    @property
    def grid(self) -> Grid:
        raise NotImplementedError

    def place(self, column: int, row: int) -> int | None:
        """The cell that has these coordinates in OpenSpiel."""
        return self.grid.at(column, row)

    def show(self, viewer: str | None) -> dict[str, Value]:
        cells, chain = self.cells(), list[int]()
        if any(self.position.returns):
            name = self.steps[-1].text
            last = self.place(ord(name[0]) - ord("a"), int(name[1:]) - 1)
            assert last is not None
            chain, _ = self.grid.group(cells, last)
        return {"cells": cells, "chain": sorted(chain)}
