"""A seat loses by running out of time, resigning or staying away."""

from random import Random

from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.table import bots, lifecycle, turns
from frivolity.table.effects import Report
from frivolity.table.match import TABLE, Entry, ReplayError, RulesetError
from frivolity.table.table import Forfeit, Reason, Table

MOST_LATE_MOVES = 10
"""Of one seat, once a secret turn's countdown has ended. That turn must end some time."""


def run_out_of_time(table: Table, seats: list[str]) -> None:
    """A forfeit in a secret turn would show who had a move, so there the table makes the move."""
    try:
        if turns.current(table).secret and _move_for(table, seats[0]):
            return
    except ReplayError as error:
        lifecycle.hold(table, error)
        return
    except RulesetError as error:
        table.effects.append(Report(error))
    except (Refusal, Fault):
        pass
    forfeit(table, seats, "time")


def _move_for(table: Table, seat: str) -> bool:
    """Not for a seat that has yet to play, whose forfeit ends the game and its secrets."""
    playing, match = table.playing, table.match
    assert playing and playing.clocks and match
    countdown_end = playing.clocks.secret_since + table.terms.allowance
    late = sum(each.seat == seat and each.time >= countdown_end for each in match.journal)
    moves = [move for move in turns.listed_moves(table, seat) if not move.optional]
    if not moves or late >= MOST_LATE_MOVES or seat in playing.yet_to_play:
        return False
    move = Random(f"late {match.step_seed(len(match.journal))}").choice(moves)
    if turns.play(table, Entry(table.game_time, seat, move.name, move.args)):
        lifecycle.finish(table)
    return True


def forfeit(table: Table, seats: list[str], reason: Reason) -> None:
    playing = table.playing
    assert playing
    playing.forfeits.append(Forfeit(seats, reason))
    staying = playing.history.keys() - playing.forfeited
    # With two seats left, those that have yet to play may still do so.
    never_play = set(playing.yet_to_play) - (staying if len(staying) > 1 else set())
    aborts = bool(table.terms and never_play)
    for seat in seats:
        if playing.clocks:
            playing.clocks.remove(table.terms, table.game_time, seat)
        table.note("forfeit", seat=seat, reason=reason, players=list(playing.history[seat]))

    _journal(table, seats, reason, bool(staying) and not aborts and table.state in IN_PLAY)
    result = table.match.context.result if table.match else None
    if aborts or result or not _can_play_on(table, staying):
        lifecycle.end(table, "forfeit", result=result)
    else:
        for player in list(table.players.values()):
            if player.seat in seats:
                bots.unseat(table, player)
                player.held = None


def _journal(table: Table, seats: list[str], reason: Reason, tell_rules: bool) -> None:
    """No fault in the rules can undo a forfeit."""
    if not table.match:
        return
    try:
        turns.step(table, Entry(table.game_time, TABLE, "forfeit", [seats, reason, tell_rules]))
    except ReplayError as error:
        lifecycle.hold(table, error)
    except RulesetError as error:
        table.effects.append(Report(error))
        if tell_rules:
            _journal(table, seats, reason, tell_rules=False)


def _can_play_on(table: Table, staying: set[str]) -> bool:
    """An eliminated seat counts, as it may yet win with its team, or have won already."""
    assert table.playing
    needs_bot = not set(table.playing.forfeited) <= set(table.eliminated)
    if not table.match or (needs_bot and not table.ruleset.bots):
        return False
    return len(staying) > 1 and bool(staying & table.players.seats_of_people())
