"""The creator's powers: removing someone, making the table private, and keeping it open."""

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.problems.play import OBJECTIONS
from frivolity.protocol.states import ALWAYS, State
from frivolity.table import booking, bots
from frivolity.table.effects import Expel
from frivolity.table.table import Participant, Table


@rpc("frivolity.remove_player")
def remove_player(table: Table, caller: Participant, jid: str) -> None:
    _require_creator(table, caller)
    account = jids.bare(jids.normalize(jid))
    devices = [each for each in table.players.values() if jids.bare(each.jid) == account]
    if not devices:
        raise Refusal("volity.jid_not_present", jid)
    if account in (table.access.creator, jids.bare(table.referee)):
        raise Fault.of("cannot_be_removed")
    if booking.seat_of(table, account) or any(_is_playing(table, each) for each in devices):
        raise Fault.of("holds_a_seat")
    table.access.remove(account)
    if account in table.reserved.values():
        table.unready_aloud()
    table.reserved = {seat: each for seat, each in table.reserved.items() if each != account}
    for player in devices:
        if player.present:
            table.effects.append(Expel(player.jid, OBJECTIONS["removed_from_table"]))
        bots.unseat(table, player)
        table.players.pop(player.jid, None)
        table.subscribers.pop(player.jid, None)
    table.note("removed", jid=account, by=caller.jid)


@rpc("frivolity.set_private", ALWAYS - {State.AUTHORIZING})
def set_private(table: Table, caller: Participant, private: bool) -> None:
    _require_creator(table, caller)
    if table.access.has_private_chat and not private:
        raise Fault.of("chat_is_private")
    if private != table.access.private:
        table.access.private = private
        if private:
            here = {*map(jids.bare, table.players), *table.reserved.values()}
            table.access.admitted = sorted(here)
        table.note("private", private=private, by=caller.jid)


@rpc("frivolity.keep_open", {State.SETUP})
def keep_open(table: Table, caller: Participant) -> None:
    _require_creator(table, caller)
    table.changed |= not table.kept_open
    table.kept_open = True


def _require_creator(table: Table, caller: Participant) -> None:
    if jids.bare(caller.jid) != table.access.creator:
        raise Fault.of("creator_only")


def _is_playing(table: Table, player: Participant) -> bool:
    if table.state is State.SETUP:
        return False
    return bool(player.held if table.state is State.SUSPENDED else player.seat)
