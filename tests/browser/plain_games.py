"""Games with no view of their own."""

from typing import Literal

from frivolity.game import Game, Move, Option, Refusal, hook, move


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


class Clues(Game):
    """It has a timer, a move with free text, and a view of every shape."""

    name = "Clues"
    uri = "urn:test:clues"
    seats = ("giver", "guesser", "third")

    seconds = Option(60, "Seconds to think", choices=range(30, 121))

    def required_seats(self):
        return ["giver", "guesser"]

    def start(self):
        self.luck = self.random.randrange(10**6)
        self.board = [["", "guesser", ""], ["", "", "#"]]
        self.hand = ["owl", "elm", "fog"]
        self.set_timer("thinking", self.seconds)

    def timer_expired(self, name):
        self.finish(self.players)

    @move
    def clue(self, seat: str, word: str, count: int, bet: int = 5, aloud: bool = False) -> None:
        self.tell("clued", word, count, bet, aloud)

    @move
    def place(self, seat: str, column: int, row: int) -> None:
        self.board[row][column] = seat

    @move
    def discard(self, seat: str, card: str) -> None:
        self.hand.remove(card)

    def legal_moves(self, seat):
        yield Move("clue", "animal", 2, example=True)
        yield from (Move("discard", card) for card in self.hand)
        for row, cells in enumerate(self.board):
            yield from (Move("place", column, row) for column in range(3) if not cells[column])

    @hook
    def waiting_for(self):
        return "giver"

    @hook
    def view(self, viewer):
        return {
            "luck": self.luck,
            "last_round": False,
            "board": self.board,
            "hand": self.hand if viewer == "giver" else [],
            "teams": {seat: {"score": 3, "words": ["<b>", "ivy"]} for seat in self.players},
        }
