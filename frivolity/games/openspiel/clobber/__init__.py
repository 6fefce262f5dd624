from frivolity.games.openspiel.grids import GridGame
from frivolity.games.openspiel.plain import boards


class Clobber(boards.Clobber, GridGame):
    seats = ("white", "black")
    contents = {"o": "white", "x": "black"}
