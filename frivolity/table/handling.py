"""The one way into a table."""

from typing import assert_never

from frivolity.protocol.errors import Fault, Refusal, internal_error
from frivolity.protocol.states import State
from frivolity.table import (
    after_change,
    attendance,
    burst,
    calls,
    events,
    lifecycle,
    outages,
    subscriptions,
    timers,
    views,
)
from frivolity.table.containment import RulesetError
from frivolity.table.effects import DeferredReply, Effect, Reply, Report, Save
from frivolity.table.match import ReplayError
from frivolity.table.table import Table


def handle(table: Table, event: events.Event, now: float) -> list[Effect]:
    """Let an event happen at this time, after any timers that are due."""
    outages.pass_time(table, now)
    while (deadline := timers.next_deadline(table)) is not None and deadline <= now:
        timers.expire(table, deadline)
        after_change.settle(table)

    if not table.closed:
        _apply(table, event)
    elif isinstance(event, events.Called):
        table.effects.append(Reply(Refusal("volity.jid_not_present", event.caller)))
    if table.changed:
        after_change.settle(table)
        table.effects.append(Save())
    if isinstance(event, events.Rejoined) and event.calls_were_lost and not table.closed:
        for player in table.players.listeners():
            burst.push(table, player)
    views.publish(table)
    subscriptions.publish(table)

    effects, table.effects, table.changed = table.effects, [], False
    return effects


def _apply(table: Table, event: events.Event) -> None:
    match event:
        case events.Called():
            _answer(table, event)
            outages.heard_from(table, event.caller)
        case events.Arrived(jid, is_bot):
            attendance.arrive(table, jid, is_bot)
        case events.Departed(jid, by_accident):
            if not by_accident:
                outages.heard_from(table, jid)
            attendance.depart(table, jid)
        case events.Renamed(jid):
            attendance.rename(table, jid)
        case events.Spoke(jid):
            if table.access.awaits_private_chat:
                table.access.has_private_chat = table.changed = True
            attendance.mark_speaker(table, jid)
        case events.Rejoined(occupants, _, woke):
            attendance.reconcile(table, occupants, woke)
        case events.CaughtUp(jid):
            if player := table.players.get(jid):
                burst.push(table, player)
        case events.Allowed(seed, confirmed):
            if table.state is State.AUTHORIZING:
                lifecycle.allow(table, seed, confirmed)
        case events.Refused(refusal):
            if table.state is State.AUTHORIZING:
                lifecycle.refuse(table, refusal)
        case events.Closed(reason):
            lifecycle.close(table, reason)
        case events.Ticked():
            pass
        case _:
            assert_never(event)


def _answer(table: Table, call: events.Called) -> None:
    """The reply goes ahead of whatever the call caused."""
    place = len(table.effects)
    try:
        outcome = calls.answer(table, call.caller, call.method, call.args)
    except (Refusal, Fault) as error:
        outcome = error
    except RulesetError as error:
        outcome = internal_error()
        table.effects.append(Report(error))
    except ReplayError as error:
        outcome = internal_error()
        lifecycle.hold(table, error)
    table.effects.insert(place, outcome if isinstance(outcome, DeferredReply) else Reply(outcome))
