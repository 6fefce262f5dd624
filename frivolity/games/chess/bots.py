from collections.abc import Sequence

import chess

from frivolity.game import Bot, Move
from frivolity.games.chess.search import Search, evaluate

NODES = 4000
LOSING = -150
"""The score, in hundredths of a pawn, below which a draw is welcome."""


class Tactician(Bot):
    """Looks a few moves ahead, and takes any draw on offer when it is losing."""

    name = "Tactician"

    def on_position(self, fen: str) -> None:
        self.board = chess.Board(fen)

    def on_moved(self, seat: str, uci: str, san: str, fen: str) -> None:
        self.board.push(chess.Move.from_uci(uci))

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if not moves:
            return None
        candidates = [chess.Move.from_uci(each.args[0]) for each in moves]
        self.random.shuffle(candidates)
        best, score = Search(self.board, NODES, self.is_out_of_time).best_of(candidates)
        draws = [each for each in self.optional_moves if each.name in ("accept_draw", "claim_draw")]
        # The search scores a repetition as level, however bad the position that is repeated.
        losing = score < LOSING or (score == 0 and evaluate(self.board) < LOSING)
        return draws[0] if draws and losing else Move("move_piece", best.uci())
