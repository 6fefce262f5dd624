"""Arrivals, departures and claims to seats."""

from collections.abc import Mapping

from frivolity.protocol.states import AT_REST, State
from frivolity.table import bots, burst, lifecycle
from frivolity.table.roster import Participant
from frivolity.table.table import Table


def arrive(table: Table, jid: str, is_bot: bool) -> None:
    player = table.players.get(jid)
    if player and player.present:
        return
    table.changed = True
    if player:
        player.present = True
        _reseat(table, player)
        return
    player = table.players[jid] = Participant(jid, is_bot or jid in table.bots)
    for other in table.players.same_person(player):
        if not other.present:
            _inherit(table, player, other)
            break


def depart(table: Table, jid: str) -> None:
    player = table.players.get(jid)
    if not (player and player.present):
        return
    table.changed = True
    player.present = player.listening = False
    table.subscribers.pop(jid, None)
    if player.seat and table.state is not State.AUTHORIZING:
        table.broadcast("volity.player_stood", jid)
        table.players.clear_readiness()
    if not player.seat or table.state is State.SETUP:
        del table.players[jid]
        return

    # A client often reconnects before its dead connection is noticed.
    for other in table.players.same_person(player):
        if other.present and not other.seat:
            _inherit(table, other, player)
            burst.push(table, other)
            return
    if table.playing and player.seat in table.vacancies():
        table.playing.reacted = False


def rename(table: Table, jid: str) -> None:
    """Gamut can take a change of nick for a departure, so say again what it then forgets."""
    player = table.players.get(jid)
    if player and player.present and player.seat:
        table.broadcast("volity.player_sat", jid, player.seat)
        for each in table.players.seated():
            if each.ready:
                table.broadcast("volity.player_ready", each.jid)


def reconcile(table: Table, occupants: Mapping[str, bool]) -> None:
    """Take the room's word for who is here. Our own bots are on their way, and get time."""
    table.changed = True
    for jid in table.bots.keys() - occupants.keys():
        bots.expect(table, jid)
    for player in table.players.values():
        player.listening &= player.jid in occupants
    if table.state is State.AUTHORIZING:
        lifecycle.refuse(table, None)
    for jid, is_bot in occupants.items():
        arrive(table, jid, is_bot)
    for player in table.players.present():
        if player.jid not in occupants and player.jid not in table.bots:
            depart(table, player.jid)


def _inherit(table: Table, heir: Participant, absent: Participant) -> None:
    heir.seat, heir.held, heir.ready = absent.seat, absent.held, absent.ready
    del table.players[absent.jid]
    if absent.ready:
        # They left during `authorizing`, which nobody has been told yet.
        table.broadcast("volity.player_stood", absent.jid)
    _reseat(table, heir)


def _reseat(table: Table, player: Participant) -> None:
    table.broadcast("volity.player_sat", player.jid, player.seat)
    if table.state in AT_REST:
        table.players.clear_readiness()
    bots.relieve_stand_in(table, player)
