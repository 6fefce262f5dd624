"""Reading a board out of an observation, so that the generic view can draw it and take presses."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import ClassVar, Literal, NamedTuple

from frivolity.games.openspiel.adapter import OpenSpielGame
from frivolity.protocol.values import Value

FEN = "FEN"
"""Stands for the rows of a chessboard in that notation."""
CHESSMEN = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
STONES = {"X": "black", "O": "white", "x": "black", "o": "white", "@": "black"}


class Layout(NamedTuple):
    row: str
    """A pattern whose group is one row of cells, a character for each."""
    naming: Literal["a1 at the bottom", "a1 at the top", "0,0", "1,1"]
    """How a move's text names a cell. Of two numbers, the row comes first."""
    look: Literal["plain", "checks", "lines", "hex"] = "plain"
    pieces: Mapping[str, str] = {}
    """What to draw in place of a character."""
    empty: str = "."
    files: str = ascii_lowercase
    far_seat: str = ""
    """It sees the board from the other side."""
    notes: str = "$^"
    """A pattern for the rest of the observation that is worth showing."""

    def rows(self, text: str) -> list[str]:
        if self.row != FEN:
            return [row.replace(" ", "") for row in re.findall(self.row, text, re.MULTILINE)]
        squares = re.sub(r"(\d)|[/~]", lambda run: "." * int(run[1] or 0), text)
        return re.findall(".{8}", squares[:64])

    def labels(self, rows: int, columns: int) -> tuple[list[str], list[str]]:
        """Of the columns from the left, and of the rows from the top."""
        if not self.naming.startswith("a"):
            first = int(self.naming[0])
            return [str(first + n) for n in range(columns)], [str(first + n) for n in range(rows)]
        ranks = [str(1 + n) for n in range(rows)]
        return list(self.files[:columns]), ranks if self.naming.endswith("top") else ranks[::-1]


CHESSBOARD = Layout(FEN, "a1 at the bottom", "checks", CHESSMEN, far_seat="black")
GO_FILES = ascii_lowercase.replace("i", "")
GO_BOARD = Layout(r"^ *\d+ ([+XO]+)$", "a1 at the bottom", "lines", STONES, "+", GO_FILES)
MARKS = Layout("^([xo.]+)$", "0,0", pieces={"x": "X", "o": "O"})


class OnGrid(OpenSpielGame):
    layout: ClassVar[Layout]

    def diagram(self, text: str) -> tuple[str, str]:
        """The part of the text that has the board, and what to show beside it."""
        return text, "\n".join(re.findall(self.layout.notes, text, re.MULTILINE))

    def show(self, viewer: str | None) -> dict[str, Value]:
        layout, text = self.layout, super().show(viewer)["text"]
        board, notes = self.diagram(text)
        if not (rows := layout.rows(board)):
            return {"text": text}
        files, ranks = layout.labels(len(rows), len(rows[0]))
        cells = ["" if x in layout.empty else layout.pieces.get(x, x) for x in "".join(rows)]
        grid = {"cells": cells, "files": files, "ranks": ranks, "look": layout.look}
        return {"text": notes, "grid": grid | {"flipped": viewer == layout.far_seat}}


class OnPoints(OpenSpielGame):
    """Its moves name the points of a diagram by number, counting from 0 as one reads."""

    point: ClassVar[str]
    """A pattern for the character that is a point."""

    def show(self, viewer: str | None) -> dict[str, Value]:
        return super().show(viewer) | {"point": self.point}
