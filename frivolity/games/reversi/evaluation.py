"""Who stands better at Reversi. Until near the end, that has little to do with who has more."""

from frivolity.games.reversi.board import GRID, placements

CORNERS = (0, 7, 56, 63)
CORNER, SAFE_ON_EDGE, BESIDE_CORNER, DIAGONAL_TO_CORNER = 20, 4, -4, -12
MOVE, EXPOSED = 2, -1
COUNTING_FROM = 12
"""With fewer empty cells than this, discs begin to count."""

_AROUND = [[ray[0] for ray in rays.values() if ray] for rays in GRID.rays]


def black_lead(board: str) -> float:
    empty = [cell for cell in GRID.cells if board[cell] == "."]
    exposed = [board[cell] for cell in {each for cell in empty for each in _AROUND[cell]}]
    for_a_disc = max(COUNTING_FROM - len(empty), 0) / 4

    def worth(disc: str) -> float:
        return (
            MOVE * len(placements(board, disc))
            + EXPOSED * exposed.count(disc)
            + for_a_disc * board.count(disc)
            + sum(_near_corner(board, corner, disc) for corner in CORNERS)
        )

    return worth("b") - worth("w")


def _near_corner(board: str, corner: int, disc: str) -> int:
    """A corner can never be turned, nor a row from it. A disc by an empty corner risks it."""
    total = CORNER if board[corner] == disc else 0
    for (across, down), ray in GRID.rays[corner].items():
        if not ray or board[ray[0]] != disc:
            continue
        if board[corner] == ".":
            total += DIAGONAL_TO_CORNER if across and down else BESIDE_CORNER
        elif board[corner] == disc and not (across and down):
            total += SAFE_ON_EDGE * next(
                (n for n, cell in enumerate(ray) if board[cell] != disc), 4
            )
    return total
