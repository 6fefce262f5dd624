"""Sending stored game records to the bookkeeper, again and again until it answers."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.errors import OK, Code, Fault
from frivolity.protocol.values import Unencodable, Value
from frivolity.runtime.services import Service
from frivolity.store.delivery import Delivery
from frivolity.store.outbox import Item
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.entity import Entity

log = Logger()


class Outbox(Delivery):
    """Those that wait go one at a time, oldest first, so that ratings follow the order of play."""

    def __init__(
        self,
        settings: ParlorSettings,
        store: Transactions[Store],
        clock: IReactorTime,
        sender_for: Callable[[str], Entity],
    ) -> None:
        """`sender_for` gives the address from which a table's records go, by the table's id."""
        super().__init__(jids.bare(settings.jid), store, clock, {"record": self._send_record})
        self.settings = settings
        self._sender_for = sender_for
        self._was_forbidden = False
        self.is_wanted = lambda: bool(self.settings.bookkeeper)
        self.is_ours = lambda item: store.peers.holds(item.detail)

    def startService(self) -> None:
        """The parlor calls `look_again` once its link is up."""
        Service.startService(self)

    def deliver(self, game_id: str, table_id: str) -> None:
        self.send_now(Item(self._queue, "record", game_id, table_id))

    def is_sending_for(self, table_id: str) -> bool:
        return any(each.detail == table_id for each in self._under_way)

    async def _send_record(self, item: Item) -> None:
        if game := await self._store.read(lambda store: store.finished_game(item.subject)):
            await self._send(item.detail, game.record)

    async def _send(self, table_id: str, record: dict[str, Value]) -> None:
        """Returns if the bookkeeper has given its last word, whether or not it took the record."""
        sender = self._sender_for(table_id)
        call = self.settings.bookkeeper, "volity.record_game", record
        try:
            answer = await sender.call(*call)
            if isinstance(answer, list) and answer[:1] == ["player_mismatch"]:
                # Someone came in while the bookkeeper was out of reach. Its refusal has closed the
                # open record, so it now takes this as it does any game that it did not authorize.
                answer = await sender.call(*call)
        except Fault as fault:
            if fault.code == Code.FORBIDDEN and not self._was_forbidden:
                log.warn("Records wait until the bookkeeper trusts us: {why!r}", why=fault.text)
            self._was_forbidden = fault.code == Code.FORBIDDEN
            if fault.code in (Code.NETWORK, Code.INTERNAL, Code.FORBIDDEN) or fault.is_limit:
                raise
            answer = str(fault)
        except Unencodable as error:
            answer = f"it is {error}"
        if answer not in (True, OK, [OK]):
            log.warn("Record {id} was refused: {answer!r}", id=record["game_id"], answer=answer)
