"""The calls that a referee makes to the bookkeeper, to factories and to invitees."""

import secrets

from twisted.logger import Logger

from frivolity.parlor.context import ParlorContext
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal, over_limit
from frivolity.protocol.values import Value
from frivolity.table import effects, events
from frivolity.table.table import Table
from frivolity.xmpp import invitation
from frivolity.xmpp.entity import Entity

SLOW_CALL_TIMEOUT = 60

log = Logger()


class Outgoing:
    def __init__(self, referee: Entity, room: str, context: ParlorContext) -> None:
        self._referee = referee
        self._room = room
        self._context = context
        self._bots_on_order = 0

    async def authorize(
        self, table: Table, question: effects.Authorize
    ) -> events.Allowed | events.Refused:
        """Only a bookkeeper that says no stops a game. One that is absent or broken does not."""
        bookkeeper, seed = self._context.settings.bookkeeper, secrets.token_hex(16)
        if not (bookkeeper and table.settings.record_games and question.players):
            return events.Allowed(seed)
        try:
            verdict = await self._context.account.call(
                bookkeeper,
                "volity.prepare_game",
                self._referee.jid,
                question.is_new,
                question.players,
                timeout=SLOW_CALL_TIMEOUT,
            )
        except Fault as fault:
            log.warn(
                "{jid} plays without the bookkeeper: {why!r}", jid=self._referee.jid, why=str(fault)
            )
            return events.Allowed(seed)
        refusal = _objection(verdict)
        return events.Refused(refusal) if refusal else events.Allowed(seed, confirmed=True)

    async def invite(self, table: Table, request: effects.Invite) -> None:
        ruleset = table.ruleset
        fields = {
            "player": request.inviter,
            "table": self._room,
            "referee": self._referee.jid,
            "parlor": self._context.settings.jid,
            "ruleset": ruleset.uri,
            "name": ruleset.name,
            **({"message": request.text} if request.text else {}),
        }
        if not jids.resource(request.invitee):
            self._referee.send(invitation.encode(request.invitee, fields))
            return
        try:
            await self._referee.call(request.invitee, "volity.receive_invitation", fields)
        except Fault:
            raise Refusal("volity.relay_failed", request.invitee) from None

    async def ask_factory(self, request: effects.AskFactory) -> Value:
        limit = self._context.policy.bots_per_table
        if self._bots_on_order >= limit:
            raise over_limit("bots_per_table", limit)
        self._bots_on_order += 1
        try:
            order = request.uri, self._room
            return await self._referee.ask(
                request.factory, "volity.new_bot", *order, timeout=SLOW_CALL_TIMEOUT
            )
        except Fault:
            raise Refusal("volity.relay_failed", request.factory) from None
        finally:
            self._bots_on_order -= 1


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
