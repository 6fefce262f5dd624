"""How discs are turned. A board is a string of `b`, `w` and `.`, with one for each cell."""

from frivolity.game import Grid

GRID = Grid.square(8, 8)
START = "." * 27 + "wb" + "." * 6 + "bw" + "." * 27
OTHER = {"b": "w", "w": "b"}

_RAYS = [[ray for ray in rays.values() if len(ray) > 1] for rays in GRID.rays]


def name_of(cell: int) -> str:
    """From `a1` at the top left."""
    column, row = GRID.places[cell]
    return f"{'abcdefgh'[column]}{row + 1}"


def turned(board: str, cell: int, disc: str) -> list[int]:
    """The discs that one placed on this empty cell would turn."""
    other, found = OTHER[disc], list[int]()
    for ray in _RAYS[cell]:
        if board[ray[0]] == other:
            for distance, end in enumerate(ray):
                if board[end] != other:
                    if board[end] == disc:
                        found += ray[:distance]
                    break
    return found


def placements(board: str, disc: str) -> list[int]:
    return [cell for cell in GRID.cells if board[cell] == "." and turned(board, cell, disc)]


def can_place(board: str, disc: str) -> bool:
    return any(board[cell] == "." and turned(board, cell, disc) for cell in GRID.cells)


def with_discs(board: str, cells: list[int], disc: str) -> str:
    changed = list(board)
    for cell in cells:
        changed[cell] = disc
    return "".join(changed)
