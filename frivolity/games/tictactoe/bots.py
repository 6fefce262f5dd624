"""These follow the calls, not the list of moves, so they can play at any Volity parlor."""

from collections.abc import Sequence

from frivolity.game import Bot, Move


class Random(Bot):
    name = "Random"
    uri = "http://volity.org/games/tictactoe/randombot"

    def start(self) -> None:
        self.free = list(range(9))
        self.turn = ""

    def on_mark(self, seat: str, cell: int) -> None:
        self.free.remove(cell)
        self.turn = ""

    def on_must_mark(self, seat: str) -> None:
        self.turn = seat

    def choose(self, moves: Sequence[Move]) -> Move | None:
        return Move("mark", self.random.choice(self.free)) if self.turn == self.seat else None


class PerlRandom(Random):
    """The same bot, under the URI that clients of the Perl parlor ask for."""

    name = "Random II"
    uri = "http://volity.org/games/tictactoe/bot/random"
