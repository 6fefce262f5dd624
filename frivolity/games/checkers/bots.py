from collections.abc import Sequence

from frivolity.game import Move, SearchBot
from frivolity.games.checkers.evaluation import MAN, black_lead


class Player(SearchBot):
    """Takes a draw on offer when it is more than a man down."""

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if moves and (accept := Move("accept_draw")) in self.optional_moves:
            lead = black_lead(self.view["board"], self.seat[0])
            if (lead if self.seat == "black" else -lead) < -1.5 * MAN:
                return accept
        return super().choose(moves)


class Medium(Player):
    name, playouts = "Medium", 150


class Easy(Player):
    name, playouts = "Easy", 5


class Hard(Player):
    name, playouts = "Hard", 100_000
