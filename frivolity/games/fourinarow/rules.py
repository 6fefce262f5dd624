from frivolity.game import Game, Move, Refusal, hook, move, no_secrets

COLUMNS, ROWS = 7, 6
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
OPPONENT = {"red": "yellow", "yellow": "red"}

Cell = tuple[int, int]
"""A column from the left and a row from the bottom, both from 0."""


@no_secrets
class FourInARow(Game):
    """Drop discs into a grid, and be the first to line up four."""

    name = "Four in a Row"
    uri = "urn:frivolity:games:fourinarow"
    game_kind = "board"
    usual_minutes = 5
    seats = ("red", "yellow")
    sentences = {
        "no_such_column": "There is no such column.",
        "column_full": "That column is full.",
    }

    def start(self) -> None:
        self.columns: list[list[str]] = [[] for _ in range(COLUMNS)]
        self.turn = "red"
        self.last: Cell | tuple[()] = ()
        self.line: list[Cell] = []

    @hook
    def waiting_for(self) -> str:
        return self.turn

    def legal_moves(self, seat: str) -> list[Move]:
        return [Move("drop", n) for n, discs in enumerate(self.columns) if len(discs) < ROWS]

    @move
    def drop(self, seat: str, column: int) -> None:
        if column not in range(COLUMNS):
            raise Refusal("no_such_column")
        discs = self.columns[column]
        if len(discs) == ROWS:
            raise Refusal("column_full")
        self.last = (column, len(discs))
        discs.append(seat)
        self.turn = OPPONENT[seat]
        self.line = self.lines_through(self.last, seat)
        if self.line:
            self.finish(seat, self.turn)
        elif all(len(each) == ROWS for each in self.columns):
            self.finish(self.seats)

    def lines_through(self, cell: Cell, seat: str) -> list[Cell]:
        """The cells of every line of four or more that the seat has through this one."""
        found: set[Cell] = set()
        for across, up in DIRECTIONS:
            others = self.run(cell, across, up, seat) + self.run(cell, -across, -up, seat)
            if len(others) >= 3:
                found.update(others, [cell])
        return sorted(found)

    def run(self, cell: Cell, across: int, up: int, seat: str) -> list[Cell]:
        """The seat's discs that follow a cell in one direction, without a gap."""
        column, row = cell[0] + across, cell[1] + up
        discs = self.columns[column] if 0 <= column < COLUMNS else []
        if not (0 <= row < len(discs) and discs[row] == seat):
            return []
        return [(column, row), *self.run((column, row), across, up, seat)]

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        return {"columns": self.columns, "turn": self.turn, "last": self.last, "line": self.line}
