from frivolity.games.openspiel.grids import GridGame
from frivolity.games.openspiel.plain import boards


class Amazons(boards.Amazons, GridGame):
    seats = ("white", "black")
    row, contents = "^.+", {"X": "white", "O": "black", "#": "arrow"}

    def cells(self) -> list[str]:
        """OpenSpiel leaves out an amazon that has been chosen and has yet to move."""
        cells = super().cells()
        if len(self.steps) % 3 == 1:
            chosen = self.steps[-1]
            cells[chosen.action] = self.players[chosen.player]
        return cells
