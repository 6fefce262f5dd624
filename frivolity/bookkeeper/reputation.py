"""What players think of the players, parlors and UI files that they have played with."""

from typing import Literal

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.bookkeeper.record import account_of
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value, page
from frivolity.store.records import Records, Stance

MAX_REASON = 1000
MAX_STANCES = 500


class Reputation(BookkeeperBase):
    @rpc("volity.get_reputation")
    async def get_reputation(self, caller: str, subject: str) -> int:
        subject = await self._identify(subject)
        return await self.read(lambda records: records.reputation(subject))

    @rpc("volity.get_stance")
    async def get_stance(self, caller: str, subject: str, player: str) -> list[Value]:
        subject = await self._identify(subject)
        found = await self.read(lambda records: records.stance(subject, account_of(player)))
        if not found:
            raise Fault.of("no_stance")
        return [found.stance, found.reason]

    @rpc("volity.get_stances")
    async def get_stances(self, caller: str, subject: str) -> list[Value]:
        subject = await self._identify(subject)
        stances = await self.read(lambda records: records.stances(subject, MAX_STANCES))
        return page(map(list, stances))

    @rpc("volity.set_stance")
    async def set_stance(
        self, caller: str, subject: str, stance: Literal[-1, 0, 1], reason: str
    ) -> None:
        subject, player = await self._identify(subject), account_of(caller)
        if subject == player:
            raise Fault.of("stance_on_yourself")
        if len(reason) > MAX_REASON:
            raise Fault.of("reason_length", most=MAX_REASON)
        ui = self.catalog.uis.get(subject)

        def keep(records: Records) -> None:
            # Records do not say which UI a player used, so any game of its ruleset will do.
            if not (records.has_played(player, ui[1]) if ui else records.has_met(player, subject)):
                raise Fault.of("never_played_with")
            records.set_stance(subject, Stance(player, stance, reason))

        await self.write(keep)

    async def _identify(self, subject: str) -> str:
        if subject in self.catalog.uis:
            return subject
        account = account_of(subject)
        if not (self.knows(account) or await self.read(lambda records: records.mentions(account))):
            raise Fault.of("no_such_subject")
        return account
