"""Who sits out, who shares a table, and in which seat: what the formats have in common."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import permutations

from frivolity.tournament.model import Game, Pair, Settings
from frivolity.tournament.scoring import Rows, count, total

NEARBY = 40
"""How far down the order a table looks for its next player."""

Cost = Callable[[str, str], int]


def by_score(players: Sequence[str], rows: Rows) -> list[str]:
    return sorted(players, key=lambda player: -total(rows[player]))


def next_for_bye(ranked: Sequence[str], rows: Rows) -> list[str]:
    """The lowest of those with the fewest byes. Missing a round never moves one up this list."""
    lowest_first = ranked[::-1]
    return sorted(
        lowest_first,
        key=lambda it: (count(rows[it], "bye"), count(rows[it], "missed", "absent", "walkover")),
    )


def meetings(rows: Rows) -> Counter[Pair]:
    return Counter(
        (player, other) for player, row in rows.items() for cell in row for other in cell.opponents
    )


def table_sizes(players: int, settings: Settings) -> list[int]:
    """They seat as many as can be seated, at tables as near the preferred size as can be."""
    tables = min(-(-players // settings.seats), players // settings.least)
    seated = min(players, tables * settings.seats)
    return [seated // tables + (index < seated % tables) for index in range(tables)]


def fill_tables(order: Sequence[str], sizes: Sequence[int], cost: Cost) -> list[list[str]]:
    """From the top down, each seat goes to the first nearby player who costs the least."""
    left, tables = list(order), []
    for size in sizes:
        table = [left.pop(0)]
        while len(table) < size:
            best, least = 0, None
            for index, player in enumerate(left[:NEARBY]):
                added = sum(cost(player, other) for other in table)
                if least is None or added < least:
                    best, least = index, added
                if not added:
                    break
            table.append(left.pop(best))
        tables.append(table)
    return tables


def improve(tables: list[list[str]], cost: Cost) -> None:
    """Swap players between nearby tables wherever that lowers the cost."""

    def at(table: list[str], player: str, instead_of: str) -> int:
        return sum(cost(player, other) for other in table if other != instead_of)

    for index, table in reversed(list(enumerate(tables))):
        near = [index + step * side for step in range(1, NEARBY // 4) for side in (1, -1)]
        others = [tables[it] for it in near if 0 <= it < len(tables)]
        for seat, one in enumerate(table):
            if not (now := at(table, one, one)):
                continue
            for other, place, two in ((it, *each) for it in others for each in enumerate(it)):
                if at(table, two, one) + at(other, one, two) < now + at(other, two, two):
                    table[seat], other[place] = two, one
                    break


def is_allowed(table: Sequence[str], apart: set[Pair]) -> bool:
    return not any((one, other) in apart for one in table for other in table)


def seated(table: Sequence[str], rows: Rows, partners: Sequence[int] = ()) -> Game:
    """Each takes the seat that they have had least, and if possible not their last one.

    Before that, each gets the partner whom they have had least.
    """
    had = {it: [cell.seat for cell in rows[it] if cell.opponents] for it in table}

    def cost(player: str, seat: int) -> float:
        return had[player].count(seat) + (had[player][-1:] == [seat]) / 4

    def costs(players: Sequence[str]) -> tuple[int, float]:
        pairs = ((player, players[it]) for player, it in zip(players, partners, strict=True))
        repeats = sum(cell.partner == other for one, other in pairs for cell in rows[one])
        return repeats, sum(cost(player, seat) for seat, player in enumerate(players))

    if partners:
        best: Sequence[str] = min(permutations(table), key=costs)
        return Game(list(best))
    players, is_better = list(table), True
    while is_better:
        is_better = False
        for a in range(len(players)):
            for b in range(a):
                one, two = players[a], players[b]
                if cost(one, b) + cost(two, a) < cost(one, a) + cost(two, b):
                    players[a], players[b], is_better = two, one, True
    return Game(players)
