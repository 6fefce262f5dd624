"""Whether any series of legal moves could still end in checkmate (Laws 5.2.2 and 6.9).

"No" is always proved, and whatever is not proved within the budget is "yes". The answers are part
of the rules: a change that alters one needs a new revision.
"""

from collections.abc import Callable, Sequence
from math import comb

import chess
from chess import BB_ALL, BB_BACKRANKS, WHITE, Bitboard, Board, Color

AFTER_A_MOVE = 100
AT_A_FORFEIT = 1000
"""Budgets, in moves generated. A game has many moves, but one forfeit at most."""
_ENOUGH_MOVES = 5
"""So many for each side, in any order, come to more than either budget."""


def can_mate(board: Board, sides: Sequence[Color], budget: int) -> bool:
    """Whether one of these sides could ever mate, however badly its opponent played."""
    return least_moves(board, sides) > budget or search_for_mate(board, sides, budget)


def least_moves(board: Board, sides: Sequence[Color]) -> int:
    """A number of moves that a whole search is sure to generate, counted without making any.

    It finds moves that can be made in any order: each by another man, to another empty square
    next to it, and none that could give or uncover a check. Each choice of some of them
    leads to another position, in which the search would generate the others.
    """
    if board.is_check() or all(map(board.has_insufficient_material, sides)):
        return 0
    movable, empty = ~(board.kings | _shields(board)), ~board.occupied
    pawns, moves = {}, {}
    for each in chess.COLORS:
        own = board.occupied_co[each]
        king = chess.msb(board.kings & ~own)
        barred = BB_BACKRANKS | chess.BB_PAWN_ATTACKS[not each][king]
        pushed = _forward(board.pawns & own & movable, each) & empty & ~barred
        pawns[each] = board.pawns & own & ~_forward(pushed, not each) | pushed
        moves[each] = pushed.bit_count()
        empty &= ~pushed
        kinds = board.knights, board.bishops, board.rooks, board.queens
        for kind, pieces in enumerate(kinds, chess.KNIGHT):
            if moves[each] >= _ENOUGH_MOVES:
                break
            for square in chess.scan_forward(pieces & own & movable):
                if steps := _STEPS[kind][square] & empty & ~_LINES[kind][king]:
                    moves[each] += 1
                    empty &= ~(steps & -steps)
    # Pawns that could capture or promote after all those pushes could also do so before any.
    if _locked_paths(pawns):
        return 0
    first, second = moves[board.turn], moves[not board.turn]
    return first * comb(first + second, first)


def _shields(board: Board) -> Bitboard:
    """The squares between a king and each opposing piece that is in line with it."""
    found = 0
    for each in chess.COLORS:
        king = chess.msb(board.kings & board.occupied_co[each])
        aimed = _LINES[chess.BISHOP][king] & (board.bishops | board.queens)
        aimed |= _LINES[chess.ROOK][king] & (board.rooks | board.queens)
        for square in chess.scan_forward(aimed & board.occupied_co[not each]):
            found |= chess.between(king, square)
    return found


def search_for_mate(board: Board, sides: Sequence[Color], budget: int) -> bool:
    board = board.copy(stack=False)
    seen = set()

    def search() -> bool:
        nonlocal budget
        if (key := _key(board)) in seen:
            return False
        seen.add(key)
        moves = list(board.legal_moves)
        if not moves:
            return board.is_check() and (not board.turn) in sides
        if all(board.has_insufficient_material(side) or _walled_in(board, side) for side in sides):
            return False
        budget -= len(moves)
        return budget < 0 or any(map(search_after, moves))

    def search_after(move: chess.Move) -> bool:
        board.push(move)
        found = search()
        board.pop()
        return found

    return search()


def _key(board: Board) -> tuple[int | None, ...]:
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return *pieces, board.occupied_co[WHITE], board.turn, board.castling_rights, board.ep_square


def _walled_in(board: Board, side: Color) -> bool:
    """Whether locked pawns keep this side from ever giving another check.

    Suppose that no pawn ever captures, is captured or promotes. Then those that stand head to head
    are a wall, and each other man keeps to the squares that it could reach with only the wall in
    its way. If none of those squares allows a capture or a promotion, the supposition holds.
    """
    pawns = {each: board.pieces_mask(chess.PAWN, each) for each in chess.COLORS}
    wall = 0
    for each in chess.COLORS:
        wall |= pawns[each] & _forward(pawns[not each], not each)
    if not wall or board.has_legal_en_passant() or not (paths := _locked_paths(pawns)):
        return False

    king_area, checks = {}, {}
    for each in chess.COLORS:
        own, prey = board.occupied_co[each], paths[not each]
        guarded = _pawn_attacks(wall & ~own, not each)
        king_area[each], _ = _reach(chess.KING, board.kings & own, (wall & own) | guarded)
        if king_area[each] & prey:
            return False
        checks[each] = _pawn_attacks(paths[each] & ~wall, each)
        for kind in (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN):
            area, attacked = _reach(kind, board.pieces_mask(kind, each), wall & own)
            if area & (prey | _pawn_attacks(prey, not each)):
                return False
            checks[each] |= attacked
    return not checks[side] & king_area[not side]


def _locked_paths(pawns: dict[Color, Bitboard]) -> dict[Color, Bitboard] | None:
    """Where each side's pawns could go, if there are any and none could promote or take a pawn."""
    paths = {each: _pawn_paths(pawns[each], pawns[not each], each) for each in chess.COLORS}
    both = paths[WHITE] | paths[not WHITE]
    is_open = both & BB_BACKRANKS or _pawn_attacks(paths[WHITE], WHITE) & paths[not WHITE]
    return paths if both and not is_open else None


def _pawn_paths(pawns: Bitboard, opposing: Bitboard, side: Color) -> Bitboard:
    return _flood(pawns, lambda squares: _forward(squares, side) & ~opposing)


def _reach(kind: chess.PieceType, start: Bitboard, barred: Bitboard) -> tuple[Bitboard, Bitboard]:
    """Where such pieces could ever stand, and what they could attack from there."""

    def steps(squares: Bitboard) -> Bitboard:
        found = 0
        for square in chess.scan_forward(squares):
            found |= _STEPS[kind][square]
        return found

    area = _flood(start, lambda squares: steps(squares) & ~barred)
    return area, steps(area)


def _flood(start: Bitboard, spread: Callable[[Bitboard], Bitboard]) -> Bitboard:
    area = edge = start
    while edge := spread(edge) & ~area:
        area |= edge
    return area


def _forward(squares: Bitboard, side: Color) -> Bitboard:
    return chess.shift_up(squares) if side == WHITE else chess.shift_down(squares)


def _pawn_attacks(squares: Bitboard, side: Color) -> Bitboard:
    ahead = _forward(squares, side)
    return chess.shift_left(ahead) | chess.shift_right(ahead)


def _shortest_moves(kind: chess.PieceType) -> list[Bitboard]:
    """From each square. On a full board a piece attacks just its nearest squares."""
    board = Board.empty()
    board.set_piece_map(dict.fromkeys(chess.scan_forward(BB_ALL), chess.Piece(kind, WHITE)))
    return [board.attacks_mask(square) for square in chess.SQUARES]


def _longest_moves(kind: chess.PieceType, square: chess.Square) -> Bitboard:
    board = chess.BaseBoard.empty()
    board.set_piece_at(square, chess.Piece(kind, WHITE))
    return board.attacks_mask(square)


_STEPS = {kind: _shortest_moves(kind) for kind in chess.PIECE_TYPES}
_LINES = {kind: [_longest_moves(kind, each) for each in chess.SQUARES] for kind in _STEPS}
