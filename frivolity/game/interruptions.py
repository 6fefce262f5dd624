"""A random bot for games of challenges and interruptions."""

from collections.abc import Sequence

from frivolity.game.bot import RandomBot
from frivolity.game.game import Bot, Move


def random_bot(**chances: float) -> type[Bot]:
    """`random_bot(challenge=0.3)` takes three in ten of its chances to make that optional move.

    The moves must be named, since a bot cannot tell a challenge from a resignation.
    """

    class Interrupter(RandomBot):
        def choose(self, moves: Sequence[Move]) -> Move | None:
            untried = [move for move in self.optional_moves if move not in self.refused]
            return self.interrupt(untried) or super().choose(moves)

        def interrupt(self, moves: Sequence[Move]) -> Move | None:
            wanted = {name for name, chance in chances.items() if self.random.random() < chance}
            return super().choose([move for move in moves if move.name in wanted])

    return Interrupter
