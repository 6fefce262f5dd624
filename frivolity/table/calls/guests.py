"""Bringing others to the table: bots, invitations and challenges."""

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal, over_limit
from frivolity.protocol.states import State
from frivolity.table import booking, bots, standings
from frivolity.table.effects import AskFactory, AwaitBot, Invite
from frivolity.table.table import Participant, Table

MAX_INVITATION_TEXT = 1000


@rpc("volity.add_bot")
def add_bot(
    table: Table, caller: Participant, uri: str | None = None, provider: str | None = None
) -> AwaitBot | AskFactory:
    if uri is not None and provider is None:
        raise Fault.of("argument_count", wanted="0 or 2", given=1)
    present_bots = {player.jid for player in table.players.present() if player.is_bot}
    if len(present_bots | table.bots.keys()) >= table.policy.bots_per_table:
        raise over_limit("bots_per_table", table.policy.bots_per_table)
    if provider and provider not in (table.policy.parlor, jids.bare(table.referee), table.referee):
        factory = _address(provider)
        _admit(table, caller, factory)
        return AskFactory(factory, uri or "")
    if not table.ruleset.bots:
        raise Refusal("volity.no_bots_provided")
    if uri and uri not in table.ruleset.bots:
        raise Refusal("volity.bot_not_available")
    return AwaitBot(bots.send_for(table, uri))


@rpc("volity.remove_bot")
def remove_bot(table: Table, caller: Participant, jid: str) -> None:
    player = table.players.require(jid)
    if not player.is_bot:
        raise Refusal("volity.not_bot", jid)
    if player.seat or bots.stand_in_seat(table, player) in table.out_of_game:
        raise Refusal("volity.bot_seated")
    bots.send_away(table, player)


@rpc("volity.invite_player")
def invite_player(table: Table, caller: Participant, jid: str, text: str = "") -> Invite:
    invitee = _address(jid)
    if any(invitee in (each.jid, jids.bare(each.jid)) for each in table.players.present()):
        raise Refusal("volity.jid_present", jid)
    if len(text) > MAX_INVITATION_TEXT:
        raise Fault.of("invitation_length", most=MAX_INVITATION_TEXT)
    keep_invitation(table, caller, invitee)
    return Invite(caller.jid, invitee, text)


@rpc("frivolity.keep_invitation")
def keep_invitation(table: Table, caller: Participant, jid: str) -> None:
    """It waits among their games. One that is unwanted is not kept, and its maker is not told."""
    account = jids.bare(_address(jid))
    _invite(table, caller, account)
    has_place = account in (caller.account, *table.reserved.values())
    if not has_place and standings.may_ask(table, caller.account, account):
        table.access.keep_invitation(caller.account, account)


@rpc("frivolity.withdraw_invitation")
def withdraw_invitation(table: Table, caller: Participant, jid: str) -> None:
    """The caller need not be in the room."""
    if table.access.inviter_of(account := jids.bare(_address(jid))) != caller.account:
        raise Fault.of("no_invitation")
    table.access.end_invitation(account, "withdrawn")
    table.changed = True


@rpc("frivolity.reserve", {State.SETUP})
def reserve(table: Table, caller: Participant, seat: str, jid: str) -> None:
    if not caller.seat and jids.bare(caller.jid) != table.access.creator:
        raise Refusal("volity.not_seated")
    if seat not in table.ruleset.seats:
        raise Fault.of("no_such_seat")
    account = jid and jids.bare(_address(jid))
    if account == table.reserved.get(seat, ""):
        return
    if table.booking and (seat in table.booking.seats or not table.booking.has_open_seats):
        raise Fault.of("seat_reserved")
    was_kept = seat in table.reserved
    if account:
        if not (
            standings.may_ask(table, caller.account, account) and standings.may_join(table, account)
        ):
            raise Fault.of("not_to_be_asked")
        seated = {jids.bare(each.jid) for each in table.players.people_with_seats()}
        if seat in table.players.taken():
            raise Fault.of("seat_taken")
        if account in seated or account in table.reserved.values():
            raise Fault.of("seated_already")
        _invite(table, caller, account)
        table.reserved[seat] = account
    else:
        del table.reserved[seat]
    table.note("reserved", seat=seat, jid=account, by=caller.jid)
    if was_kept or not table.terms.is_slow:
        table.unready_aloud()


@rpc("frivolity.decline_seat", {State.SETUP})
def decline_seat(table: Table, caller: Participant) -> None:
    if booked := booking.seat_of(table, caller.jid):
        booking.decline(table, booked, caller.jid)
        return
    for seat in table.seats_reserved_for(caller):
        account = table.reserved.pop(seat)
        for player in (caller, *table.players.same_person(caller)):
            bots.unseat(table, player)
        table.unready_aloud()
        table.note("seat_declined", seat=seat, jid=account, by=caller.jid)


@rpc("frivolity.answer_seat")
def answer_seat(table: Table, caller: Participant, agreed: bool) -> None:
    """The caller need not be in the room. Agreeing again does nothing, even during the game."""
    booked = booking.seat_of(table, caller.jid)
    is_kept = booked or table.seats_reserved_for(caller)
    if agreed and booked and table.booking:
        table.booking.agreed.add(booked)
        table.changed = True
    elif not (is_kept or table.access.inviter_of(caller.account)):
        raise Fault.of("no_seat_kept")
    elif agreed:
        raise Fault.of("accept_by_sitting")
    elif not is_kept:
        table.access.end_invitation(caller.account, "declined")
        table.changed = True
    elif table.state is not State.SETUP:
        raise Refusal("volity.game_in_progress")
    else:
        decline_seat(table, caller)


def _invite(table: Table, caller: Participant, jid: str) -> None:
    if table.invitations >= table.policy.invitations_per_table:
        raise over_limit("invitations_per_table", table.policy.invitations_per_table)
    _admit(table, caller, jid)
    table.invitations += 1


def _admit(table: Table, caller: Participant, jid: str) -> None:
    table.access.invite(jids.bare(caller.jid), jids.bare(jid))
    table.changed = True


def _address(typed: str) -> str:
    jid = jids.normalize(typed)
    if not jids.is_valid(jid):
        raise Refusal("volity.relay_failed", typed)
    return jid
