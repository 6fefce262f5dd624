from collections.abc import Iterator

from frivolity.game import Move, Refusal, end_turn, hook, move, no_secrets
from frivolity.games.reversi import board
from frivolity.games.reversi.evaluation import black_lead
from frivolity.games.two_players import OPPONENT, TwoPlayerGame, prospects

PASS = "--"


@no_secrets
class Reversi(TwoPlayerGame):
    """Trap discs to turn them to your colour, and end with the most."""

    name = "Reversi"
    uri = "urn:frivolity:games:reversi"
    usual_minutes = 15
    sentences = {
        **TwoPlayerGame.sentences,
        "turns_nothing": "A disc must go on an empty square, and turn at least one other.",
        "no_moves": "Neither side can move.",
    }

    def start(self) -> None:
        self.board = board.START
        self.turn = "black"
        self.last: list[int] = []
        """The latest disc, and then those that it turned."""
        self.moves = ""
        self.ending = {}

    @hook
    def waiting_for(self) -> str:
        return self.turn

    def legal_moves(self, seat: str) -> Iterator[Move]:
        if seat == self.turn:
            yield from (Move("place", cell) for cell in board.placements(self.board, seat[0]))
        yield Move("resign", optional=True)

    @move
    def place(self, seat: str, cell: int) -> None:
        is_empty = cell in board.GRID.cells and self.board[cell] == "."
        if not (is_empty and (turned := board.turned(self.board, cell, seat[0]))):
            raise Refusal("turns_nothing")
        self.last = [cell, *turned]
        self.board = board.with_discs(self.board, self.last, seat[0])
        self.moves = f"{self.moves} {board.name_of(cell)}".lstrip()
        if board.can_place(self.board, OPPONENT[seat][0]):
            self.turn = OPPONENT[seat]
        elif board.can_place(self.board, seat[0]):
            self.moves += f" {PASS}"
            end_turn(self)
        else:
            black, white = self.discs().values()
            self.end("black" if black > white else "white" if white > black else "", "no_moves")

    def discs(self) -> dict[str, int]:
        return {seat: self.board.count(seat[0]) for seat in self.seats}

    def end(self, winner: str, reason: str) -> None:
        transcript = self.moves.replace(PASS, "").replace(" ", "")
        self.conclude(winner, reason, transcript, self.discs() if reason == "no_moves" else None)

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        return {
            "board": self.board,
            "turn": self.turn,
            "last": self.last,
            "moves": self.moves,
            "discs": self.discs(),
            **self.ending,
        }

    @hook
    def search_evaluation(self) -> dict[str, float]:
        return prospects(black_lead(self.board), scale=30)
