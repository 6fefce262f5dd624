from frivolity.games.openspiel.grids import GridGame
from frivolity.games.openspiel.plain import boards


class LinesOfAction(boards.LinesOfAction, GridGame):
    seats = ("black", "white")
    contents = {"x": "black", "o": "white"}
