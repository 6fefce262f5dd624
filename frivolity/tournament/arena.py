"""An arena pairs whoever is free with those nearest in rank."""

from frivolity.tournament.model import Round, Tournament
from frivolity.tournament.scoring import rows_of
from frivolity.tournament.seating import (
    by_score,
    fill_tables,
    improve,
    is_allowed,
    seated,
    table_sizes,
)
from frivolity.tournament.tables import FORBIDDEN


def pair(tournament: Tournament) -> Round | None:
    """Two who have just met wait for others, unless nobody else is playing."""
    busy = {player for game in tournament.in_play() for player in game.players}
    free = [player for player in tournament.active() if player not in busy]
    sizes = table_sizes(len(free), tournament.settings)
    if not sizes:
        return None
    rows, apart = rows_of(tournament), tournament.kept_apart()
    longest_waiting = sorted(free, key=lambda it: rows[it][-1].round if rows[it] else 0)
    last = {it: rows[it][-1].opponents if rows[it] else [] for it in free}

    def cost(one: str, other: str) -> int:
        return FORBIDDEN if (one, other) in apart else other in last[one] and one in last[other]

    chosen = set(longest_waiting[: sum(sizes)])
    order = by_score([it for it in free if it in chosen], rows)
    tables = fill_tables(order + longest_waiting[sum(sizes) :], sizes, cost)
    improve(tables, cost)
    games = [
        seated(table, rows, tournament.settings.partners)
        for table in tables
        if is_allowed(table, apart) and not (busy and len(table) == 2 and cost(*table))
    ]
    return Round("nearby", games) if games else None
