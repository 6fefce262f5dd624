"""Ranks and tie-breaks. For two seats these are FIDE's (Handbook C.07, February 2026)."""

from collections.abc import Callable
from statistics import fmean
from typing import Literal

from msgspec import Struct

from frivolity.tournament.knockout import stages_reached
from frivolity.tournament.model import Settings, Tournament
from frivolity.tournament.scoring import Cell, rows_of, total

TieBreak = Literal[
    "buchholz_cut", "buchholz", "sonneborn_berger", "direct", "wins", "score", "opponents"
]
_BY_CHOICE = ("absent", "late", "missed")
"""The rounds that FIDE calls voluntarily unplayed."""


class Standing(Struct):
    rank: int
    """Shared by those whom no tie-break parts."""
    player: str
    name: str
    points: float
    tie_breaks: list[float]
    """In the order of `tie_breaks_of`."""
    cells: list[Cell]
    rating: int
    is_withdrawn: bool


def tie_breaks_of(settings: Settings) -> list[TieBreak]:
    if settings.format == "knockout":
        return []
    if settings.format == "arena":
        return ["wins"]
    if settings.seats > 2:
        return ["score", "wins", "opponents"]
    if settings.format == "swiss":
        return ["buchholz_cut", "buchholz", "sonneborn_berger", "wins"]
    return ["direct", "wins", "sonneborn_berger"]


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. A knockout ranks by the stage reached, and the other formats by points."""
    settings, rows = tournament.settings, rows_of(tournament)
    points = {player: total(row) for player, row in rows.items()}
    is_swiss = settings.format == "swiss"
    adjusted = {it: _adjusted(row) for it, row in rows.items()} if is_swiss else points

    def opposition(player: str, cell: Cell) -> float:
        """In a Swiss, an unplayed round counts as a game against one with the same score."""
        if cell.opponents and (cell.kind in ("played", "playing") or not is_swiss):
            return adjusted[cell.opponents[0]]
        most = adjusted[cell.opponents[0]] if cell.opponents else len(tournament.rounds) / 2
        return min(points[player], most)

    def buchholz(player: str) -> float:
        return sum(opposition(player, cell) for cell in rows[player])

    def cut(player: str) -> float:
        cells = [it for it in rows[player] if it.kind in _BY_CHOICE] or rows[player]
        return min((opposition(player, cell) for cell in cells), default=0)

    scores = _scores(tournament) if "score" in tie_breaks_of(settings) else {}
    measures: dict[TieBreak, Callable[[str], float]] = {
        "buchholz": buchholz,
        "buchholz_cut": lambda it: buchholz(it) - cut(it),
        "sonneborn_berger": lambda it: sum(c.points * opposition(it, c) for c in rows[it]),
        "direct": lambda it: sum(
            c.points for c in rows[it] if c.opponents and points[c.opponents[0]] == points[it]
        ),
        "wins": lambda it: sum(c.is_win for c in rows[it]),
        "score": scores.__getitem__,
        "opponents": lambda it: sum(points[other] for c in rows[it] for other in c.opponents),
    }
    used = [measures[name] for name in tie_breaks_of(settings)]
    breaks = {it: [round(float(measure(it)), 6) for measure in used] for it in rows}
    first = stages_reached(tournament) if settings.format == "knockout" else points
    keys = {it: (first[it], breaks[it]) for it in rows}
    ranked: list[Standing] = []
    for rank, it in enumerate(sorted(rows, key=keys.__getitem__, reverse=True), 1):
        shared = ranked[-1].rank if ranked and keys[ranked[-1].player] == keys[it] else rank
        who = tournament.entrants[it]
        ranked.append(
            Standing(
                shared, it, who.name, points[it], breaks[it], rows[it], who.rating, who.is_withdrawn
            )
        )
    return ranked


def _scores(tournament: Tournament) -> dict[str, float]:
    """A round with no score counts as the event's mean, since in Hearts 0 would be the best."""
    own: dict[str, list[float]] = {player: [] for player in tournament.entrants}
    for game in tournament.games():
        for player, score in game.result.scores.items() if game.result else ():
            own[player].append(score)
    mean = fmean([score for each in own.values() for score in each] or [0])
    return {it: sum(each) + mean * (len(tournament.rounds) - len(each)) for it, each in own.items()}


def _adjusted(row: list[Cell]) -> float:
    """A score as opponents count it: the rounds since the player left for good are draws."""
    last = max((cell.round for cell in row if cell.kind not in _BY_CHOICE), default=0)
    return sum(0.5 if it.round > last and not it.opponents else it.points for it in row)
