"""A deck, hands and tricks. A card is a string: its rank and then its suit, such as `10H`."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("C", "D", "S", "H")
"""The colours alternate, so that the suits of a sorted hand stand apart."""
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

_PLACES = {card: place for place, card in enumerate(DECK)}


def suit(card: str) -> str:
    return card[-1]


def rank(card: str) -> int:
    """From 0 for a two to 12 for an ace."""
    return _PLACES[card] % len(RANKS)


def of_suit(wanted: str, cards: Iterable[str]) -> list[str]:
    return [card for card in cards if card[-1] == wanted]


def in_order(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=_PLACES.__getitem__)


def deal(random: Random, seats: Sequence[str], count: int) -> dict[str, list[str]]:
    """A sorted hand of `count` cards for each seat, from a shuffled deck."""
    dealt = random.sample(DECK, count * len(seats))
    return {seat: in_order(dealt[place :: len(seats)]) for place, seat in enumerate(seats)}


def following(hand: Sequence[str], trick: Iterable[str]) -> list[str]:
    """The cards of the suit that was led, or the whole hand if it has none or is to lead."""
    lead = next(iter(trick), None)
    return (of_suit(suit(lead), hand) if lead else []) or list(hand)


def winning_card(trick: Sequence[str], trumps: str = "") -> str:
    """The highest trump, or else the highest card of the suit that was led."""
    return max(of_suit(trumps, trick) or of_suit(suit(trick[0]), trick), key=rank)


def taker(trick: Mapping[str, str], trumps: str = "") -> str:
    """The seat that is winning a trick, given each seat's card in the order of play."""
    best = winning_card(list(trick.values()), trumps)
    return next(seat for seat, card in trick.items() if card == best)
