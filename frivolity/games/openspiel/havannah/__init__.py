from frivolity.game import Grid
from frivolity.games.openspiel.grids import ConnectionGame
from frivolity.games.openspiel.plain import boards


class Havannah(boards.Havannah, ConnectionGame):
    contents = {"O": "white", "@": "black"}

    @property
    def grid(self) -> Grid:
        return Grid.hex("hexagon", self.board_size)

    def rows_of_cells(self) -> list[list[str]]:
        """OpenSpiel's columns lean the other way, so its first row goes at the bottom."""
        return super().rows_of_cells()[::-1]

    def place(self, column: int, row: int) -> int | None:
        return self.grid.at(column, 2 * self.board_size - 2 - row)
