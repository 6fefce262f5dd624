"""What happens next in a tournament, whatever its format."""

from frivolity.tournament import arena, knockout, round_robin, swiss, tables
from frivolity.tournament.model import Over, Round, Tournament


def next_step(
    tournament: Tournament, dutch: swiss.Dutch, is_time_up: bool = False
) -> Round | Over | None:
    """A round to append to `rounds`, or the end, or None while it must wait for something.

    It changes nothing. It is as slow as `dutch`, so a host calls it in a thread, on a `snapshot`.
    Ask again after each round, result, entry and withdrawal: a league has several rounds at once.
    """
    settings = tournament.settings
    open_rounds = sum(not round_.is_over for round_ in tournament.rounds)
    if is_time_up:
        return None if open_rounds else Over("time_up")
    if settings.format == "arena":
        return arena.pair(tournament)
    at_once = settings.at_once if settings.format == "round-robin" else 1
    if at_once and open_rounds >= at_once:
        return None
    step = _pair(tournament, dutch)
    return None if open_rounds and isinstance(step, Over) else step


def _pair(tournament: Tournament, dutch: swiss.Dutch) -> Round | Over:
    settings = tournament.settings
    if settings.format == "swiss" and len(tournament.rounds) >= settings.rounds:
        return Over("complete")
    is_two_seats = settings.seats == 2
    goes_on_by_walkovers = tournament.rounds and is_two_seats and settings.format != "swiss"
    if len(tournament.active()) < settings.least and not goes_on_by_walkovers:
        return Over("too_few")
    if settings.format == "knockout":
        return knockout.pair(tournament)
    if settings.format == "swiss":
        return swiss.pair(tournament, dutch) if is_two_seats else tables.pair_swiss(tournament)
    return round_robin.pair(tournament) if is_two_seats else tables.pair_round_robin(tournament)
