import re

from frivolity.games.openspiel.plain import boards
from frivolity.protocol.values import Value


class Mancala(boards.Mancala):
    seats = ("south", "north")

    def show(self, viewer: str | None) -> dict[str, Value]:
        """`pits` has the seeds in each, by the number that a move names. Stores are 7, then 0."""
        rows = self.observation(viewer).splitlines()[:3]
        far, stores, near = (re.findall(r"\d+", row) for row in rows)
        return {"pits": [int(seeds) for seeds in (stores[0], *near, stores[1], *far[::-1])]}
