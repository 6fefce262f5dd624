"""Alpha-beta search, deepened until its nodes or its time are spent. Scores are in centipawns."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import chess

MATE = 100_000
MAX_DEPTH = 8
WORTH = {
    None: 0,
    chess.PAWN: 100,
    chess.KNIGHT: 320,
    chess.BISHOP: 330,
    chess.ROOK: 500,
    chess.QUEEN: 900,
    chess.KING: 0,
}
FROM_CENTRE = [
    min(chess.square_manhattan_distance(square, c) for c in chess.SquareSet(chess.BB_CENTER))
    for square in chess.SQUARES
]
MIDDLE = 0x00003C3C3C3C0000
"""The sixteen squares from c3 to f6."""
PAWN_BONUS = (0, 0, 2, 6, 14, 35, 70)
"""By rank, counted from a pawn's own side."""
ENDGAME = 1300
"""With no more than this in pieces against it, a king may come out."""


class OutOfNodes(Exception):
    pass


class Search:
    def __init__(self, board: chess.Board, nodes: int, is_out_of_time: Callable[[], bool]) -> None:
        self.board = board.copy(stack=board.halfmove_clock)
        self.nodes = nodes
        self.is_out_of_time = is_out_of_time
        self.killers: dict[int, chess.Move] = {}
        """For each ply, the last move that refuted a line there."""

    def best_of(self, candidates: Sequence[chess.Move]) -> tuple[chess.Move, int]:
        """The earlier of equal moves wins. A search can be asked only once."""
        moves = self.ordered(candidates, ply=0)
        if mate := next(filter(self.mates, moves), None):
            return mate, MATE
        best, score = moves[0], evaluate(self.board)
        with suppress(OutOfNodes):
            for depth in range(MAX_DEPTH):
                # The best so far goes first, so that an unfinished round can only improve on it.
                moves.sort(key=best.__ne__)
                alpha = -MATE
                for move in moves:
                    if depth and self.is_out_of_time():
                        return best, score
                    if (value := self.after(move, depth, 1, alpha, MATE)) > alpha:
                        best, score, alpha = move, value, value
                if abs(score) > MATE // 2:
                    break
        return best, score

    def mates(self, move: chess.Move) -> bool:
        self.board.push(move)
        mate = self.board.is_checkmate()
        self.board.pop()
        return mate

    def after(self, move: chess.Move, depth: int, ply: int, alpha: int, beta: int) -> int:
        """What a move is worth to the side that makes it."""
        self.nodes -= 1
        if self.nodes < 0:
            raise OutOfNodes
        self.board.push(move)
        value = -self.score(depth, ply, -beta, -alpha)
        self.board.pop()
        return value

    def score(self, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Past its depth, the search follows only captures and escapes from check."""
        board = self.board
        if not any(board.legal_moves):
            return ply - MATE if board.is_check() else 0
        if self.is_drawish():
            return 0
        if depth > 0 or board.is_check():
            moves = board.generate_legal_moves()
        else:
            alpha = max(alpha, evaluate(board))
            if alpha >= beta:
                return alpha
            moves = filter(self.may_gain, board.generate_legal_captures())
        for move in self.ordered(moves, ply):
            alpha = max(alpha, self.after(move, depth - 1, ply + 1, alpha, beta))
            if alpha >= beta:
                self.killers[ply] = move
                break
        return alpha

    def is_drawish(self) -> bool:
        """One repetition counts as a draw, so that the side ahead has to make progress."""
        board = self.board
        if board.halfmove_clock < 4:
            return board.is_insufficient_material()
        return board.halfmove_clock >= 100 or board.is_repetition(2)

    def may_gain(self, capture: chess.Move) -> bool:
        defended = self.board.is_attacked_by(not self.board.turn, capture.to_square)
        return not defended or self.worth(capture.to_square) + 50 > self.worth(capture.from_square)

    def ordered(self, moves: Iterable[chess.Move], ply: int) -> list[chess.Move]:
        def promise(move: chess.Move) -> int:
            if gain := self.worth(move.to_square) + WORTH[move.promotion]:
                return 10 * gain - self.worth(move.from_square)
            return move == killer

        killer = self.killers.get(ply)
        return sorted(moves, key=promise, reverse=True)

    def worth(self, square: chess.Square) -> int:
        return WORTH[self.board.piece_type_at(square)]


def evaluate(board: chess.Board) -> int:
    """How the position looks, without moving, to the side whose turn it is."""
    us, them = board.turn, not board.turn
    ours, theirs = force(board, us), force(board, them)
    return (
        ours
        - theirs
        + placement(board, us)
        - placement(board, them)
        + king_play(board, us, ours, theirs)
        - king_play(board, them, theirs, ours)
    )


def force(board: chess.Board, side: chess.Color) -> int:
    """The worth of a side's pieces, pawns aside."""
    kinds = range(chess.KNIGHT, chess.KING)
    return sum(WORTH[kind] * board.pieces_mask(kind, side).bit_count() for kind in kinds)


def placement(board: chess.Board, side: chess.Color) -> int:
    """Pawns, the more as they advance; a hold on the centre; knights and bishops brought out."""
    pawns = board.pieces_mask(chess.PAWN, side)
    minors = board.occupied_co[side] & (board.knights | board.bishops)
    ranks = map(chess.square_rank, chess.scan_forward(pawns))
    return (
        sum(WORTH[chess.PAWN] + PAWN_BONUS[rank if side else 7 - rank] for rank in ranks)
        + 20 * ((pawns | minors) & chess.BB_CENTER).bit_count()
        + 12 * (minors & MIDDLE).bit_count()
        - 15 * (minors & chess.BB_BACKRANKS).bit_count()
    )


def king_play(board: chess.Board, side: chess.Color, ours: int, theirs: int) -> int:
    """A king hides until the endgame. Then the stronger one helps drive the other to a corner."""
    king, rival = board.king(side), board.king(not side)
    assert king is not None and rival is not None
    if theirs > ENDGAME:
        return 10 * FROM_CENTRE[king]
    if ours - theirs > WORTH[chess.BISHOP]:
        return 100 + 10 * FROM_CENTRE[rival] - 8 * chess.square_manhattan_distance(king, rival)
    return -8 * FROM_CENTRE[king]
