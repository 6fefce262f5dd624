"""These need no list of moves, so they can play at any Volity parlor."""

from collections.abc import Sequence

from frivolity.game import Bot, Move


class Random(Bot):
    name = "Random"
    hands: Sequence[str] = ("rock", "paper", "scissors")

    def choose(self, moves: Sequence[Move]) -> Move:
        return Move("choose_hand", self.random.choice(self.hands))


class Rock(Random):
    name = "Rock"
    hands = ("rock",)


class Paper(Random):
    name = "Paper"
    hands = ("paper",)


class Scissors(Random):
    name = "Scissors"
    hands = ("scissors",)
