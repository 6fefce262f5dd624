"""A Swiss round for two seats: by FIDE's Dutch system, or by a quicker method in a large field."""

from collections.abc import Callable
from itertools import combinations, groupby

from msgspec.structs import replace

from frivolity.tournament.model import Game, Over, Pair, Round, Tournament
from frivolity.tournament.scoring import Rows, count, rows_of, total
from frivolity.tournament.seating import by_score, next_for_bye, seated
from frivolity.tournament.trf import as_trf

MOST_FOR_DUTCH = 200
"""The engine's time grows with about the cube of the field."""

Dutch = Callable[[str], list[tuple[int, int]] | None]
"""From a TRF file to its next round's pairs of starting numbers, with 0 opposite the bye.
None if it finds no pairing."""
CanMeet = Callable[[str, str], bool]


def pair(tournament: Tournament, dutch: Dutch) -> Round | Over:
    round_ = _ask(tournament, dutch) if len(tournament.entrants) <= MOST_FOR_DUTCH else None
    if round_ and round_.byes and (other := _instead_of(round_.byes[0], tournament)):
        others = tournament.snapshot()
        others.entrants[other] = replace(others.entrants[other], is_withdrawn=True)
        if round_ := _ask(others, dutch):
            round_.byes, round_.is_bye_assigned = [other], True
    return round_ or _pair_quickly(tournament)


def _ask(tournament: Tournament, dutch: Dutch) -> Round | None:
    if not (pairs := dutch(as_trf(tournament, is_for_pairing=True))):
        return None
    ids = ["", *(entrant.id for entrant in tournament.seeded())]
    games = [Game([ids[white], ids[black]]) for white, black in pairs if black]
    return Round("dutch", games, [ids[white] for white, black in pairs if not black])


def _instead_of(player: str, tournament: Tournament) -> str | None:
    """Who gets the bye, if the Dutch system has given it to one who sank by sitting out."""
    rows = rows_of(tournament)

    def has_sat_out(one: str) -> bool:
        return bool(count(rows[one][tournament.entrants[one].joined :], "missed"))

    if not has_sat_out(player):
        return None
    order = next_for_bye(by_score(tournament.active(), rows), rows)
    return next((it for it in order if not (count(rows[it], "bye") or has_sat_out(it))), None)


def _pair_quickly(tournament: Tournament) -> Round | Over:
    """Each score's top half meets its bottom half. Nobody meets twice, and colours come last."""
    rows = rows_of(tournament)
    ranked = by_score(tournament.active(), rows)
    barred = tournament.kept_apart() | {
        (it, cell.opponents[0]) for it in ranked for cell in rows[it] if cell.kind == "played"
    }

    def can_meet(one: str, other: str) -> bool:
        return (one, other) not in barred

    choices: list[list[str]] = [[]]
    if len(ranked) % 2:
        order = next_for_bye(ranked, rows)
        fewest = count(rows[order[0]], "bye")
        choices = [[it] for it in order if count(rows[it], "bye") == fewest]
    for byes in choices:
        players = [it for it in ranked if it not in byes]
        if pairs := _from_the_top(players, rows, can_meet) or _any_pairs(players, can_meet):
            sides = [it[::-1] if board % 2 else it for board, it in enumerate(pairs)]
            return Round("quick", [seated(it, rows) for it in sides], byes)
    return Over("no_pairing")


def _from_the_top(players: list[str], rows: Rows, can_meet: CanMeet) -> list[Pair] | None:
    pairs: list[Pair] = []
    left: list[str] = []
    for _, level in groupby(players, lambda it: total(rows[it])):
        group, floaters, left = list(level), left, []
        for one in floaters:
            _take(one, group, can_meet, pairs, left)
        top, bottom = group[: len(group) // 2], group[len(group) // 2 :]
        for one in top:
            _take(one, bottom, can_meet, pairs, left)
        left += bottom
    while left:
        one = left.pop(0)
        if not _take(one, left, can_meet, pairs, []) and not _split(one, left, can_meet, pairs):
            return None
    return pairs


def _take(one: str, pool: list[str], can_meet: CanMeet, pairs: list[Pair], left: list[str]) -> bool:
    for index, other in enumerate(pool):
        if can_meet(one, other):
            pairs.append((one, pool.pop(index)))
            return True
    left.append(one)
    return False


def _split(one: str, left: list[str], can_meet: CanMeet, pairs: list[Pair]) -> bool:
    """Part the lowest pair that can give opponents to `one` and to another who is left."""
    for index in reversed(range(len(pairs))):
        for a, b in (pairs[index], pairs[index][::-1]):
            if can_meet(a, one) and _take(b, left, can_meet, pairs, []):
                pairs[index] = (a, one)
                return True
    return False


def _any_pairs(players: list[str], can_meet: CanMeet) -> list[Pair] | None:
    """For when so many have met that only a full search can tell whether a pairing exists."""
    if len(players) > MOST_FOR_DUTCH:
        return None
    import networkx  # It would add a tenth to every start.

    graph = networkx.Graph()
    for a, b in combinations(range(len(players)), 2):
        if can_meet(players[a], players[b]):
            graph.add_edge(a, b, weight=len(players) - (b - a))
    found = sorted(map(sorted, networkx.max_weight_matching(graph, maxcardinality=True)))
    return [(players[a], players[b]) for a, b in found] if 2 * len(found) == len(players) else None
