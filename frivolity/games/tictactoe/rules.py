from collections.abc import Iterator

from frivolity.game import Call, Game, Grid, Move, Refusal, hook, move, no_secrets
from frivolity.games.tictactoe.bots import PerlRandom, Random

GRID = Grid.square(3, 3)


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
        self.cells = [""] * 9
        self.last: list[int] = []
        self.turn = "x"
        self.line: list[int] = []
        self.tell("must_mark", self.turn)

    @hook
    def waiting_for(self) -> str:
        return self.turn

    @move
    def mark(self, seat: str, cell: int) -> None:
        if cell not in GRID.cells:
            raise Refusal("invalid_location")
        if self.cells[cell]:
            raise Refusal("already_marked")
        self.cells[cell], self.last = seat, [cell]
        self.turn = "o" if seat == "x" else "x"
        self.tell("mark", seat, cell)
        if lines := GRID.lines(self.cells, cell, 3):
            self.line = lines[0]
            self.tell("win", seat, *self.line)
            self.finish(seat, self.turn)
        elif all(self.cells):
            self.tell("tie")
            self.finish(self.seats)
        else:
            self.tell("must_mark", self.turn)

    def legal_moves(self, seat: str) -> list[Move]:
        return [Move("mark", n) for n in GRID.cells if seat == self.turn and not self.cells[n]]

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        return {"cells": self.cells, "turn": self.turn, "last": self.last, "line": self.line}

    def describe(self, viewer: str | None) -> Iterator[Call]:
        yield from (Call("mark", seat, cell) for cell, seat in enumerate(self.cells) if seat)
        yield Call("must_mark", self.turn)
