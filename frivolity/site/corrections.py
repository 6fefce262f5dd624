"""Telling the bookkeeper of voided games and deleted members, until it has taken each."""

from twisted.logger import Logger

from frivolity.protocol.errors import Code, Fault
from frivolity.store.delivery import Delivery
from frivolity.store.outbox import CORRECTIONS, Item
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.entity import Entity

log = Logger()


class Corrections(Delivery):
    def __init__(self, client: Entity, bookkeeper: str, store: Transactions[Store]) -> None:
        handlers = dict.fromkeys(["void_game", "anonymise"], self._tell)
        super().__init__(CORRECTIONS, store, client.network.clock, handlers)
        self._client = client
        self._bookkeeper = bookkeeper
        self.is_wanted = lambda: bool(bookkeeper)

    async def _tell(self, item: Item) -> None:
        args = filter(None, (item.detail, item.subject))
        try:
            await self._client.ask(self._bookkeeper, f"admin.{item.kind}", *args)
        except Fault as fault:
            if fault.code == Code.FORBIDDEN:
                advice = "To void games and anonymise members, list {site} under the admins of {to}"
                log.error(advice, site=self._client.jid, to=self._bookkeeper)
            if fault.code not in (Code.ARGUMENT_VALUE, Code.UNKNOWN_METHOD):
                raise
