"""Checks of the hooks `view` and `waiting_for`."""

from frivolity.kit.check.findings import Flaw, Kind
from frivolity.kit.check.fork import Fork, first_difference
from frivolity.kit.check.state_diff import differences
from frivolity.table.match import Match


def check_waiting_for(match: Match, time: float) -> None:
    if "waiting_for" not in match.ruleset.hooks:
        return
    named = match.waiting_for(time)
    awaited = {
        seat: [move for move in match.legal_moves(seat, time) if not move.optional]
        for seat in match.context.players
    }
    if not (any(awaited.values()) or match.context.timers):
        return  # The game is stuck, which is reported as such.
    for seat, expected in awaited.items():
        if seat in named and not expected:
            text = f"waiting_for names {seat}, for whom legal_moves has no move to wait for."
            raise Flaw(Kind.TURN, text, "named")
        if expected and seat not in named:
            text = f"waiting_for leaves out {seat}, whose move {expected[0]} is not optional."
            raise Flaw(Kind.TURN, text, "left out")


def check_side_effects(match: Match) -> None:
    """In a rebuilt game, where no view has been asked for yet."""
    if not match.ruleset.has_view and "waiting_for" not in match.ruleset.hooks:
        return
    fork = Fork(match)
    before = fork.facts()
    fork.match.waiting_for(fork.time)
    _require_unchanged("waiting_for", differences(before, fork.facts()))
    views = [call for viewer in fork.viewers for call in fork.view(viewer)]
    _require_unchanged("view", differences(before, fork.facts()))
    again = [call for viewer in fork.viewers for call in fork.view(viewer)]
    if views != again:
        text = f"Asked twice, view gives two answers: {first_difference(views, again)}."
        raise Flaw(Kind.VIEW, text, "unsteady")


def _require_unchanged(hook: str, changes: list[str]) -> None:
    if changes:
        raise Flaw(Kind.VIEW, "\n  ".join([f"{hook} changes the game:", *changes[:5]]), hook)
