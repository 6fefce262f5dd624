from collections.abc import Iterator

from frivolity.game import Call, Game, Move, Refusal, hook, move, no_secrets
from frivolity.games.tictactoe.bots import PerlRandom, Random

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@no_secrets
class TicTacToe(Game):
    """Take turns to mark a cell; three in a line wins."""

    name = "Tic-tac-toe"
    uri = "http://volity.org/games/tictactoe"
    game_kind = "board"
    usual_minutes = 1
    version = "2.1"
    seats = ("x", "o")
    bots = (Random, PerlRandom)
    sentences = {"invalid_location": "There is no such cell.", "already_marked": "That is taken."}

    def start(self) -> None:
        self.board: dict[int, str] = {}
        self.turn = "x"
        self.line: tuple[int, ...] = ()
        self.tell("must_mark", self.turn)

    @hook
    def waiting_for(self) -> str:
        return self.turn

    @move
    def mark(self, seat: str, cell: int) -> None:
        if cell not in range(9):
            raise Refusal("invalid_location")
        if cell in self.board:
            raise Refusal("already_marked")
        self.board[cell] = seat
        self.turn = "o" if seat == "x" else "x"
        self.tell("mark", seat, cell)
        mine = {each for each, owner in self.board.items() if owner == seat}
        self.line = next(filter(mine.issuperset, LINES), ())
        if self.line:
            self.tell("win", seat, *self.line)
            self.finish(seat, self.turn)
        elif len(self.board) == 9:
            self.tell("tie")
            self.finish(self.seats)
        else:
            self.tell("must_mark", self.turn)

    def legal_moves(self, seat: str) -> list[Move]:
        return [Move("mark", n) for n in range(9) if seat == self.turn and n not in self.board]

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        cells = [self.board.get(cell, "") for cell in range(9)]
        return {"cells": cells, "turn": self.turn, "last": [*self.board][-1:], "line": self.line}

    def describe(self, viewer: str | None) -> Iterator[Call]:
        yield from (Call("mark", seat, cell) for cell, seat in sorted(self.board.items()))
        yield Call("must_mark", self.turn)
