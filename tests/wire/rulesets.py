"""Rulesets that misbehave, or have unusual bots."""

from frivolity.game import Bot, Move, hook, move
from frivolity.games.tictactoe import TicTacToe
from tests.game.rulesets import Sealed


class Philosopher(Bot):
    name = "Philosopher"

    def choose(self, moves):
        while True:
            pass


class Troubled(TicTacToe):
    bots = (Philosopher,)

    @move
    def spin(self, seat: str):
        self.cells[0] = seat
        while True:
            pass

    @move
    def shout(self, seat: str):
        self.tell("shout", "\x07")


class Raiser(Bot):
    """Bids 1, and raises its bid out of turn until it is 3."""

    name = "Raiser"

    def choose(self, moves):
        return moves[0]

    @hook
    def interrupt(self, moves):
        bid = self.view["bids"][self.seat]
        return Move("bid", bid + 1) if bid < 3 else None


class Auction(Sealed):
    seats = ("a", "b")
    bots = (Raiser,)

    @move(out_of_turn=True)
    def bid(self, seat: str, amount: int):
        super().bid(seat, amount)
        if amount == 3:
            self.tell("at_the_limit")
