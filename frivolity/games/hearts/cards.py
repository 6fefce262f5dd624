"""What the referee and the bots both know about cards. A card is a string, such as `10H`."""

from collections.abc import Iterable, Mapping, Sequence

from frivolity.game import Refusal, Token

SEATS = ("Seat_1", "Seat_2", "Seat_3", "Seat_4")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
DECK = tuple(rank + suit for suit in "CDSH" for rank in RANKS)
HAND_SIZE = 13
QUEEN = "QS"
JACK = "JD"
JACK_VALUE = -10
ALL_PENALTIES = 26


def suit(card: str) -> str:
    return card[-1]


def rank(card: str) -> int:
    return RANKS.index(card[:-1])


def of_suit(wanted: str, cards: Iterable[str]) -> list[str]:
    return [card for card in cards if suit(card) == wanted]


def in_order(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=DECK.index)


def penalty(card: str) -> int:
    return 13 if card == QUEEN else 1 if suit(card) == "H" else 0


def to_the_left(seat: str, places: int = 1) -> str:
    return SEATS[(SEATS.index(seat) + places) % len(SEATS)]


def objection(card: str, hand: Sequence[str], trick: Sequence[str], broken: bool) -> Refusal | None:
    """Why this card may not go on this trick, if it may not. `broken`: a heart has been played."""
    if card not in hand:
        return Refusal("unowned_card", card)
    if trick and suit(card) != suit(trick[0]) and of_suit(suit(trick[0]), hand):
        return Refusal("follow_suit", Token(f"game.{suit(trick[0])}"))
    if len(hand) == HAND_SIZE and penalty(card) and not all(map(penalty, hand)):
        return Refusal("no_points_first_trick")
    if not trick and suit(card) == "H" and not broken and len(of_suit("H", hand)) < len(hand):
        return Refusal("no_lead_hearts")
    return None


def playable(hand: Sequence[str], trick: Sequence[str], broken: bool) -> list[str]:
    return [card for card in hand if not objection(card, hand, trick, broken)]


def winning_card(trick: Sequence[str]) -> str:
    return max(of_suit(suit(trick[0]), trick), key=rank)


def worth(taken: Sequence[str], omnibus: bool) -> int:
    return sum(map(penalty, taken)) + (JACK_VALUE if omnibus and JACK in taken else 0)


def moon_shooter(taken: Mapping[str, Sequence[str]]) -> str:
    """The seat that took every penalty card, or `""`."""
    shooters = (seat for seat, cards in taken.items() if sum(map(penalty, cards)) == ALL_PENALTIES)
    return next(shooters, "")


def score(taken: Mapping[str, Sequence[str]], omnibus: bool) -> dict[str, int]:
    """What a deal adds to each seat's total, given the cards in the tricks that it took."""
    points = {seat: worth(cards, omnibus) for seat, cards in taken.items()}
    if shooter := moon_shooter(taken):
        for seat in points:
            points[seat] += -ALL_PENALTIES if seat == shooter else ALL_PENALTIES
    return points
