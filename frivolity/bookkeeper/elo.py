"""Elo ratings for any number of seats: each seat plays a match against every other."""

from collections.abc import Callable
from itertools import permutations

from frivolity.store.records import Record, Standing, Team

NEWCOMER = Standing(1500.0, 0)
PROVISIONAL_GAMES = 20
PROVISIONAL_K, SETTLED_K = 30, 15


def standings_after(
    record: Record, standing_of: Callable[[Team], Standing | None]
) -> dict[Team, Standing]:
    """Empty if the game was cut short, or nobody in it had an opponent."""
    seats = [
        (_team(record["seats"][seat], record["parlor"]), place)
        for place, tied in enumerate(record["winners"])
        for seat in tied
    ]
    before = {team: standing_of(team) or NEWCOMER for team, _ in seats}
    if not record["finished"] or record.get("aborted") or len(before) < 2:
        return {}
    surprise = dict.fromkeys(before, 0.0)
    for (team, place), (rival, rivals_place) in permutations(seats, 2):
        if team != rival:
            score = 0.5 if place == rivals_place else float(place < rivals_place)
            expected = 1 / (1 + 10 ** ((before[rival].rating - before[team].rating) / 400))
            surprise[team] += score - expected
    return {
        team: Standing(rating + _k(games) * surprise[team], games + 1)
        for team, (rating, games) in before.items()
    }


def _team(history: list[str], parlor: str) -> Team:
    """A player who leaves takes the result of the parlor's stand-in."""
    return tuple(sorted(set(history) - {parlor})) or (parlor,)


def _k(games: int) -> int:
    return PROVISIONAL_K if games < PROVISIONAL_GAMES else SETTLED_K
