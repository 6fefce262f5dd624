"""How the pieces move.

A board is a string with one character for each cell: `b` or `w` for a man, a capital for a king,
and `.` for none. Black begins at the top.
"""

from collections.abc import Iterator
from itertools import pairwise

from frivolity.game import Grid

Path = tuple[int, ...]
"""A piece's cell, and then each on which it lands."""

GRID = Grid.square(8, 8)
SQUARES = [cell for cell, (column, row) in enumerate(GRID.places) if (column + row) % 2]
"""The dark cells, which notation numbers from 1."""
START = "".join(
    "bbb..www"[row] if cell in SQUARES else "." for cell, (_, row) in enumerate(GRID.places)
)
CROWNING_ROW = {"b": 7, "w": 0}

_VICTIMS = {"b": "wW", "B": "wW", "w": "bB", "W": "bB"}
_RAYS = {
    piece: [
        [ray[:2] for down in downs for across in (-1, 1) if (ray := rays[across, down])]
        for rays in GRID.rays
    ]
    for piece, downs in {"b": [1], "w": [-1], "B": [1, -1], "W": [1, -1]}.items()
}


def paths(board: str, man: str) -> list[Path]:
    """The legal moves of the side with these men. If it can capture, it must."""
    own = (man, man.upper())
    cells = [cell for cell in SQUARES if board[cell] in own]
    captures = [path for cell in cells for path in _captures(board, (cell,), ())]
    return captures or [
        (cell, ray[0]) for cell in cells for ray in _RAYS[board[cell]][cell] if board[ray[0]] == "."
    ]


def _captures(board: str, path: Path, taken: Path) -> Iterator[Path]:
    """Each way to jump on to the end. A man that reaches the far row has no jump left."""
    piece, goes_on = board[path[0]], False
    for ray in _RAYS[piece][path[-1]]:
        if board[ray[0]] in _VICTIMS[piece] and len(ray) == 2 and ray[0] not in taken:
            over, onto = ray
            if board[onto] == "." or onto == path[0]:
                goes_on = True
                yield from _captures(board, (*path, onto), (*taken, over))
    if taken and not goes_on:
        yield path


def is_capture(path: Path) -> bool:
    return abs(path[0] - path[1]) > 9


def after(board: str, path: Path) -> str:
    changed, piece = list(board), board[path[0]]
    changed[path[0]] = "."
    if is_capture(path):
        for start, end in pairwise(path):
            changed[(start + end) // 2] = "."
    changed[path[-1]] = piece.upper() if path[-1] // 8 == CROWNING_ROW.get(piece) else piece
    return "".join(changed)


def notation(path: Path) -> str:
    """Such as `11-15`, or `9x18x27` with every square of a capture."""
    return ("x" if is_capture(path) else "-").join(str(cell // 2 + 1) for cell in path)
