"""Arrivals, departures and claims to seats."""

from collections.abc import Mapping

from frivolity.protocol import jids
from frivolity.protocol.problems.play import OBJECTIONS
from frivolity.protocol.states import State
from frivolity.table import bots, burst, consent, lifecycle, turns
from frivolity.table.effects import Expel
from frivolity.table.table import Participant, Table


def arrive(table: Table, jid: str, is_bot: bool) -> None:
    player = table.players.get(jid)
    if player and player.present:
        return
    if jid not in table.bots and (objection := table.access.objection(jids.bare(jid))):
        table.effects.append(Expel(jid, OBJECTIONS[objection]))
        return
    table.changed = True
    table.access.end_invitation(jids.bare(jid), "accepted")
    if player:
        player.present = True
        _reseat(table, player)
        return
    player = table.players[jid] = Participant(jid, is_bot or jid in table.bots)
    for other in sorted(table.players.same_person(player), key=lambda each: each.present):
        if not other.present:
            _inherit(table, player, other)
            break
        if other.seat and table.playing and table.terms.is_slow:
            # A tab left open at home must not keep a player from moving on their phone.
            player.seat, player.held = other.seat, other.held
            table.announce_seat(player)
            break


def depart(table: Table, jid: str) -> None:
    player = table.players.get(jid)
    if not (player and player.present):
        return
    table.changed = True
    player.present = player.listening = False
    player.asking_for = None
    table.subscribers.pop(jid, None)
    if player.seat and not table.is_being_verified(player):
        table.announce_seat(player, unreadies=not consent.is_out(table, player))
    if not _keeps_seat(table, player):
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
        table.announce_seat(player, unreadies=False)


def mark_speaker(table: Table, jid: str) -> None:
    """A room passes chat on as it is, so the referee can only follow it with a line of its own."""
    player = table.players.get(jid)
    if not (table.playing and player and consent.is_out(table, player)):
        return
    mark = {"jid": jids.bare(jid), "game_id": table.playing.id}
    if not any(mark.items() <= item.items() for item in table.news):
        seat = player.seat or consent.former_seats(table, player)[0]
        table.note("spoke_when_out", seat=seat, **mark)


def reconcile(table: Table, occupants: Mapping[str, bool], woke: bool) -> None:
    """Take the room's word for who is here. Our own bots are on their way, and get time."""
    table.changed = True
    if not woke:
        turns.begin_wait(table)
    for jid in table.bots.keys() - occupants.keys():
        bots.expect(table, jid, turns.BOT_RETURN)
    for player in table.players.values():
        player.listening &= player.jid in occupants
    if table.state is State.AUTHORIZING:
        lifecycle.refuse(table, None)
    for jid, is_bot in occupants.items():
        arrive(table, jid, is_bot)
    for player in table.players.present():
        if player.jid not in occupants and player.jid not in table.bots:
            depart(table, player.jid)


def _keeps_seat(table: Table, leaver: Participant) -> bool:
    if not (leaver.seat and table.terms.is_slow):
        return bool(leaver.seat) and table.state is not State.SETUP
    for twin in table.players.same_person(leaver):
        if twin.present and twin.seat == leaver.seat:
            if leaver.ready and not twin.ready:
                twin.ready = True
                table.broadcast("volity.player_ready", twin.jid)
            return False
    # Leaving after a game is no wish for another.
    is_waiting = not leaver.is_bot and (leaver.ready or not table.games_started)
    return is_waiting or leaver.jid in table.bots or table.state is not State.SETUP


def _inherit(table: Table, heir: Participant, absent: Participant) -> None:
    heir.seat, heir.held, heir.ready = absent.seat, absent.held, absent.ready
    del table.players[absent.jid]
    if table.is_being_verified(absent):
        # Nobody has been told yet that they left.
        table.broadcast("volity.player_stood", absent.jid)
    _reseat(table, heir)


def _reseat(table: Table, player: Participant) -> None:
    if table.state is State.AUTHORIZING and _usurpers(table, player):
        lifecycle.refuse(table, None)
    if table.is_being_verified(player):
        table.broadcast("volity.player_sat", player.jid, player.seat)
    else:
        unreadies = table.state is not State.AUTHORIZING and not consent.is_out(table, player)
        table.announce_seat(player, unreadies=unreadies)
    for other in [*_usurpers(table, player), *bots.stand_ins_for(table, player)]:
        table.note("gave_way", seat=player.seat, jid=other.jid, by=player.jid)
        bots.unseat(table, other)


def _usurpers(table: Table, returned: Participant) -> list[Participant]:
    """Those who have sat down, during this suspension, in the seat of a person who is back."""
    seat = returned.seat
    if returned.is_bot or returned.held != seat:
        return []
    return [each for each in table.players.values() if each.seat == seat != each.held]
