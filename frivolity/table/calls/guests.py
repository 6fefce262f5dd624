"""Bringing others to the table: bots and invitations."""

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal, over_limit
from frivolity.table import bots
from frivolity.table.effects import AskFactory, AwaitBot, Invite, Send
from frivolity.table.roster import Participant
from frivolity.table.table import Table

MAX_INVITATION_TEXT = 1000


@rpc("volity.add_bot")
def add_bot(
    table: Table, caller: Participant, uri: str | None = None, provider: str | None = None
) -> AwaitBot | AskFactory:
    if uri is not None and provider is None:
        raise Fault(Code.ARGUMENT_COUNT, "expected 0 or 2 argument(s), got 1")
    present_bots = {player.jid for player in table.players.present() if player.is_bot}
    if len(present_bots | table.bots.keys()) >= table.policy.bots_per_table:
        raise over_limit("bots_per_table", table.policy.bots_per_table)
    if provider and provider not in (table.policy.parlor, jids.bare(table.referee), table.referee):
        return AskFactory(_address(provider), uri or "")
    if not table.ruleset.bots:
        raise Refusal("volity.no_bots_provided")
    if uri and uri not in table.ruleset.bots:
        raise Refusal("volity.bot_not_available")
    return AwaitBot(bots.send_for(table, uri or next(iter(table.ruleset.bots))))


@rpc("volity.remove_bot")
def remove_bot(table: Table, caller: Participant, jid: str) -> None:
    player = table.players.require(jid)
    if not player.is_bot:
        raise Refusal("volity.not_bot", jid)
    if player.seat:
        raise Refusal("volity.bot_seated")
    if jid in table.bots:
        bots.dismiss(table, jid)
    else:
        table.effects.append(Send([jid], "volity.leave_table", ()))


@rpc("volity.invite_player")
def invite_player(table: Table, caller: Participant, jid: str, text: str = "") -> Invite:
    invitee = _address(jid)
    if any(invitee in (each.jid, jids.bare(each.jid)) for each in table.players.present()):
        raise Refusal("volity.jid_present", jid)
    if len(text) > MAX_INVITATION_TEXT:
        raise Fault(Code.ARGUMENT_VALUE, f"the text is over {MAX_INVITATION_TEXT} characters")
    if table.invitations >= table.policy.invitations_per_table:
        raise over_limit("invitations_per_table", table.policy.invitations_per_table)
    table.invitations += 1
    table.changed = True
    return Invite(caller.jid, invitee, text)


def _address(typed: str) -> str:
    jid = jids.normalize(typed)
    if not jids.is_valid(jid):
        raise Refusal("volity.relay_failed", typed)
    return jid
