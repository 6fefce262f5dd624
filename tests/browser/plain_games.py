"""Games with no view of their own."""

from typing import Literal

from frivolity.game import Game, Move, Refusal, move


class Lottery(Game):
    """Pick the one right number of hundreds."""

    name = "Lottery"
    uri = "urn:test:lottery"
    seats = ("player", "rival")

    def start(self):
        self.tell("welcome", "<img src=x onerror=alert(1)>")

    @move
    def pick(self, seat: str, number: int) -> None:
        self.tell("picked", seat, number)
        if number == 437:
            self.finish(seat)

    def legal_moves(self, seat):
        return [Move("pick", number) for number in range(600) if seat == "player"]


class Riddle(Game):
    """It does not list its moves."""

    name = "Riddle"
    uri = "urn:test:riddle"
    seats = ("solver",)
    sentences = {"wrong": "{0} is not it."}

    def start(self):
        self.tell("riddle", "What has keys but no locks?")

    @move
    def answer(
        self, seat: str, word: str, mood: Literal["shy", "sure"], keys: list[int], bet: int = 0
    ) -> None:
        if word != "piano":
            raise Refusal("wrong", word)
        self.tell("solved", mood, sum(keys), bet)
        self.finish(seat)


class Knockout(Game):
    """Anyone can put another out."""

    name = "Knockout"
    uri = "urn:test:knockout"
    seats = ("a", "b")

    def start(self):
        self.tell("begun")

    @move
    def strike(self, seat: str, other: str) -> None:
        self.eliminate(other)
