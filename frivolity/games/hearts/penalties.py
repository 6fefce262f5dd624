"""What the referee and the bots both know: which cards cost points, and when they may be played."""

from collections.abc import Mapping, Sequence

from frivolity.game import Refusal, Token, cards

SEATS = ("Seat_1", "Seat_2", "Seat_3", "Seat_4")
HAND_SIZE = 13
QUEEN = "QS"
JACK = "JD"
JACK_VALUE = -10
ALL_PENALTIES = 26


def penalty(card: str) -> int:
    return 13 if card == QUEEN else 1 if cards.suit(card) == "H" else 0


def objection(card: str, hand: Sequence[str], trick: Sequence[str], broken: bool) -> Refusal | None:
    """Why this card may not go on this trick, if it may not. `broken`: a heart has been played."""
    if card not in hand:
        return Refusal("unowned_card", card)
    if card not in cards.following(hand, trick):
        return Refusal("follow_suit", Token(f"game.{cards.suit(trick[0])}"))
    if len(hand) == HAND_SIZE and penalty(card) and not all(map(penalty, hand)):
        return Refusal("no_points_first_trick")
    hearts = cards.of_suit("H", hand)
    if not trick and not broken and card in hearts and len(hearts) < len(hand):
        return Refusal("no_lead_hearts")
    return None


def playable(hand: Sequence[str], trick: Sequence[str], broken: bool) -> list[str]:
    return [card for card in hand if not objection(card, hand, trick, broken)]


def worth(taken: Sequence[str], omnibus: bool) -> int:
    return sum(map(penalty, taken)) + (JACK_VALUE if omnibus and JACK in taken else 0)


def moon_shooter(taken: Mapping[str, Sequence[str]]) -> str:
    """The seat that took every penalty card, or `""`."""
    shooters = (seat for seat, won in taken.items() if sum(map(penalty, won)) == ALL_PENALTIES)
    return next(shooters, "")


def score(taken: Mapping[str, Sequence[str]], omnibus: bool) -> dict[str, int]:
    """What a deal adds to each seat's total, given the cards in the tricks that it took."""
    points = {seat: worth(won, omnibus) for seat, won in taken.items()}
    if shooter := moon_shooter(taken):
        for seat in points:
            points[seat] += -ALL_PENALTIES if seat == shooter else ALL_PENALTIES
    return points
