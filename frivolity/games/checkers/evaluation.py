"""Who stands better at Checkers, in hundredths of a man."""

from frivolity.games.checkers.board import GRID, SQUARES, after, is_capture, paths

MAN, KING, WON = 100, 140, 5000
FOR_A_ROW = (10, 0, 1, 3, 5, 9, 14, 0)
"""A man's, counted from its own side, where it keeps the other's men from being crowned."""
FOR_A_COLUMN = (0, 2, 4, 5, 5, 4, 2, 0)


def black_lead(board: str, man: str) -> float:
    """With these men to move, once both sides have made the captures that they must."""
    options = paths(board, man)
    if not options:
        return -WON if man == "b" else WON
    if not is_capture(options[0]):
        return _at_rest(board)
    best, other = (max, "w") if man == "b" else (min, "b")
    return best(black_lead(after(board, path), other) for path in options)


def _at_rest(board: str) -> float:
    """The side that is ahead gains by exchanges, and by bringing its kings up to the enemy."""
    places: dict[str, list[tuple[int, int]]] = {piece: [] for piece in "bBwW."}
    for cell in SQUARES:
        places[board[cell]].append(GRID.places[cell])
    black, black_kings, white, white_kings, empty = places.values()
    material = MAN * (len(black) - len(white)) + KING * (len(black_kings) - len(white_kings))
    lead = material * len(empty) / 16 if len(empty) > 16 else material
    lead += sum(FOR_A_ROW[row] + FOR_A_COLUMN[column] for column, row in black)
    lead -= sum(FOR_A_ROW[7 - row] + FOR_A_COLUMN[column] for column, row in white)
    lead += sum(FOR_A_COLUMN[column] + FOR_A_COLUMN[row] for column, row in black_kings)
    lead -= sum(FOR_A_COLUMN[column] + FOR_A_COLUMN[row] for column, row in white_kings)
    if material > 0:
        lead -= _distance(black_kings, white + white_kings)
    elif material < 0:
        lead += _distance(white_kings, black + black_kings)
    return lead


def _distance(kings: list[tuple[int, int]], targets: list[tuple[int, int]]) -> int:
    return 4 * sum(
        min((max(abs(x - column), abs(y - row)) for x, y in targets), default=0)
        for column, row in kings
    )
