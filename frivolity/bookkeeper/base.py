"""What all of the bookkeeper's calls work with: its database, and the parlors that it trusts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.bookkeeper.catalog import Catalog
from frivolity.config.bookkeeper import BookkeeperSettings, providers
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value
from frivolity.service.account import AccountService, Supervisor
from frivolity.store.database import StoreError
from frivolity.store.records import Records
from frivolity.xmpp.links import Network

log = Logger()


class BookkeeperBase(AccountService[BookkeeperSettings]):
    role = "bookkeeper"

    def __init__(
        self,
        settings: BookkeeperSettings,
        network: Network,
        supervisor: Supervisor,
        records: Records,
    ) -> None:
        """It closes `records` when it stops."""
        super().__init__(settings, network, supervisor)
        self.records = records
        self.catalog = Catalog(self, supervisor.accounts)
        self.catalog.configure(settings.rulesets)
        self.attentive_since = self.started
        """Before this time, calls may have been missed or not stored."""
        self._registered = _registered(settings)
        self._problem = ""

    def stopService(self) -> Deferred[Any]:
        # Stopping the link ends the calls that wait on it, and they may yet write.
        stopped = super().stopService()
        self.records.close()
        return stopped

    def reconfigure(self, settings: BookkeeperSettings) -> None:
        super().reconfigure(settings)
        self.catalog.configure(settings.rulesets)
        self._registered = _registered(settings)

    def link_up(self) -> None:
        self.attentive_since = self.network.clock.seconds()

    def knows(self, jid: str) -> bool:
        """Whether this is a trusted parlor, or one of its referees."""
        account = jids.bare(jid)
        is_ours = isinstance(self.supervisor.accounts.get(account), ParlorSettings)
        return is_ours or account in self._registered

    def admit(self, sender: str, is_call: bool) -> None:
        """A parlor's account speaks for all its tables, so one caller's allowance would not do."""
        if not self.knows(sender):
            super().admit(sender, is_call)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction whose failure is the fault that tells a parlor to try again."""
        try:
            with self.records.transaction():
                yield
        except StoreError as error:
            if str(error) != self._problem:
                log.error("The bookkeeper is refusing calls: {problem}", problem=str(error))
            self._problem, self.attentive_since = str(error), self.network.clock.seconds()
            raise Fault(Code.INTERNAL, "the bookkeeper cannot store that now: try again") from None
        self._problem = ""

    async def status(self, caller: str) -> dict[str, Value]:
        return {**await super().status(caller), "store": self._problem or "ok"}


def _registered(settings: BookkeeperSettings) -> set[str]:
    listed = (each.jid for ruleset in settings.rulesets for each in providers(ruleset.parlors))
    return {*map(jids.bare, listed), *settings.hidden_parlors}
