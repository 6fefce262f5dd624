"""The Laws of Chess. The `chess` library knows how the pieces move; the rest is here."""

from collections.abc import Iterable, Iterator

import chess

from frivolity.game import (
    CLOCKS,
    Call,
    ClockOption,
    Move,
    RandomBot,
    Refusal,
    Revision,
    hook,
    move,
    terms_of,
    wants_history,
)
from frivolity.games.chess.bots import Tactician
from frivolity.games.chess.dead_positions import AFTER_A_MOVE, AT_A_FORFEIT, can_mate
from frivolity.games.chess.scoresheet import Scoresheet
from frivolity.games.chess.timer_clock import TimerClock
from frivolity.games.two_players import OPPONENT, GameWithDrawOffers

RESULTS = {"white": "1-0", "black": "0-1", "": "1/2-1/2"}
SQUARES = dict(zip(chess.SQUARE_NAMES, chess.BB_SQUARES, strict=True))
TERMINATIONS = {"flag_fall": "time forfeit", "absence": "abandoned"}


class Chess(GameWithDrawOffers):
    """Checkmate the other king, with or without a clock."""

    name = "Chess"
    uri = "urn:frivolity:games:chess"
    usual_minutes = 20
    history_format = "pgn"
    website = "https://en.wikipedia.org/wiki/Chess"
    seats = ("white", "black")
    bots = (Tactician, RandomBot)
    revision = Revision(2)
    """In 1, whether a side could mate is judged by its material alone."""
    sentences = {
        **GameWithDrawOffers.sentences,
        "illegal_move": "That move is not legal.",
        "no_claim": "A claim needs a position seen three times, "
        "or fifty moves each without a capture or a pawn move.",
        "checkmate": "Checkmate.",
        "stalemate": "Stalemate.",
        "insufficient_material": "Neither side has the pieces to mate.",
        "dead_position": "Neither side can ever mate.",
        "threefold_repetition": "The same position occurred three times.",
        "fivefold_repetition": "The same position occurred five times.",
        "fifty_moves": "Fifty moves passed without a capture or a pawn move.",
        "seventyfive_moves": "Seventy-five moves passed without a capture or a pawn move.",
    }

    minutes = ClockOption(
        "Minutes for each player (0 for no clock)", sets="bank", most=180, unit=60
    )
    increment = ClockOption("Seconds added for each move", sets="increment", most=60)

    def start(self) -> None:
        super().start()
        self.board = chess.Board()
        self.scoresheet = Scoresheet()
        self.timer_clock: TimerClock | None = None
        if self.minutes and not terms_of(self):
            self.timer_clock = TimerClock(self.seats, self.minutes * 60.0, self.increment)
        self.tell("position", chess.STARTING_FEN)
        self.begin_turn()

    @property
    def turn(self) -> str:
        return chess.COLOR_NAMES[self.board.turn]

    @hook
    def waiting_for(self) -> str:
        return self.turn

    # Moving

    def begin_turn(self) -> None:
        if self.timer_clock:
            self.timer_clock.start(self, self.turn)
        self.broadcast([*self.show_clocks(), self.show_turn()])

    @move
    def move_piece(self, seat: str, uci: str) -> None:
        self.make(self.parse(uci))
        if outcome := self.board.outcome():
            self.end(seat if self.board.is_checkmate() else "", outcome.termination.name.lower())
        elif self.scoresheet.has_repetition() and self.scoresheet.occurrences(self.board) >= 5:
            self.end("", "fivefold_repetition")
        elif self.revision > 1 and not can_mate(self.board, chess.COLORS, AFTER_A_MOVE):
            self.end("", "dead_position")
        else:
            self.begin_turn()

    def parse(self, uci: str) -> chess.Move:
        """Stricter than the library, which also takes null moves and other ways to castle."""
        for legal in self.board.generate_legal_moves(SQUARES.get(uci[:2], 0)):
            if legal.uci() == uci:
                return legal
        raise Refusal("illegal_move")

    def make(self, chosen: chess.Move) -> None:
        seat = self.turn
        self.update_offers(seat)
        if self.timer_clock:
            self.timer_clock.press(self, seat)
        self.broadcast([self.scoresheet.play(self.board, chosen)])

    # Draws by claim

    @move
    def claim_draw(self, seat: str, uci: str = "") -> None:
        """On the position as it stands, or on the one that the move `uci` brings about."""
        intended = self.parse(uci) if uci else None
        grounds = self.claims().get(uci)
        if not grounds:
            raise Refusal("no_claim")
        if intended:
            self.make(intended)
        self.end("", grounds)

    def claims(self) -> dict[str, str]:
        """The grounds of each sound claim, by the move that it needs, or by `""` for none."""
        if not self.scoresheet.has_repetition() and self.board.halfmove_clock < 99:
            return {}
        board = self.board.copy()
        found = {"": self.grounds_for_draw(board)}
        for intended in self.board.legal_moves:
            board.push(intended)
            found[intended.uci()] = self.grounds_for_draw(board)
            board.pop()
        return {uci: grounds for uci, grounds in found.items() if grounds}

    def grounds_for_draw(self, board: chess.Board) -> str:
        if self.scoresheet.occurrences(board) >= 3:
            return "threefold_repetition"
        return "fifty_moves" if board.is_fifty_moves() else ""

    # Endings

    def timer_expired(self, name: str) -> None:
        assert self.timer_clock
        self.timer_clock.left[name] = 0.0
        self.forfeit(name, "flag_fall")

    def forfeit(self, seat: str, reason: str) -> None:
        """Nobody loses to an opponent who could never mate."""
        rival = OPPONENT[seat]
        self.end(rival if self.could_mate(rival) else "", reason)
        self.ending["forfeited_by"] = seat

    def could_mate(self, seat: str) -> bool:
        if self.revision == 1:
            return not self.board.has_insufficient_material(seat == "white")
        return can_mate(self.board, [seat == "white"], AT_A_FORFEIT)

    def end(self, winner: str, reason: str) -> None:
        if self.timer_clock:
            self.timer_clock.left = self.timer_clock.read(self)
        self.broadcast(self.show_clocks())
        # Volity clients have no sentence for a dead position.
        token = "insufficient_material" if reason == "dead_position" else reason
        self.tell("game_over", RESULTS[winner], winner, token)
        self.conclude(winner, reason, self.pgn(winner, reason))
        self.ending["result"] = RESULTS[winner]

    def pgn(self, winner: str, reason: str) -> str:
        return self.scoresheet.as_pgn(
            self.board,
            Result=RESULTS[winner],
            TimeControl=self.time_control(),
            Termination=TERMINATIONS.get(reason, "normal"),
        )

    def time_control(self) -> str:
        if self.timer_clock:
            return f"{self.minutes * 60}+{self.increment}"
        return super().time_control()

    # What the players know

    def legal_moves(self, seat: str) -> Iterator[Move]:
        if seat == self.turn:
            yield from (Move("move_piece", legal.uci()) for legal in self.board.legal_moves)
            yield from (Move("claim_draw", uci, optional=True) for uci in self.claims())
        yield from self.draw_moves(seat)
        yield Move("resign", optional=True)

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        calls, latest = self.scoresheet.calls, self.scoresheet.latest
        clocks = self.timer_clock.left if self.timer_clock else CLOCKS
        return {
            "fen": self.scoresheet.position(self.board),
            "turn": self.turn,
            "check": self.checked_square(),
            "last": calls[-1].args[1] if calls else "",
            "moves": " ".join(latest),
            "first_move": (len(calls) - len(latest)) // 2 + 1,
            "offer_by": self.offer_by,
            "declined_by": self.declined_by,
            **({"clocks": clocks} if self.minutes else {}),
            **self.ending,
        }

    def describe(self, viewer: str | None) -> Iterator[Call]:
        """Claims of a draw depend on no move before the last capture or pawn move."""
        calls = self.scoresheet.calls
        skipped = 0 if wants_history(self) else max(len(calls) - self.board.halfmove_clock - 1, 0)
        yield Call("position", self.scoresheet.position_after(skipped, self.board))
        yield from calls[skipped:]
        yield from self.show_clocks()
        yield self.show_turn()
        if self.offer_by:
            yield Call("draw_offered", self.offer_by)

    def show_clocks(self) -> Iterator[Call]:
        if self.minutes:
            yield Call("clocks", self.timer_clock.read(self) if self.timer_clock else CLOCKS)

    def show_turn(self) -> Call:
        return Call("turn", self.turn, self.checked_square())

    def checked_square(self) -> str:
        king = self.board.king(self.board.turn)
        return chess.square_name(king) if king is not None and self.board.is_check() else ""

    def broadcast(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self.tell(call.name, *call.args)
