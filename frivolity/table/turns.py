"""Whose turn it is: asking the game, keeping the clocks in step, and what everyone may know."""

from collections.abc import Sequence

from frivolity.game.game import Move, Told
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value
from frivolity.table import clock_options, outages
from frivolity.table.clocks import Action, Turn
from frivolity.table.containment import RulesetError
from frivolity.table.effects import Report
from frivolity.table.match import TABLE, Entry
from frivolity.table.table import Table


def current(table: Table) -> Turn:
    """The truth, which may be a secret."""
    if not (table.playing and table.match and table.state in IN_PLAY):
        return Turn()
    if clocks := table.playing.clocks:
        return Turn(clocks.waiting, clocks.is_secret)
    return _ask(table)


def deadlines(table: Table) -> dict[str, float]:
    """When each running clock runs out, in the table's time."""
    playing = table.playing
    if not (playing and playing.clocks and table.state in IN_PLAY):
        return {}
    return {seat: playing.epoch + time for seat, time in playing.clocks.deadlines().items()}


def public(table: Table) -> dict[str, Value]:
    """The value of `frivolity.get_turn`."""
    turn, playing = current(table), table.playing
    shown: dict[str, Value] = {"waiting": list(turn.waiting), "clocks": {}}
    if playing and turn.secret:
        shown["waiting"] = [seat for seat in playing.history if seat not in table.eliminated]
        shown["secret"] = True
    if playing and playing.clocks:
        shown["clocks"] = playing.clocks.shown(table.terms, table.game_time)
        if playing.clocks.own_bots:
            shown["cannot_run_out"] = list(table.in_order(playing.clocks.own_bots))
        notice = max(playing.clocks.since - table.game_time, 0)
        delay = round(notice + (outages.standstill_end(table) or table.now) - table.now, 3)
        if delay and table.state in IN_PLAY:
            shown["starts_in"] = delay
    return shown


def option_clocks(table: Table, *, at_last_step: bool = False) -> dict[str, float]:
    """What `CLOCKS` stands for. Empty unless the game's options have set the table's clock."""
    clocks = table.playing.clocks if table.playing else None
    if not (clocks and clock_options.terms_set_by(table.ruleset, table.options)):
        return {}
    return clocks.shown(table.terms, 0 if at_last_step else table.game_time) | clocks.stopped


def stamp(table: Table, shown: dict[str, Value]) -> object:
    """Changes when `shown` does, but not as it counts down, and not with a secret move."""
    playing = table.playing
    if not (playing and (clocks := playing.clocks) and table.state in IN_PLAY):
        return shown
    if clocks.is_secret:
        times = dict.fromkeys(clocks.left, clocks.secret_since)
    else:
        times = clocks.left | clocks.deadlines()
    return shown["waiting"], times, playing.epoch, outages.standstill_end(table)


def listed_moves(table: Table, seat: str) -> list[Move]:
    """The moves that the rules list for a seat, if its clock or `yet_to_play` depends on them."""
    assert table.playing and table.match
    clocks = table.playing.clocks
    matters = (clocks and seat in clocks.waiting) or (seat != TABLE and table.playing.yet_to_play)
    if not (matters and table.ruleset.lists_moves):
        return []
    try:
        return [] if table.match.context.result else table.match.legal_moves(seat, table.game_time)
    except RulesetError as error:
        table.effects.append(Report(error))
        return []


def advance(table: Table, entry: Entry, told: list[Told], listed: Sequence[Move] = ()) -> None:
    """The game has accepted an entry. `listed` is what `listed_moves` gave for its seat before."""
    assert table.playing and table.match
    if clocks := table.playing.clocks:
        expected = _is_expected(table, entry, listed)
        reopens = not expected and _has_more_choice(listed, listed_moves(table, entry.seat))
        is_public = any(each.reaches(None) for each in told)
        action = Action(entry.seat, is_public, expected, reopens, table.match.context.ends_turn)
        clocks.advance(table.terms, entry.time, _ask(table), action)
        table.changed = True


def note_who_played(
    table: Table,
    entry: Entry,
    listed: Sequence[Move],
    waited_for: Sequence[str],
    eliminated: Sequence[str],
) -> None:
    """The last three arguments are as they were before the game accepted the entry.

    A step of play that puts a seat out, as a village's vote does, counts for that seat and for all
    that it did not wait for. Otherwise to keep silent would be a way to void the game.
    """
    playing = table.playing
    assert playing
    if not (playing.yet_to_play and _is_play(table, entry, listed, waited_for)):
        return
    put_out = set(table.eliminated) - set(eliminated)
    played = {entry.seat, *put_out, *(waited_for if put_out else ())} - set(playing.forfeited)
    if not played.isdisjoint(playing.yet_to_play):
        playing.yet_to_play = [seat for seat in playing.yet_to_play if seat not in played]
        table.changed = True


def _is_play(table: Table, entry: Entry, listed: Sequence[Move], waited_for: Sequence[str]) -> bool:
    """A timer, or a move that the game waited for. If it waited for nobody, any move."""
    assert table.playing and table.match
    if entry.seat == TABLE:
        return entry.name == "timer"
    if not waited_for:
        return True
    if entry.seat not in waited_for:
        return False
    if listed or entry.name in table.ruleset.turn_bound:
        return _is_expected(table, entry, listed)
    # With no list, a move that any seat may make is judged by what came of it.
    passed_turn = not table.match.context.result and entry.seat not in current(table).waiting
    return passed_turn or not table.ruleset.turn_bound


def _is_expected(table: Table, entry: Entry, listed: Sequence[Move]) -> bool:
    if not listed:
        return entry.name in table.ruleset.turn_bound
    named = [move for move in listed if move.name == entry.name]
    exact = [move for move in named if list(move.args) == list(entry.args)]
    return any(not move.optional for move in exact or named)


def _has_more_choice(before: Sequence[Move], after: Sequence[Move]) -> bool:
    old, new = ([move for move in moves if not move.optional] for moves in (before, after))
    return len(new) > len(old) and all(move in new for move in old)


def _ask(table: Table) -> Turn:
    assert table.match
    if table.match.context.result:
        return Turn()
    try:
        waiting = table.match.waiting_for(table.game_time)
        secret = table.match.turn_is_secret()
    except RulesetError as error:
        table.effects.append(Report(error))
        return Turn()
    return Turn([seat for seat in waiting if seat not in table.eliminated], secret)
