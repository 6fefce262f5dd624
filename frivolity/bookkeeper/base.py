"""What all of the bookkeeper's calls work with: its database, and the parlors that it trusts."""

from collections.abc import Callable
from typing import TypeVar

from twisted.logger import Logger

from frivolity.bookkeeper.catalog import Catalog
from frivolity.config.bookkeeper import BookkeeperSettings, providers
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import date
from frivolity.service.account import AccountService, Supervisor
from frivolity.service.guests_and_bans import GuestsAndBans
from frivolity.store.database import StoreError
from frivolity.store.records import Records
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.links import Network
from frivolity.xmpp.rpc import Request, serve

T = TypeVar("T")

log = Logger()


class BookkeeperBase(AccountService[BookkeeperSettings]):
    role = "bookkeeper"

    def __init__(
        self,
        settings: BookkeeperSettings,
        network: Network,
        supervisor: Supervisor,
        store: Transactions[Store],
        guests_and_bans: GuestsAndBans,
    ) -> None:
        super().__init__(settings, network, supervisor)
        self._store = store
        self._guests_and_bans = guests_and_bans
        self.catalog = Catalog(self, supervisor.accounts)
        self._register(settings)
        self.attentive_since = date(network.clock)
        """Before this time, calls may have been missed or not stored."""
        self._problem = ""

    def reconfigure(self, settings: BookkeeperSettings) -> None:
        super().reconfigure(settings)
        self._register(settings)

    def link_up(self) -> None:
        self.attentive_since = date(self.network.clock)

    def knows(self, jid: str) -> bool:
        """Whether this is a trusted parlor, or one of its referees."""
        account = jids.bare(jid)
        is_ours = isinstance(self.supervisor.accounts.get(account), ParlorSettings)
        return (
            is_ours or account in self._parlors or account in self._guests_and_bans.remote_parlors
        )

    def admit(self, sender: str, is_call: bool) -> None:
        """A parlor's account speaks for all its tables, so one caller's allowance would not do."""
        if not (self.knows(sender) or sender == self._guests_and_bans.site):
            super().admit(sender, is_call)

    def on_call(self, request: Request) -> None:
        """The site passes on what its moderators decide."""
        if request.sender == self._guests_and_bans.site:
            serve(request, self)
        else:
            super().on_call(request)

    @rpc("frivolity.standings_changed")
    def standings_changed(self, caller: str) -> None:
        self._guests_and_bans.hear_of_change(caller)

    def is_unrated(self, account: str) -> bool:
        """Whether it is a guest, or an account that bots play on."""
        is_service = account in self.supervisor.accounts or account in self._factories
        return is_service or self.knows(account) or self._guests_and_bans.is_guest(account)

    async def read(self, work: Callable[[Records], T]) -> T:
        try:
            return await self._store.read(lambda store: work(store.records))
        except StoreError:
            raise Fault.of("records_unreadable") from None

    async def write(self, work: Callable[[Records], T]) -> T:
        """A transaction whose failure is the fault that tells a parlor to try again."""
        try:
            result = await self._store.run(lambda store: work(store.locking("records").records))
        except StoreError as error:
            if str(error) != self._problem:
                log.error("The bookkeeper is refusing calls: {problem}", problem=str(error))
            self._problem, self.attentive_since = str(error), date(self.network.clock)
            raise Fault.of("records_unwritable") from None
        self._problem = ""
        return result

    async def status(self, caller: str) -> dict[str, Value]:
        return {**await super().status(caller), "store": self._problem or "ok"}

    def _register(self, settings: BookkeeperSettings) -> None:
        self.catalog.configure(settings.rulesets)
        parlors = (each.jid for it in settings.rulesets for each in providers(it.parlors))
        factories = (each.jid for it in settings.rulesets for each in providers(it.factories))
        self._parlors = {*map(jids.bare, parlors), *settings.hidden_parlors}
        self._factories = set(map(jids.bare, factories))
