"""A seat loses by running out of time, resigning or staying away."""

from frivolity.protocol.states import IN_PLAY
from frivolity.table import bots, lifecycle
from frivolity.table.containment import RulesetError
from frivolity.table.effects import Report
from frivolity.table.match import TABLE, Entry, ReplayError
from frivolity.table.playing import Forfeit, Reason
from frivolity.table.table import Table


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
            playing.clocks.remove(seat)
        words = Forfeit([seat], reason).in_words()
        table.note("forfeit", words, seat=seat, reason=reason, players=list(playing.history[seat]))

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
        lifecycle.step(table, Entry(table.game_time, TABLE, "forfeit", [seats, reason, tell_rules]))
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
