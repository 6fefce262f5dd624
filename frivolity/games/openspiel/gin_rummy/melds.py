"""The best way to split a hand into sets and runs."""

from functools import lru_cache
from itertools import combinations

from frivolity.games.openspiel.hands import ACE_LOW, place

Meld = tuple[str, ...]


@lru_cache(maxsize=4096)
def best_melds(hand: frozenset[str]) -> tuple[int, tuple[Meld, ...]]:
    """The least deadwood, and the melds that leave it."""
    if not hand:
        return 0, ()
    lowest = min(hand, key=place)
    deadwood, melds = best_melds(hand - {lowest})
    splits = [(deadwood + min(place(lowest)[0] + 1, 10), melds)]
    for meld in _melds_from(lowest, hand):
        deadwood, melds = best_melds(hand.difference(meld))
        splits.append((deadwood, (meld, *melds)))
    return min(splits)


def _melds_from(lowest: str, hand: frozenset[str]) -> list[Meld]:
    """As in OpenSpiel, a run of more than five is two melds."""
    rank, suit = place(lowest)
    alike = sorted(card for card in hand - {lowest} if place(card)[0] == rank)
    sets = [(lowest, *others) for size in (2, 3) for others in combinations(alike, size)]
    runs = [tuple(each + suit for each in ACE_LOW[rank : rank + size]) for size in (3, 4, 5)]
    return sets + [run for run in runs if len(run) >= 3 and hand.issuperset(run)]
