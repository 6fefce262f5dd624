"""What a referee asks of others on its table's behalf."""

import secrets
from typing import TYPE_CHECKING

from twisted.logger import Logger

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal, over_limit
from frivolity.protocol.values import Value
from frivolity.table import effects, events
from frivolity.xmpp import invitation

if TYPE_CHECKING:
    from frivolity.parlor.referee import Referee

SLOW_CALL_TIMEOUT = 60

log = Logger()


async def authorize(
    referee: "Referee", question: effects.Authorize
) -> events.Allowed | events.Refused:
    """Only a bookkeeper that says no stops a game. One that is absent or broken does not."""
    parlor, seed = referee.parlor, secrets.token_hex(16)
    if not (parlor.settings.bookkeeper and referee.table.settings.record_games):
        return events.Allowed(seed)
    try:
        verdict = await parlor.call(
            parlor.settings.bookkeeper,
            "volity.prepare_game",
            referee.jid,
            question.is_new,
            question.players,
            timeout=SLOW_CALL_TIMEOUT,
        )
    except Fault as fault:
        log.warn("{jid} plays without the bookkeeper: {why!r}", jid=referee.jid, why=str(fault))
        return events.Allowed(seed)
    refusal = _objection(verdict)
    return events.Refused(refusal) if refusal else events.Allowed(seed, confirmed=True)


async def invite(referee: "Referee", request: effects.Invite) -> None:
    ruleset = referee.table.ruleset
    fields = {
        "player": request.inviter,
        "table": referee.room.jid,
        "referee": referee.jid,
        "parlor": referee.parlor.jid,
        "ruleset": ruleset.uri,
        "name": ruleset.name,
        **({"message": request.text} if request.text else {}),
    }
    if not jids.resource(request.invitee):
        referee.send(invitation.encode(request.invitee, fields))
        return
    try:
        await referee.call(request.invitee, "volity.receive_invitation", fields)
    except Fault:
        raise Refusal("volity.relay_failed", request.invitee) from None


async def ask_factory(referee: "Referee", request: effects.AskFactory) -> Value:
    limit = referee.table.policy.bots_per_table
    if referee.bots_on_order >= limit:
        raise over_limit("bots_per_table", limit)
    referee.bots_on_order += 1
    try:
        order = request.uri, referee.room.jid
        return await referee.ask(
            request.factory, "volity.new_bot", *order, timeout=SLOW_CALL_TIMEOUT
        )
    except Fault:
        raise Refusal("volity.relay_failed", request.factory) from None
    finally:
        referee.bots_on_order -= 1


def _objection(verdict: Value) -> Refusal | None:
    match verdict:
        case True | 1 | ["volity.ok", *_]:
            return None
        case ["players_not_responding" | "players_not_authorized" as reason, list(players), *_]:
            return Refusal(f"volity.{reason}", ", ".join(map(str, players))[:10_000])
        case ["game_record_conflict" | "game_record_missing" as reason, *_]:
            return Refusal(f"volity.{reason}")
        case [reason, *_] | reason:
            return Refusal("volity.prepare_game_failure", str(reason)[:200])
