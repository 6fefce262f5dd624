from frivolity.games.openspiel.grids import GridGame
from frivolity.games.openspiel.plain import boards


class Gomoku(boards.Gomoku, GridGame):
    row, contents = "^[.bw]+$", {"b": "black", "w": "white"}
