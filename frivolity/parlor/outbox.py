"""Sending stored game records to the bookkeeper, again and again until it answers."""

from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.errors import OK, Code, Fault
from frivolity.protocol.values import Unencodable, Value
from frivolity.runtime.pacing import Alarm, backoff
from frivolity.runtime.services import Service
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.entity import Entity

LONGEST_WAIT = 60

log = Logger()


class Outbox(Service):
    def __init__(
        self,
        settings: ParlorSettings,
        store: Transactions[Store],
        clock: IReactorTime,
        sender_for: Callable[[str], Entity],
    ) -> None:
        """`sender_for` gives the address from which a table's records go, by the table's id."""
        self.settings = settings
        self._store = store
        self._sender_for = sender_for
        self._alarm = Alarm(clock)
        self._failures = 0
        self._is_sweeping = self._was_forbidden = False
        self._under_way: dict[str, str] = {}
        """The table of each game whose record has been sent and not yet answered."""

    def deliver(self, game_id: str, table_id: str) -> None:
        if self.settings.bookkeeper:
            Deferred.fromCoroutine(self._try(game_id, table_id))

    def look_again(self) -> None:
        if self.running and not self._alarm.is_set:
            wait = backoff(self._failures, LONGEST_WAIT)
            self._alarm.set(wait, lambda: Deferred.fromCoroutine(self._sweep()))

    def waiting(self) -> Deferred[list[tuple[str, str]]]:
        parlor = jids.bare(self.settings.jid)
        return self._store.read(lambda store: store.undelivered(parlor))

    def is_sending_for(self, table_id: str) -> bool:
        return table_id in self._under_way.values()

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()

    async def _sweep(self) -> None:
        """One at a time, oldest first, so that ratings follow the order of play."""
        if self._is_sweeping:
            self.look_again()
        elif self.settings.bookkeeper:
            self._is_sweeping = True
            self._failures += 1
            try:
                for game_id, table_id in await self.waiting():
                    if not (self.running and await self._try(game_id, table_id)):
                        return
                if not self._alarm.is_set:
                    self._failures = 0
            except StoreError:
                self.look_again()
            finally:
                self._is_sweeping = False

    async def _try(self, game_id: str, table_id: str) -> bool:
        """Says whether the next record is worth trying now."""
        if game_id in self._under_way:
            return True
        self._under_way[game_id] = table_id
        try:
            if game := await self._store.read(lambda store: store.finished_game(game_id)):
                await self._send(table_id, game.record)
            await self._store.run(lambda store: store.delivered(game_id))
        except (Fault, StoreError) as error:
            self.look_again()
            # A record that the bookkeeper chokes on must not hold up those behind it.
            return isinstance(error, Fault) and error.code == Code.INTERNAL
        finally:
            del self._under_way[game_id]
        return True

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
