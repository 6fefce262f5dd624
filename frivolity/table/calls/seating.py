"""Sitting, standing and readiness."""

from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.states import AT_REST
from frivolity.table import lifecycle
from frivolity.table.roster import Participant
from frivolity.table.table import Table


@rpc("volity.sit", AT_REST)
def sit(table: Table, caller: Participant, jid: str, seat: str = "") -> str:
    player = table.players.require(jid)
    if not player.listening:
        raise Refusal("volity.jid_not_ready", jid)
    seat = seat or player.seat or _free_seat(table)
    if seat not in table.ruleset.seats:
        raise Fault(Code.ARGUMENT_VALUE, "there is no such seat")
    if table.playing and seat not in table.playing.history:
        raise Refusal("volity.seat_not_available")
    if seat != player.seat:
        _move(table, caller, player, seat)
        table.broadcast("volity.player_sat", jid, seat)
    return seat


@rpc("volity.stand", AT_REST)
def stand(table: Table, caller: Participant, jid: str) -> None:
    player = table.players.require(jid)
    if player.seat:
        _move(table, caller, player, None)
        table.broadcast("volity.player_stood", jid)


@rpc("volity.ready", AT_REST, seated=True)
def ready(table: Table, caller: Participant) -> None:
    if caller.ready:
        return
    if not table.players.has_seated_human():
        raise Fault(Code.WRONG_STATE, "bots cannot play without a human")
    if not table.playing:
        table.setup().check()
        if not table.players.occupied().issuperset(table.outline.required):
            raise Refusal("volity.empty_seats")
    elif not table.settings.kill_game:
        if table.hold:
            raise Fault(Code.WRONG_STATE, table.hold)
        if table.vacancies():
            raise Refusal("volity.empty_seats")
    caller.ready = True
    table.broadcast("volity.player_ready", caller.jid)
    if all(player.ready for player in table.players.seated()):
        lifecycle.all_are_ready(table)


@rpc("volity.unready", AT_REST)
def unready(table: Table, caller: Participant) -> None:
    if caller.ready:
        caller.ready = False
        table.broadcast("volity.player_unready", caller.jid)


def _free_seat(table: Table) -> str:
    if table.playing:
        candidates = [*table.vacancies(), *table.playing.history]
    else:
        candidates = [*table.outline.required, *table.ruleset.seats]
    occupied = table.players.occupied()
    for seat in candidates:
        if seat not in occupied:
            return seat
    raise Refusal("volity.no_seat")


def _move(table: Table, caller: Participant, player: Participant, seat: str | None) -> None:
    """During a suspension, a loser must not unseat the opponent and then kill the game alone."""
    if table.playing and caller is not player:
        if player.held and not player.is_bot:
            raise Fault(Code.FORBIDDEN, "only that player can give up their seat in this game")
        if not caller.seat:
            raise Fault(Code.FORBIDDEN, "only a seated player can move another during a game")
    player.seat = seat
    table.players.clear_readiness()
