"""A game's journal as one viewer saw it, step by step."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from frivolity.game.game import Call, Result, Viewer
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.values import MAX_BYTES, Value, weight
from frivolity.table import turns
from frivolity.table.match import TABLE, Entry, Match, ReplayError, RulesetError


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
    ruleset: Ruleset,
    journal: Iterable[Sequence[Value]],
    viewer: Viewer,
    record: Mapping[str, Value] | None = None,
) -> Iterator[Step]:
    """The steps of a stored journal that showed the viewer something.

    If the rules have changed the game, or end it otherwise than its record says, `ReplayError` is
    raised before the first step.
    """
    entries = list(map(Entry.load, journal))
    checked = Match(ruleset)
    checked.restore(entries)
    if record and not _ends_as_recorded(checked.context.result, record):
        raise ReplayError("the game no longer ends as its record says")
    match, shown = Match(ruleset, tracks_positions=False), None
    standing = set(checked.standing_steps())
    for number, (entry, told) in enumerate(match.replay(entries)):
        if number not in standing:
            continue
        own_move = Call(entry.name, *entry.args) if entry.seat == viewer else None
        has_clocks = turns.terms_set_by(ruleset, match.context.options)
        clocks = entry.turn["clocks"] if entry.turn and has_clocks else {}
        heard = [each.call for each in told if each.reaches(viewer)]
        calls = [Call(call.name, *turns.fill(call.args, clocks)) for call in heard]
        try:
            view = turns.fill(match.view(viewer), clocks) if ruleset.has_view else None
        except RulesetError as error:
            raise ReplayError("the game's view fails") from error
        changed, shown = None if view == shown else view, view
        step = Step(entry.time, own_move, calls, changed, entry.turn, _forfeits(entry))
        if own_move or calls or step.view is not None or step.forfeits:
            yield from _in_parts(step)


def _ends_as_recorded(result: Result | None, record: Mapping[str, Value]) -> bool:
    """Notes and history may be worded anew, so long as they keep their numbers."""
    forfeited = {each["seat"] for each in record.get("forfeits", ())}
    if not result:
        return bool(forfeited) or not record["finished"]

    def ranking(places: Iterable[Iterable[str]]) -> list[set[str]]:
        return list(filter(None, (set(place) - forfeited for place in places)))

    unplaced = set(record["seats"]).difference(*result.places)
    has_places = ranking([*result.places, unplaced]) == ranking(record["winners"])
    if not (record.get("aborted") or (record["finished"] and has_places)):
        return False
    return all(_numbers(record.get(key)) <= _numbers(each) for key, each in result.extras.items())


def _numbers(value: Value) -> Counter[str]:
    return Counter(re.findall(r"\d+", json.dumps(value, ensure_ascii=False)))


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
