from frivolity.games.openspiel.grids import GridGame
from frivolity.games.openspiel.plain import boards


class Xiangqi(boards.Xiangqi, GridGame):
    row, contents = "^.+", {letter: letter for letter in "GAEHRCSgaehrcs"}
