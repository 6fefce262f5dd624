"""One deal, from the bids to its score. The rules play the real one, and bots imagined ones."""

from dataclasses import dataclass, field
from typing import TypedDict

from frivolity.game import cards, to_the_left

SEATS = ("north", "east", "south", "west")
PARTNERS = (("north", "south"), ("east", "west"))
TRUMPS = "S"
TRICKS = 13
NIL = 0
NIL_POINTS = 100
BAG_LIMIT = 10
BAG_PENALTY = 100


def partner(seat: str) -> str:
    return to_the_left(SEATS, seat, 2)


class Score(TypedDict):
    """What a deal was for one side."""

    contract: int
    tricks: int
    nils: list[bool]
    """Whether each was made."""
    penalty: int
    points: int
    bags: int
    """Those that the side has afterwards."""


@dataclass
class Deal:
    hands: dict[str, list[str]]
    turn: str
    bids: dict[str, int] = field(default_factory=dict)
    won: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SEATS, 0))
    trick: dict[str, str] = field(default_factory=dict)
    taken: list[dict[str, str]] = field(default_factory=list)
    """The earlier tricks."""
    is_broken: bool = False

    @property
    def is_bidding(self) -> bool:
        return len(self.bids) < len(SEATS)

    @property
    def is_over(self) -> bool:
        return len(self.taken) == TRICKS

    def highest_bid(self) -> int:
        return TRICKS - self.bids.get(partner(self.turn), 0)

    def bid(self, tricks: int) -> None:
        self.bids[self.turn] = tricks
        self.turn = to_the_left(SEATS, self.turn)

    def playable(self) -> list[str]:
        hand = self.hands[self.turn]
        if self.trick or self.is_broken:
            return cards.following(hand, self.trick.values())
        return [card for card in hand if cards.suit(card) != TRUMPS] or list(hand)

    def play(self, card: str) -> None:
        self.hands[self.turn].remove(card)
        self.trick[self.turn] = card
        self.is_broken |= cards.suit(card) == TRUMPS
        if len(self.trick) < len(SEATS):
            self.turn = to_the_left(SEATS, self.turn)
            return
        self.turn = cards.taker(self.trick, TRUMPS)
        self.won[self.turn] += 1
        self.taken.append(self.trick)
        self.trick = {}

    def score(self, side: tuple[str, str], bags: int) -> Score:
        contract = sum(self.bids[seat] for seat in side)
        tricks = sum(self.won[seat] for seat in side)
        nils = [not self.won[seat] for seat in side if self.bids[seat] == NIL]
        extra = max(tricks - contract, 0)
        overflows, bags = divmod(bags + extra, BAG_LIMIT)
        penalty = overflows * BAG_PENALTY
        points = 10 * contract + extra if tricks >= contract else -10 * contract
        points += sum(NIL_POINTS if made else -NIL_POINTS for made in nils) - penalty
        return Score(
            contract=contract, tricks=tricks, nils=nils, penalty=penalty, points=points, bags=bags
        )
