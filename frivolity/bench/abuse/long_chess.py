"""A chess game of any length up to about 2,500 plies."""

from functools import cache
from random import Random

import chess


@cache
def long_game(plies: int) -> list[str]:
    """Quiet moves to new positions, and a pawn's step before the fifty-move rule applies."""
    board, random, seen = chess.Board(), Random(1), set()
    for _ in range(plies):
        moves = [each for each in board.legal_moves if not board.is_capture(each)]
        random.shuffle(moves)
        moves.sort(key=lambda each: board.is_zeroing(each) != (board.halfmove_clock > 80))
        for each in moves:
            board.push(each)
            if board.epd() not in seen and not board.is_check():
                break
            board.pop()
        seen.add(board.epd())
    return [each.uci() for each in board.move_stack]
