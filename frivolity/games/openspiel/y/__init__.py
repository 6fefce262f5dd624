from frivolity.game import Grid
from frivolity.games.openspiel.grids import ConnectionGame
from frivolity.games.openspiel.plain import boards


class Y(boards.Y, ConnectionGame):
    contents = {"O": "white", "@": "black"}

    @property
    def grid(self) -> Grid:
        return Grid.hex("triangle", self.board_size)
