from frivolity.game import Grid
from frivolity.games.openspiel.grids import ConnectionGame
from frivolity.games.openspiel.plain import boards


class Hex(boards.Hex, ConnectionGame):
    row, contents = "^.+", {"x": "black", "o": "white"}

    @property
    def grid(self) -> Grid:
        return Grid.hex("rhombus", self.board_size)
