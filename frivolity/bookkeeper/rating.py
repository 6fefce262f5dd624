"""The rules of the rating for each game and pace: which games count, and for how much."""

from collections.abc import Callable
from statistics import fmean

from openskill.models import PlackettLuce

from frivolity.store.ratings import Rating
from frivolity.store.records import Record, timestamp

NEWCOMER = Rating(1500.0, 250.0)
REPEAT_SECONDS = 7 * 86400
MEETINGS_KEPT = 20

# With this beta, a lead between settled players means what it does in Elo. The default gamma
# shrinks a deviation so slowly that ratings would still swing widely after a hundred games.
_MODEL = PlackettLuce(beta=123.0, tau=10.0, gamma=lambda *_: 1.0)


def rated_pace(record: Record, is_unrated: Callable[[str], bool]) -> str:
    """`live` or `slow`, or nothing if the game does not count. Guests and bots are unrated."""
    terms, seats = record.get("terms", {}), record["seats"]
    if not (record["finished"] and terms.get("rated")) or record.get("aborted"):
        return ""
    forfeited = {each["seat"] for each in record.get("forfeits", [])}
    for seat, (holder, *others) in seats.items():
        has_stand_in = seat in forfeited and all(map(is_unrated, others))
        if is_unrated(holder) or (others and not has_stand_in):
            return ""
    if not 2 <= len({history[0] for history in seats.values()}) == len(seats):
        return ""
    return "live" if "bank" in terms else "slow" if "per_move" in terms else ""


def ratings_after(record: Record, rating_of: Callable[[str], Rating | None]) -> dict[str, Rating]:
    """For a record that has a `rated_pace`. A seat counts for its first holder."""
    places = {
        record["seats"][seat][0]: place
        for place, tied in enumerate(record["winners"])
        for seat in tied
    }
    before = {player: rating_of(player) or NEWCOMER for player in places}
    teams = [[_MODEL.rating(each.rating, each.deviation)] for each in before.values()]
    outcome = _MODEL.rate(teams, ranks=list(places.values()))
    ended, after = timestamp(record["end_time"]), {}
    for (player, old), (new,) in zip(before.items(), outcome, strict=True):
        rivals = [each for each in places if each != player]
        recent = [each for each in old.meetings if ended - each[0] < REPEAT_SECONDS]
        weight = fmean(1 / (1 + sum(rival in met for _, met in recent)) for rival in rivals)
        after[player] = Rating(
            old.rating + weight * (new.mu - old.rating),
            old.deviation + weight * (new.sigma - old.deviation),
            old.games + 1,
            old.experience + weight,
            (*recent, (ended, rivals))[-MEETINGS_KEPT:],
        )
    return after
