"""Rounds at tables of three or more seats: a Swiss, and a round robin."""

from frivolity.tournament.model import Over, Pair, Round, Tournament
from frivolity.tournament.scoring import Rows, rows_of
from frivolity.tournament.seating import (
    Cost,
    by_score,
    fill_tables,
    improve,
    is_allowed,
    meetings,
    next_for_bye,
    seated,
    table_sizes,
)

FORBIDDEN = 1_000_000
"""The cost of a forbidden pair, which outweighs any number of repeats."""


def pair_swiss(tournament: Tournament) -> Round | Over:
    rows, apart = rows_of(tournament), tournament.kept_apart()
    met = meetings(rows)
    order = by_score(tournament.active(), rows)

    def cost(one: str, other: str) -> int:
        return FORBIDDEN if (one, other) in apart else met.get((one, other), 0)

    return _round(tournament, rows, order, cost)


def pair_round_robin(tournament: Tournament) -> Round | Over:
    """Until all have met. Every round seats everybody it can, so all play about as often."""
    rows, apart = rows_of(tournament), tournament.kept_apart()
    met, players, settings = meetings(rows), tournament.active(), tournament.settings
    owed = {
        one: {it for it in players if met.get((one, it), 0) < settings.cycles} - {one}
        for one in players
    }
    for one, other in apart:
        owed.get(one, set()).discard(other)
    # Byes and forbidden pairs can keep two players apart for ever, so there is also a last round.
    most_rounds = 2 * settings.cycles * len(tournament.entrants)
    if not any(owed.values()) or len(tournament.rounds) >= most_rounds:
        return Over("complete")
    most_owed = max(players, key=lambda it: len(owed[it]))
    order = sorted(players, key=lambda it: (it != most_owed, it not in owed[most_owed]))

    def cost(one: str, other: str) -> int:
        return FORBIDDEN if (one, other) in apart else other not in owed[one]

    return _round(tournament, rows, order, cost)


def _round(tournament: Tournament, rows: Rows, order: list[str], cost: Cost) -> Round | Over:
    sizes = table_sizes(len(order), tournament.settings)
    apart: set[Pair] = tournament.kept_apart()
    byes = next_for_bye(order, rows)[: len(order) - sum(sizes)]
    tables = fill_tables([it for it in order if it not in byes], sizes, cost)
    improve(tables, cost)
    if not all(is_allowed(table, apart) for table in tables):
        return Over("no_pairing")
    partners = tournament.settings.partners
    return Round("tables", [seated(table, rows, partners) for table in tables], byes)
