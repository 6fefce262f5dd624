"""The ways to stop playing: resigning, suspending and discarding."""

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.problems import Problem
from frivolity.protocol.states import IN_PLAY, State
from frivolity.protocol.table_spec import TOURNAMENT
from frivolity.table import consent, forfeits, lifecycle
from frivolity.table.table import Participant, Table


@rpc("frivolity.resign", IN_PLAY | {State.SUSPENDED}, seated=True)
def resign(table: Table, caller: Participant) -> None:
    assert caller.seat
    consent.require_in_game(table, caller)
    if table.viewer(caller) != caller.seat:
        raise Fault.of("not_played_in_seat")
    forfeits.forfeit(table, [caller.seat], "resigned")


@rpc("volity.suspend_game", IN_PLAY, seated=True)
def suspend_game(table: Table, caller: Participant) -> None:
    assert table.playing and caller.seat
    consent.require_in_game(table, caller)
    if table.booking and table.booking.origin.get("kind") == TOURNAMENT:
        raise Fault.carrying(Problem("tournament_game_cannot_wait"))
    if not table.terms:
        lifecycle.suspend(table, "asked", caller.jid)
        return
    asking = table.playing.asking_to_suspend
    if table.players.seats_of_people() <= {caller.seat, *asking, *table.out_of_game}:
        lifecycle.suspend(table, "agreed", caller.jid)
    elif caller.seat not in asking:
        asking.append(caller.seat)
        table.note("suspension_asked", seat=caller.seat, by=caller.jid)


@rpc("frivolity.decline_suspension", IN_PLAY, seated=True)
def decline_suspension(table: Table, caller: Participant) -> None:
    assert table.playing
    consent.require_in_game(table, caller)
    if table.playing.asking_to_suspend:
        table.playing.asking_to_suspend = []
        table.note("suspension_declined", seat=caller.seat, by=caller.jid)


@rpc("frivolity.discard")
def discard(table: Table, caller: Participant) -> None:
    account = jids.bare(caller.jid)
    seated = {jids.bare(each.jid) for each in table.players.people_with_seats()}
    is_creator = account == table.access.creator
    if table.playing:
        allowed = seated == {account} and bool(consent.former_seats(table, caller))
    elif is_creator:
        allowed = not table.games_started or seated <= {account}
    else:
        allowed = seated == {account} and bool(table.games_started or not table.access.creator)
    if not allowed:
        raise Fault.of("not_yours_to_discard")
    lifecycle.close(table, "discarded", by=caller.jid)
