"""A game's journal as one viewer saw it, step by step."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from frivolity.game.calls import Call
from frivolity.game.context import Viewer
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.values import MAX_BYTES, Value, weight
from frivolity.table.containment import Guard, RulesetError
from frivolity.table.match import TABLE, Entry, Match, ReplayError


class Step(NamedTuple):
    time: float
    own_move: Call | None
    """Other seats' moves may be secret, and show only in what the game said of them."""
    told: list[Call]
    view: dict[str, Value] | None = None
    """The viewer's view, if the step changed it."""
    turn: Mapping[str, Value] | None = None
    """Under terms, the turn and the clocks."""
    forfeits: Sequence[dict[str, str]] = ()

    def dump(self) -> dict[str, Value]:
        """As `frivolity.get_replay` lists it."""
        dumped = {"time": self.time, "calls": [[call.name, *call.args] for call in self.told]}
        more = {"view": self.view, "turn": self.turn, "forfeits": list(self.forfeits) or None}
        return dumped | {name: value for name, value in more.items() if value is not None}


def steps(
    ruleset: Ruleset, journal: Iterable[Sequence[Value]], viewer: Viewer, guard: Guard = nullcontext
) -> Iterator[Step]:
    """The steps of a stored journal that showed the viewer something. Raises `ReplayError`."""
    match = Match(ruleset, guard)
    shown = None
    for entry, told in match.replay(map(Entry.load, journal)):
        own_move = Call(entry.name, *entry.args) if entry.seat == viewer else None
        calls = [each.call for each in told if each.reaches(viewer)]
        try:
            view = match.view(viewer) if ruleset.has_view else None
        except RulesetError as error:
            raise ReplayError("the game's view fails") from error
        changed, shown = None if view == shown else view, view
        step = Step(entry.time, own_move, calls, changed, entry.turn, _forfeits(entry))
        if own_move or calls or step.view is not None or step.forfeits:
            yield from _in_parts(step)


def _forfeits(entry: Entry) -> list[dict[str, str]]:
    if (entry.seat, entry.name) != (TABLE, "forfeit"):
        return []
    seats, reason, _ = entry.args
    return [{"seat": seat, "reason": reason} for seat in seats]


def _in_parts(step: Step) -> list[Step]:
    """A step that is too large for one reply becomes several, with the view last."""
    if weight(step.dump()) <= MAX_BYTES:
        return [step]
    parts = [Step(step.time, None, [call]) for call in step.told]
    if step.view is not None:
        parts.append(Step(step.time, None, [], step.view))
    return [step._replace(told=parts[0].told, view=parts[0].view), *parts[1:]]
