"""Rulesets that misbehave."""

from frivolity.game import Bot, move
from frivolity.games.tictactoe import TicTacToe


class Philosopher(Bot):
    name = "Philosopher"

    def choose(self, moves):
        while True:
            pass


class Troubled(TicTacToe):
    bots = (Philosopher,)

    @move
    def spin(self, seat: str):
        self.board[0] = seat
        while True:
            pass

    @move
    def shout(self, seat: str):
        self.tell("shout", "\x07")
