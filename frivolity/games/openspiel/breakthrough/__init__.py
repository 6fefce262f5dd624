from frivolity.games.openspiel.grids import GridGame
from frivolity.games.openspiel.plain import boards


class Breakthrough(boards.Breakthrough, GridGame):
    row, contents = r"^[\d:](.+)", {"b": "black", "w": "white"}

    def name_move(self, player: int, action: int, text: str) -> str:
        """OpenSpiel calls the tenth row by the character after 9."""
        return text.replace(":", "10")
