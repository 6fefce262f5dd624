"""The points of a game, and each player's row of the crosstable."""

from typing import Literal

from msgspec import Struct, field

from frivolity.tournament.model import Game, Settings, Tournament

STREAK = 2
"""After this many wins in a row, an arena's games count double."""

Kind = Literal["playing", "played", "walkover", "absent", "bye", "late", "missed"]


class Cell(Struct, omit_defaults=True):
    """What one round was for one player. A `walkover` is a game to which nobody else came."""

    round: int
    kind: Kind
    points: float = 0
    opponents: list[str] = field(default_factory=list)
    seat: int = 0
    is_win: bool = False
    table: str = ""
    partner: str = ""


Rows = dict[str, list[Cell]]


def points_of(settings: Settings, game: Game) -> dict[str, float]:
    """Nothing while it is in play. Those who tie share their places' points."""
    if game.result is None:
        return {}
    points = dict.fromkeys(game.result.absent, 0.0)
    below = last = len(game.players) - 1
    for place in (*game.result.places, game.players):
        tied = [player for player in place if player not in points]
        for player in tied:
            points[player] = settings.win * (below - (len(tied) - 1) / 2) / last
        below -= len(tied)
    return points


def rows_of(tournament: Tournament) -> Rows:
    """By seed. Each has a cell for every round, but in an arena or knockout only for its games."""
    settings = tournament.settings
    rows: Rows = {entrant.id: [] for entrant in tournament.seeded()}
    for number, round_ in enumerate(tournament.rounds, 1):
        for game in round_.games:
            _add_game(rows, number, settings, game)
        for player in round_.byes:
            rows[player].append(Cell(number, "bye", bye_points(settings)))
        if settings.format in ("swiss", "round-robin"):
            has_draw = settings.format == "swiss" and number <= settings.late_draws
            for player, row in rows.items():
                if len(row) < number:
                    is_late = has_draw and number <= tournament.entrants[player].joined
                    late = Cell(number, "late", settings.win / 2)
                    row.append(late if is_late else Cell(number, "missed"))
    if settings.format == "arena":
        for row in rows.values():
            _double_streaks(row)
    return rows


def bye_points(settings: Settings) -> float:
    if settings.seats > 2:
        return settings.win / 2
    return 1 if settings.format == "swiss" else 0


def total(row: list[Cell]) -> float:
    return round(sum(cell.points for cell in row), 6)


def count(row: list[Cell], *kinds: Kind) -> int:
    return sum(cell.kind in kinds for cell in row)


def _add_game(rows: Rows, number: int, settings: Settings, game: Game) -> None:
    result = game.result
    points = points_of(settings, game)
    for seat, player in enumerate(game.players):
        others = game.players[:seat] + game.players[seat + 1 :]
        partner = game.players[settings.partners[seat]] if settings.partners else ""
        opponents = [it for it in others if it != partner]
        cell = Cell(number, "playing", 0, opponents, seat, table=game.table, partner=partner)
        if result is not None:
            cell.points = points[player]
            if player in result.absent:
                cell.kind = "absent"
            elif len(result.absent) == len(others):
                cell.kind = "walkover"
            else:
                cell.kind = "played"
                cell.is_win = min(points.values()) < cell.points == max(points.values())
        rows[player].append(cell)


def _double_streaks(row: list[Cell]) -> None:
    wins = 0
    for cell in row:
        if cell.kind != "walkover":
            cell.points *= 2 if wins >= STREAK else 1
            wins = wins + 1 if cell.is_win else 0
