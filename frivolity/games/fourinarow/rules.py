from frivolity.game import Game, Grid, Move, Refusal, hook, move, no_secrets

COLUMNS, ROWS = 7, 6
GRID = Grid.square(ROWS, COLUMNS)
"""The board on its side, so that cells count up each column in turn."""
OPPONENT = {"red": "yellow", "yellow": "red"}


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
        self.last: tuple[int, ...] = ()
        self.line: list[tuple[int, int]] = []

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
        board = [disc for each in self.columns for disc in each + [""] * (ROWS - len(each))]
        lines = GRID.lines(board, column * ROWS + len(discs) - 1, 4)
        self.line = sorted({divmod(cell, ROWS) for line in lines for cell in line})
        if self.line:
            self.finish(seat, self.turn)
        elif all(board):
            self.finish(self.seats)

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        return {"columns": self.columns, "turn": self.turn, "last": self.last, "line": self.line}
