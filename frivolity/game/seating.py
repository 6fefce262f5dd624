"""Going round the table, and placing its seats."""

from collections.abc import Mapping, Sequence


def to_the_left(seats: Sequence[str], seat: str, places: int = 1) -> str:
    """The seat that plays so many turns later. Of four, a partner is two places on."""
    return seats[(seats.index(seat) + places) % len(seats)]


def by_score(scores: Mapping[str, float], *, lowest_wins: bool = False) -> list[list[str]]:
    """The places for `finish`. Seats with one score, as partners have, share a place."""
    best_first = sorted(set(scores.values()), reverse=not lowest_wins)
    return [[seat for seat in scores if scores[seat] == score] for score in best_first]
