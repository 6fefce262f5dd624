"""English draughts."""

import textwrap
from collections.abc import Iterator

from frivolity.game import Log, Move, Refusal, hook, move, no_secrets
from frivolity.games.checkers import board
from frivolity.games.checkers.bots import Easy, Hard, Medium
from frivolity.games.checkers.evaluation import black_lead
from frivolity.games.two_players import OPPONENT, GameWithDrawOffers, prospects

MOVES_WITHOUT_PROGRESS = 40
"""Of each side."""
MOVES_SHOWN = 100
"""How many of each side's latest moves the view lists."""
RESULTS = {"black": "1-0", "white": "0-1", "": "1/2-1/2"}
"""The side that moves first is given first."""


@no_secrets
class Checkers(GameWithDrawOffers):
    """Jump the other side's pieces, and crown your own."""

    name = "Checkers"
    uri = "urn:frivolity:games:checkers"
    usual_minutes = 15
    history_format = "pdn"
    bots = (Medium, Easy, Hard)
    sentences = {
        **GameWithDrawOffers.sentences,
        "illegal_move": "That move is not legal.",
        "must_capture": "You must capture, and go on jumping for as long as you can.",
        "no_pieces": "The last piece was captured.",
        "blocked": "No piece can move.",
        "threefold_repetition": "The same position occurred three times.",
        "no_progress": "Forty moves each passed with only kings moving, and no capture.",
    }

    def start(self) -> None:
        super().start()
        self.board = board.START
        self.turn = "black"
        self.last: board.Path = ()
        self.moves: Log[str] = Log()
        self.earlier: list[str] = []
        """The boards since the last capture or move of a man, but for the present one."""

    @hook
    def waiting_for(self) -> str:
        return self.turn

    def paths(self) -> dict[str, board.Path]:
        return {board.notation(path): path for path in board.paths(self.board, self.turn[0])}

    def legal_moves(self, seat: str) -> Iterator[Move]:
        if seat == self.turn:
            yield from (Move("move_piece", squares) for squares in self.paths())
        yield from self.draw_moves(seat)
        yield Move("resign", optional=True)

    @move
    def move_piece(self, seat: str, squares: str) -> None:
        paths = self.paths()
        if not (path := paths.get(squares)):
            must_capture = any(map(board.is_capture, paths.values()))
            raise Refusal("must_capture" if must_capture else "illegal_move")
        self.update_offers(seat)
        is_progress = board.is_capture(path) or self.board[path[0]].islower()
        self.earlier = [] if is_progress else [*self.earlier, self.board]
        self.board, self.turn, self.last = board.after(self.board, path), OPPONENT[seat], path
        self.moves.append(squares)
        if not board.paths(self.board, self.turn[0]):
            self.end(seat, "blocked" if self.turn[0] in self.board.lower() else "no_pieces")
        elif self.earlier[-2::-2].count(self.board) == 2:
            self.end("", "threefold_repetition")
        elif len(self.earlier) == 2 * MOVES_WITHOUT_PROGRESS:
            self.end("", "no_progress")

    def end(self, winner: str, reason: str) -> None:
        self.conclude(winner, reason, self.pdn(RESULTS[winner]))
        self.ending["result"] = RESULTS[winner]

    def pdn(self, result: str) -> str:
        tags = dict.fromkeys(["Event", "Site", "Date", "Round", "Black", "White"], "?")
        tags |= {"Date": "????.??.??", "Result": result, "GameType": "21"}
        if (control := self.time_control()) != "-":
            tags["TimeControl"] = control
        moves = (each if n % 2 else f"{n // 2 + 1}. {each}" for n, each in enumerate(self.moves))
        lines = textwrap.wrap(" ".join([*moves, result]), 79, break_on_hyphens=False)
        return "\n".join([*(f'[{tag} "{value}"]' for tag, value in tags.items()), "", *lines])

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        hidden = max((len(self.moves) + 1) // 2 - MOVES_SHOWN, 0)
        return {
            "board": self.board,
            "turn": self.turn,
            "last": self.last,
            "moves": " ".join(self.moves[2 * hidden :]),
            "first_move": hidden + 1,
            "offer_by": self.offer_by,
            "declined_by": self.declined_by,
            **self.ending,
        }

    @hook
    def search_evaluation(self) -> dict[str, float]:
        return prospects(black_lead(self.board, self.turn[0]), scale=200)
