"""`frivolity.update`: what an event changed for a subscriber, so that it need not ask."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from operator import ne

from frivolity.game.game import Viewer
from frivolity.protocol.values import Arguments, Unencodable, Value
from frivolity.table import turns
from frivolity.table.effects import Append, Send
from frivolity.table.table import Participant, Table

SETTLED = ("options", "game", "terms", "objection", "table")
"""These change only when the table's snapshot does."""
TICKING = ("turn", "timers")
PUBLIC = (*SETTLED, *TICKING)
"""The same for everyone, and so worked out once."""
PRIVATE = ("moves", "view")
"""These must depend only on the caller's seat and viewer."""
MEMBERS = (*PUBLIC, *PRIVATE)
"""Each is what `frivolity.get_NAME` gives."""


def publish(table: Table, ask: Callable[[Table, Participant, str], Value]) -> None:
    """End the event with an update for each subscriber that it told, or changed, anything."""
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
    known = [table.subscribers[each.jid] for players in audiences.values() for each in players]
    is_settled = not table.changed and all(known)
    public = {name: ask(table, anyone, name) for name in (TICKING if is_settled else PUBLIC)}
    stamps = dict(zip(TICKING, turns.stamps(table, public["turn"]), strict=True))
    shared = dict(zip(MEMBERS, known[0], strict=False)) | _hashes(public) | stamps
    for audience in audiences.values():
        private = {name: ask(table, audience[0], name) for name in PRIVATE}
        hashes = array("q", map((shared | _hashes(private)).__getitem__, MEMBERS))
        _update(table, audience, told, public | private, hashes)


def _hashes(members: Mapping[str, object]) -> dict[str, int]:
    return {name: turns.hash_of(value) for name, value in members.items()}


def _update(
    table: Table,
    audience: list[Participant],
    told: set[str],
    values: dict[str, Value],
    current: Sequence[int],
) -> None:
    news: dict[int, tuple[str, ...]] = {}
    """By the identity of what was known, which nearly all of an audience share."""
    recipients: dict[tuple[str, ...], list[str]] = {}
    for jid, known in [(player.jid, table.subscribers[player.jid]) for player in audience]:
        if id(known) not in news:
            news[id(known)] = (
                tuple(compress(MEMBERS, map(ne, known, current))) if known else MEMBERS
            )
        if news[id(known)] or jid in told:
            recipients.setdefault(news[id(known)], []).append(jid)
        table.subscribers[jid] = current
    for names, jids in recipients.items():
        for part in _in_parts({name: values[name] for name in names}):
            table.effects.append(Send(jids, "frivolity.update", part))


def _in_parts(update: dict[str, Value]) -> list[list[Value]]:
    """The arguments of one call or, if that is too large for a stanza, of one for each member."""
    try:
        return [Arguments.of_checked([update])]
    except Unencodable:
        *first, last = update
        return [*([{name: update[name], "more": True}] for name in first), [{last: update[last]}]]


def _withhold_view_calls(table: Table) -> None:
    """A subscriber has its view in the update, and is not sent it twice."""
    for index, effect in enumerate(table.effects):
        if isinstance(effect, Send) and effect.method == "game.view":
            others = [jid for jid in effect.recipients if jid not in table.subscribers]
            table.effects[index] = Send(others, effect.method, effect.args)
