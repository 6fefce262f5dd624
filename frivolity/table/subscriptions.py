"""`frivolity.update`: what an event changed for a subscriber, so that it need not ask."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from frivolity.game.context import Viewer
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import MAX_BYTES, Value, weight
from frivolity.table import calls, outages, timers, turns
from frivolity.table.containment import RulesetError
from frivolity.table.effects import Append, Report, Send
from frivolity.table.roster import Participant
from frivolity.table.table import Table


def _deadlines(table: Table) -> object:
    running = dict(table.match.context.timers) if table.match else {}
    absences = table.deadlines.get("departure"), timers.absences(table)
    return running, timers.game_deadlines(table), absences, outages.standstill_end(table)


MEMBERS: dict[str, Callable[[Table], object] | None] = {
    "options": None,
    "game": None,
    "terms": None,
    "objection": None,
    "table": None,
    "turn": turns.stamp,
    "timers": _deadlines,
    "moves": None,
    "view": None,
}
"""Each is what `frivolity.get_NAME` gives, which must depend only on the caller's seat and viewer.

A member that ticks has a function for what to compare in its place. Otherwise it would be sent
after every event, and so betray secret moves.
"""
PRIVATE = ("moves", "view")
"""The other members are the same for everyone, and are worked out once."""


def publish(table: Table) -> None:
    """End the event with an update for each subscriber that it told, or changed, anything."""
    if not table.subscribers:
        return
    told = {jid for each in table.effects if isinstance(each, Send) for jid in each.recipients}
    changed = table.changed or any(isinstance(each, Append) for each in table.effects)
    audiences: dict[tuple[str | None, Viewer], list[Participant]] = {}
    for player in table.players.listeners():
        if player.jid in table.subscribers and (changed or player.jid in told):
            audiences.setdefault((player.seat, table.viewer(player)), []).append(player)
    if table.ruleset.sends_view:
        _withhold_view_calls(table)
    if not audiences:
        return
    anyone = next(iter(audiences.values()))[0]
    public = {name: _ask(table, anyone, name) for name in MEMBERS if name not in PRIVATE}
    stamps = {name: stamp(table) for name, stamp in MEMBERS.items() if stamp}
    for audience in audiences.values():
        values = public | {name: _ask(table, audience[0], name) for name in PRIVATE}
        _update(table, audience, told, values, values | stamps)


def _update(
    table: Table,
    audience: list[Participant],
    told: set[str],
    values: dict[str, Value],
    current: dict[str, object],
) -> None:
    news: dict[int, tuple[str, ...]] = {}
    """By the identity of what was known, which nearly all of an audience share."""
    recipients: dict[tuple[str, ...], list[str]] = {}
    for jid, known in [(player.jid, table.subscribers[player.jid]) for player in audience]:
        if id(known) not in news:
            news[id(known)] = tuple(name for name in MEMBERS if known.get(name) != current[name])
        if news[id(known)] or jid in told:
            recipients.setdefault(news[id(known)], []).append(jid)
        table.subscribers[jid] = current
    for names, jids in recipients.items():
        for part in _in_parts({name: values[name] for name in names}):
            table.effects.append(Send(jids, "frivolity.update", [part]))


def _ask(table: Table, player: Participant, name: str) -> Value:
    """A member is empty where its call would be turned down."""
    try:
        return calls.answer(table, player.jid, f"frivolity.get_{name}", ())
    except (Refusal, Fault):
        return {}
    except RulesetError as error:
        table.effects.append(Report(error))
        return {}


def _in_parts(update: dict[str, Value]) -> Iterator[dict[str, Value]]:
    """One struct or, if that is too large for a stanza, one for each member."""
    if len(update) < 2 or weight(update) <= MAX_BYTES:
        yield update
    else:
        *first, last = update
        yield from ({name: update[name], "more": True} for name in first)
        yield {last: update[last]}


def _withhold_view_calls(table: Table) -> None:
    """A subscriber has its view in the update, and is not sent it twice."""
    for index, effect in enumerate(table.effects):
        if isinstance(effect, Send) and effect.method == "game.view":
            others = [jid for jid in effect.recipients if jid not in table.subscribers]
            table.effects[index] = replace(effect, recipients=others)
