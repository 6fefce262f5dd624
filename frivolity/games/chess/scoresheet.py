"""What a game of chess remembers of its past, in a form that does not slow its next move."""

from collections import Counter

import chess
import chess.pgn

from frivolity.game import Call, Log

MOVES_SHOWN = 100
"""How many of each side's latest moves the view lists."""

_CASTLINGS = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}


def fen_of(board: chess.Board) -> str:
    """As `board.fen()`, which asks each square for its piece, and takes longer than a move."""
    squares, white = ["1"] * 64, board.occupied_co[chess.WHITE]
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    for letters, men in zip(("Pp", "Nn", "Bb", "Rr", "Qq", "Kk"), kinds, strict=True):
        for square in chess.scan_reversed(men):
            squares[square] = letters[0] if white >> square & 1 else letters[1]
    cells = "".join(squares)
    ranks = "/".join([cells[start : start + 8] for start in range(56, -1, -8)])
    for length in range(8, 1, -1):
        ranks = ranks.replace("1" * length, str(length))
    rights = board.clean_castling_rights()
    castling = "".join([letter for letter, rook in _CASTLINGS.items() if rights & rook]) or "-"
    passed = board.ep_square if board.has_legal_en_passant() else None
    target = "-" if passed is None else chess.SQUARE_NAMES[passed]
    side = "w" if board.turn == chess.WHITE else "b"
    return f"{ranks} {side} {castling} {target} {board.halfmove_clock} {board.fullmove_number}"


class Scoresheet:
    """Takes the place of the board's own stack of moves, which grows with the game."""

    def __init__(self) -> None:
        self.calls: Log[Call] = Log()
        self.latest: list[str] = []
        """The last moves in algebraic notation, beginning with one of White's."""
        self._first_position = ""
        self._earlier: Counter[str] = Counter()
        """The positions since the last capture or pawn move, but for the present one."""

    def play(self, board: chess.Board, move: chess.Move) -> Call:
        """Make a move on the board, and give the call that tells of it."""
        seat = chess.COLOR_NAMES[board.turn]
        self._first_position = self.position_after(0, board)
        if board.is_zeroing(move):
            self._earlier.clear()
        else:
            self._earlier[self.position(board).rsplit(" ", 2)[0]] += 1
        san = board.san_and_push(move)
        board.clear_stack()
        if len(self.latest) == 2 * MOVES_SHOWN:
            del self.latest[:2]
        self.latest.append(san)
        call = Call("moved", seat, move.uci(), san, fen_of(board))
        self.calls.append(call)
        return call

    def position(self, board: chess.Board) -> str:
        """The board's FEN, which is slow to make again."""
        return self.position_after(len(self.calls), board)

    def position_after(self, plies: int, board: chess.Board) -> str:
        return (
            str(self.calls[plies - 1].args[3]) if plies else self._first_position or fen_of(board)
        )

    def occurrences(self, board: chess.Board) -> int:
        """How often the position has now been seen. The board may be one move ahead."""
        return self._earlier[board.epd()] + 1

    def has_repetition(self) -> bool:
        return max(self._earlier.values(), default=0) > 1

    def as_pgn(self, board: chess.Board, **tags: str) -> str:
        """From the notation that was told, since the library would play every move twice more."""
        first, writer = self.position_after(0, board), chess.pgn.StringExporter()
        setup = {} if first == chess.STARTING_FEN else {"FEN": first, "SetUp": "1"}
        for tag, value in {**chess.pgn.Headers(), **setup, **tags}.items():
            writer.visit_header(tag, value)
        writer.end_headers()
        for ply, call in enumerate(self.calls):
            seat, _, san, fen = call.args
            number = int(fen.split()[-1])
            if seat == "white" or not ply:
                writer.write_token(f"{number}. " if seat == "white" else f"{number - 1}... ")
            writer.write_token(f"{san} ")
        writer.visit_result(tags["Result"])
        return writer.result()
