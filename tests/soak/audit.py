"""Holding what the players and the bookkeeper were told against what the host has stored.

A seat's testimony of a game is a list of stretches. Each is the calls that it got in a row, from
the game's start or from a burst up to the next outage, with a mark where a move of its own was
answered with `ok`. The journal must account for every stretch, and for their order.
Players cannot tell one host from another, so two hosts that told different stories fail this too.
"""

from typing import NamedTuple

from frivolity.game.ruleset import load_ruleset
from frivolity.store.records import ALL
from frivolity.table.match import Entry, Match, ReplayError

START, END = "volity.start_game", "volity.end_game"
BURST, BURST_END = "volity.game_has_started", "volity.state_sent"
ACCEPTED = "ok"


class Step(NamedTuple):
    """One entry of a journal, as one seat should have seen it."""

    live: list[tuple]
    burst: list[tuple]
    """What it would be sent on coming back just after this entry."""


def audit(store, testimony, records):
    """Yield the findings. `testimony` is by game id and seat, and `records` by game id."""
    games = {game.id: game for game in store.finished_games(most=ALL)}
    for game_id in sorted((testimony.keys() | records.keys()) - games.keys()):
        yield f"{game_id}: the store has no such finished game"
    for game in games.values():
        problems = examine(game, store.journal(game.id), testimony.get(game.id, {}))
        yield from (f"{game.id}: {problem}" for problem in problems)
        if game.id not in records:
            yield f"{game.id}: the bookkeeper has no record"
        elif any(record != game.record for record in records[game.id]):
            yield f"{game.id}: the bookkeeper has another record than the store"


def examine(game, journal, testimony):
    if not testimony:
        yield "no player knows of it"
    match = Match(load_ruleset(game.ruleset))
    views = {seat: [] for seat in testimony}
    try:
        for entry, told in match.replay(Entry(*each) for each in journal):
            for seat, steps in views.items():
                steps.append(_step(match, entry, told, seat))
    except ReplayError as error:
        yield f"its journal does not replay: {error}"
        return
    result = match.context.result if journal else None
    if not (result and game.record["finished"]):
        yield "it was not played to its end"
    elif game.record["winners"] != result.places:
        yield "its record has other winners than its journal"
    for seat, stretches in testimony.items():
        if stretch := _unaccounted(stretches, views[seat]):
            yield f"the journal does not bear out what {seat} was told: {stretch}"


def _step(match, entry, told, seat):
    live = [(ACCEPTED, entry.name, *entry.args)] if entry.seat == seat else []
    live += _on_the_wire(each.call for each in told if each.reaches(seat))
    if match.context.result:
        return Step([*live, (END,)], [])
    return Step(live, [(BURST,), *_on_the_wire(match.describe(seat, entry.time)), (BURST_END,)])


def _on_the_wire(calls):
    return [(f"game.{call.name}", *call.args) for call in calls]


def _unaccounted(stretches, steps):
    """The first stretch that fits nowhere at or after the step where the last one ended."""
    reached = 0
    for stretch in stretches:
        if stretch[0] == (START,):
            ends = [] if reached else [_follow(stretch, [(START,)], steps, -1)]
        else:
            ends = (_follow(stretch, steps[n].burst, steps, n) for n in range(reached, len(steps)))
        reached = next((end for end in ends if end is not None), None)
        if reached is None:
            return stretch
    return None


def _follow(stretch, opening, steps, number):
    """The step that a stretch ends in, if it is `opening` and then what follows step `number`."""
    expected = list(opening)
    while len(expected) < len(stretch) and number + 1 < len(steps):
        number += 1
        expected += steps[number].live
    return max(number, 0) if expected[: len(stretch)] == stretch else None
