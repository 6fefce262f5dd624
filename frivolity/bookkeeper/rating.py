"""The rules of the rating for each game and pace: which games count, and for how much."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import hypot
from statistics import fmean
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from frivolity.protocol import jids
from frivolity.store.ratings import OPEN, Rating
from frivolity.store.records import Record, base_uri, timestamp

NEWCOMER = Rating(1500.0, 250.0)
DRIFT = 10.0
"""How much less sure a rating is before each game: the model's tau."""
REPEAT_SECONDS = 7 * 86400
MEETINGS_KEPT = 20
VOLITY_TEAM_GAMES = {"http://volity.org/games/werewolf/"}
"""Their places are teams, though Volity's records have no way to say so."""

# With this beta, a lead between settled players means what it does in Elo. The default gamma
# shrinks a deviation so slowly that ratings would still swing widely after a hundred games.
_MODEL = PlackettLuce(beta=123.0, tau=0.0, gamma=lambda *_: 1.0)


class Side(NamedTuple):
    """Those who win or lose together. An account is in it once for each seat that it held."""

    place: int
    players: list[str]


def pace_of(record: Record, is_unrated: Callable[[str], bool]) -> str:
    """The pace for which a game counts, if any. Guests and bots count only in open games.

    Bot members have a ladder of their own, whatever the clock, with the people who play them.
    """
    if not _is_contest(record):
        return ""
    terms, seats = record.get("terms"), record["seats"]
    if not terms:
        return OPEN
    forfeited = _forfeited(record)
    for seat, (holder, *others) in seats.items():
        has_stand_in = seat in forfeited and all(map(is_unrated, others))
        if is_unrated(holder) or (others and not has_stand_in):
            return ""
    if not terms.get("rated") or len({history[0] for history in seats.values()}) < len(seats):
        return ""
    if any(jids.is_bot_member(history[0]) for history in seats.values()):
        return "bots"
    return "live" if "bank" in terms else "slow" if "per_move" in terms else ""


def stored_pace(record: Record) -> str:
    """`pace_of`, for a stored record. Who was a guest or a bot was settled when it arrived."""
    if record.get("void") or not _is_contest(record):
        return ""
    return str(record.get("rated", "" if record.get("terms") else OPEN))


def ratings_after(record: Record, rating_of: Callable[[str], Rating | None]) -> dict[str, Rating]:
    """For a record that counts."""
    sides = _sides(record)
    players = dict.fromkeys(player for side in sides for player in side.players)
    before = {player: rating_of(player) or NEWCOMER for player in players}
    beaten = {player for side in sides if side.place for player in side.players}
    ended, after = timestamp(record["end_time"]), {}
    for player, results in _modelled(sides, before).items():
        old, rivals = before[player], _rivals(player, sides)
        gain = sum(each.rating - old.rating for each in results)
        if beaten and player not in beaten:
            gain = max(gain, 0)  # The model would charge a favourite for sharing first place.
        recent = [each for each in old.meetings if ended - each[0] < REPEAT_SECONDS]
        weight = fmean(1 / (1 + sum(rival in met for _, met in recent)) for rival in rivals)
        after[player] = Rating(
            old.rating + weight * gain,
            old.deviation + weight * (fmean(each.deviation for each in results) - old.deviation),
            old.games + 1,
            old.experience + weight,
            (*recent, (ended, rivals))[-MEETINGS_KEPT:],
        )
    return after


def _is_contest(record: Record) -> bool:
    """Whether it was played out, by sides that were not all the same accounts."""
    is_played_out = record["finished"] and not record.get("aborted")
    return is_played_out and len({frozenset(side.players) for side in _sides(record)}) > 1


def _sides(record: Record) -> list[Side]:
    places = list(record["winners"])
    if not (record.get("teams") or base_uri(record["game_uri"]) in VOLITY_TEAM_GAMES):
        return [Side(n, _holders(record, seat)) for n, tied in enumerate(places) for seat in tied]
    # In a place of their own, those who forfeited would give the losing team someone to beat.
    while len(places) > 2 and _forfeited(record).issuperset(places[-1]):
        places[-2:] = [places[-2] + places[-1]]
    return [
        Side(n, [player for seat in team for player in _holders(record, seat)])
        for n, team in enumerate(places)
    ]


def _holders(record: Record, seat: str) -> list[str]:
    """A player who leaves takes the result of the stand-in."""
    history: list[str] = record["seats"][seat]
    if record.get("terms"):
        return history[:1]
    return [each for each in history if each != record["parlor"]] or history


def _forfeited(record: Record) -> set[str]:
    return {each["seat"] for each in record.get("forfeits", [])}


def _rivals(player: str, sides: list[Side]) -> list[str]:
    own = [side for side in sides if player in side.players]
    facing = [side for side in sides if len(own) > 1 or side is not own[0]]
    return list(dict.fromkeys(each for side in facing for each in side.players if each != player))


def _modelled(sides: list[Side], before: Mapping[str, Rating]) -> dict[str, list[Rating]]:
    """Each player's rating after the game, once for each seat.

    The model adds up a team's ratings, so that four villagers would be certain to beat one wolf.
    Each member is therefore passed as their share of the side's mean.
    """

    def share(rating: Rating, size: int) -> PlackettLuceRating:
        return _MODEL.rating(rating.rating / size, hypot(rating.deviation, DRIFT) / size)

    teams = [[share(before[each], len(players)) for each in players] for _, players in sides]
    outcome = _MODEL.rate(teams, ranks=[side.place for side in sides])
    results = defaultdict(list)
    for side, team in zip(sides, outcome, strict=True):
        for player, new in zip(side.players, team, strict=True):
            results[player].append(Rating(new.mu * len(team), new.sigma * len(team)))
    return results
