"""What the games between Black and White share: resigning, forfeits and offers of a draw."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from frivolity.game import Game, Move, Refusal, hook, move, terms_of

OPPONENT = {"white": "black", "black": "white"}
FORFEITS = {"resigned": "resignation", "time": "flag_fall", "absent": "absence"}


class TwoPlayerGame(Game):
    seats = ("black", "white")
    game_kind = "board"
    sentences: ClassVar[Mapping[str, str]] = {
        "resignation": "A player resigned.",
        "flag_fall": "A player ran out of time.",
        "absence": "A player stayed away too long.",
    }
    ending: dict[str, str]
    """For the view. It is empty until the game is over."""

    @move(out_of_turn=True)
    def resign(self, seat: str) -> None:
        self.forfeit(seat, "resignation")

    @hook
    def seat_forfeited(self, seat: str, reason: str) -> None:
        self.forfeit(seat, FORFEITS[reason])

    def forfeit(self, seat: str, reason: str) -> None:
        self.end(OPPONENT[seat], reason)
        self.ending["forfeited_by"] = seat

    def end(self, winner: str, reason: str) -> None:
        """A draw has no winner. `reason` is a key of `sentences`."""
        raise NotImplementedError

    def conclude(
        self, winner: str, reason: str, history: str, scores: Mapping[str, float] | None = None
    ) -> None:
        self.ending = {"winner": winner, "reason": reason}
        if self.history_format:
            self.ending[self.history_format] = history
        places = (winner, OPPONENT[winner]) if winner else (self.seats,)
        self.finish(*places, notes=self.sentences[reason], history=history, scores=scores)

    def time_control(self) -> str:
        """As PGN and PDN write it: seconds and increment, or one move in so many seconds."""
        match terms_of(self):
            case {"bank": bank, "increment": increment}:
                return f"{bank}+{increment}"
            case {"per_move": seconds}:
                return f"1/{seconds}"
        return "-"


class GameWithDrawOffers(TwoPlayerGame):
    """An offer stands until it is answered. Each seat may make one between two of its moves."""

    sentences = {
        **TwoPlayerGame.sentences,
        "offer_stands": "A draw has already been offered.",
        "offered_already": "Make a move before you offer a draw again.",
        "no_offer": "Your opponent has not offered a draw.",
        "agreement": "The players agreed to a draw.",
    }

    def start(self) -> None:
        self.offer_by = self.declined_by = ""
        self.ending = {}
        self.may_offer = dict.fromkeys(self.seats, True)

    @move(out_of_turn=True)
    def offer_draw(self, seat: str) -> None:
        if self.offer_by:
            raise Refusal("offer_stands")
        if not self.may_offer[seat]:
            raise Refusal("offered_already")
        self.offer_by, self.declined_by, self.may_offer[seat] = seat, "", False
        self.tell("draw_offered", seat)

    @move(out_of_turn=True)
    def accept_draw(self, seat: str) -> None:
        if self.offer_by != OPPONENT[seat]:
            raise Refusal("no_offer")
        self.end("", "agreement")

    @move(out_of_turn=True)
    def decline_draw(self, seat: str) -> None:
        if self.offer_by != OPPONENT[seat]:
            raise Refusal("no_offer")
        self.offer_by, self.declined_by = "", seat
        self.tell("draw_declined", seat)

    def update_offers(self, mover: str) -> None:
        """A move declines the opponent's offer, and lets the mover make another."""
        if self.offer_by == OPPONENT[mover]:
            self.decline_draw(mover)
        elif self.declined_by != mover:
            self.declined_by = ""
        self.may_offer[mover] = True

    def draw_moves(self, seat: str) -> Iterator[Move]:
        if self.offer_by == OPPONENT[seat]:
            yield Move("accept_draw", optional=True)
            yield Move("decline_draw", optional=True)
        if self.may_offer[seat] and not self.offer_by:
            yield Move("offer_draw", optional=True)


def prospects(black_lead: float, scale: float) -> dict[str, float]:
    """An evaluation for the search, in which a lead of `scale` is three chances in four."""
    black = 0.5 + black_lead / (2 * (abs(black_lead) + scale))
    return {"black": black, "white": 1 - black}
