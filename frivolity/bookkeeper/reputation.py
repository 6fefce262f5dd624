"""What players think of the players, parlors and UI files that they have played with."""

from typing import Literal

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.bookkeeper.record import account_of
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value, page
from frivolity.store.records import Stance

MAX_REASON = 1000
MAX_STANCES = 500


class Reputation(BookkeeperBase):
    @rpc("volity.get_reputation")
    def get_reputation(self, caller: str, subject: str) -> int:
        return self.records.reputation(self._identify(subject))

    @rpc("volity.get_stance")
    def get_stance(self, caller: str, subject: str, player: str) -> list[Value]:
        if not (found := self.records.stance(self._identify(subject), account_of(player))):
            raise Fault(Code.ARGUMENT_VALUE, "that player has taken no stance")
        return [found.stance, found.reason]

    @rpc("volity.get_stances")
    def get_stances(self, caller: str, subject: str) -> list[Value]:
        return page(map(list, self.records.stances(self._identify(subject), MAX_STANCES)))

    @rpc("volity.set_stance")
    def set_stance(self, caller: str, subject: str, stance: Literal[-1, 0, 1], reason: str) -> None:
        subject, player = self._identify(subject), account_of(caller)
        if subject == player:
            raise Fault(Code.ARGUMENT_VALUE, "you cannot take a stance on yourself")
        if len(reason) > MAX_REASON:
            raise Fault(Code.ARGUMENT_VALUE, f"the reason is over {MAX_REASON} characters")
        if not self._has_played_with(player, subject):
            raise Fault(Code.ARGUMENT_VALUE, "no recorded game shows that you have played with it")
        with self.writing():
            self.records.set_stance(subject, Stance(player, stance, reason))

    def _identify(self, subject: str) -> str:
        if subject in self.catalog.uis:
            return subject
        account = account_of(subject)
        if not (self.knows(account) or self.records.mentions(account)):
            raise Fault(Code.ARGUMENT_VALUE, "no such player, parlor or UI file is known here")
        return account

    def _has_played_with(self, player: str, subject: str) -> bool:
        """Records do not say which UI a player used, so any game of its ruleset will do."""
        if listed := self.catalog.uis.get(subject):
            return self.records.has_played(player, ruleset=listed[1])
        return self.records.has_met(player, subject)
