"""What may be asked of a tournament. Each function raises `Problem` before it changes anything."""

from collections.abc import Collection

from frivolity.protocol.problems import Problem
from frivolity.tournament.model import Entrant, Forbidden, Game, Result, Settings, Tournament

MOST_PLAYERS = {"swiss": 9999, "round-robin": 200, "knockout": 4096, "arena": 10_000}
"""A Swiss has what the columns of a TRF file can hold."""
OWN_SETTINGS = {
    "swiss": ("rounds", "late_draws"),
    "round-robin": ("cycles", "at_once"),
    "knockout": ("match_games", "playoff_games"),
    "arena": ("minutes",),
}
"""What only that format reads."""


def check_asked(format_: str, asked: Collection[str]) -> None:
    """`asked` names what the organiser has given a value."""
    for other, settings in OWN_SETTINGS.items():
        for setting in settings:
            if other != format_ and setting in asked:
                raise Problem("setting_of_other_format", {"setting": setting, "format": other})


def check(
    settings: Settings, sizes: Collection[int], has_winner: bool = True, players: int | None = None
) -> None:
    """`sizes` are the numbers that the game can seat, and `players` the most that can enter."""
    if settings.least > settings.seats:
        raise Problem("least_seats_above_seats")
    if settings.least < 2:
        raise Problem("tournament_for_one")
    for size in range(settings.least, settings.seats + 1):
        if size not in sizes:
            raise Problem("table_size_unplayable", {"size": size})
    if not has_winner:
        raise Problem("tournament_needs_winner")
    if settings.format == "knockout" and settings.seats != 2:
        raise Problem("knockout_needs_two_seats")
    if players is None:
        return
    if players < settings.least:
        raise Problem("too_few_entrants", {"least": settings.least})
    if players > MOST_PLAYERS[settings.format]:
        raise Problem("tournament_full", {"most": MOST_PLAYERS[settings.format]})
    most = players - 1 + players % 2
    if settings.format == "swiss" and settings.seats == 2 and settings.rounds > most:
        raise Problem("too_many_rounds", {"players": players, "most": most})


def enter(tournament: Tournament, player: str, name: str, rating: int = 0) -> None:
    """One who returns is the same entrant, with the byes and the missed rounds that they had."""
    if player in tournament.entrants:
        tournament.entrants[player].is_withdrawn = False
        return
    most = MOST_PLAYERS[tournament.settings.format]
    if len(tournament.entrants) >= most:
        raise Problem("tournament_full", {"most": most})
    if not takes_entries(tournament):
        raise Problem("entries_closed")
    tournament.entrants[player] = Entrant(player, name, rating, len(tournament.rounds))


def takes_entries(tournament: Tournament) -> bool:
    settings, paired = tournament.settings, len(tournament.rounds)
    match settings.format:
        case "swiss":
            return paired < settings.rounds
        case "round-robin":
            return paired <= len(tournament.entrants) * settings.cycles // 2 // settings.win
        case "knockout":
            return not paired
        case "arena":
            return True


def withdraw(tournament: Tournament, player: str) -> None:
    """Their games in play go on. Before the first round, the entry is simply taken back."""
    entrant = _entrant(tournament, player)
    if tournament.rounds:
        entrant.is_withdrawn = True
    else:
        del tournament.entrants[player]


def forbid(tournament: Tournament, one: str, other: str) -> None:
    if _entrant(tournament, one) is _entrant(tournament, other):
        raise Problem("forbid_needs_two")
    if tournament.settings.format == "knockout":
        raise Problem("knockout_cannot_forbid")
    if (one, other) not in tournament.kept_apart():
        tournament.forbidden.append(Forbidden((one, other), len(tournament.rounds)))


def record(tournament: Tournament, game: Game, result: Result) -> None:
    """Enter a result or correct one. A first result withdraws those who were absent."""
    named = [player for place in (*result.places, result.absent) for player in place]
    if len(set(named)) < len(named) or not {*named, *result.scores} <= set(game.players):
        raise Problem("result_names_others")
    if game.result is None:
        for player in result.absent:
            tournament.entrants[player].is_withdrawn = True
    game.result = result


def unfinished_result(settings: Settings, game: Game) -> Result:
    """For a game that is still in play when time is up."""
    is_draw = settings.unfinished == "draw"
    return Result([game.players]) if is_draw else Result(absent=game.players)


def _entrant(tournament: Tournament, player: str) -> Entrant:
    if player not in tournament.entrants:
        raise Problem("not_an_entrant")
    return tournament.entrants[player]
