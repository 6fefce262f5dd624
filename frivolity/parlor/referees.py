"""A parlor's referees: bringing stored tables back, adding new ones and deleting closed ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import Cooperator, SchedulerStopped, deferLater
from twisted.logger import Logger

from frivolity.parlor.referee import Referee
from frivolity.parlor.storage import StoredTable
from frivolity.runtime.services import MultiService
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

RETRY_SECONDS = 1

log = Logger()


class Referees(MultiService):
    """Stored tables are loaded a few at a time, and at once when someone asks for one."""

    def __init__(
        self,
        parlor: str,
        store: Transactions[Store],
        clock: IReactorTime,
        new_referee: Callable[[StoredTable], Referee],
    ) -> None:
        super().__init__()
        self.by_id: dict[str, Referee] = {}
        """In the order in which they came."""
        self.unloadable: dict[str, str] = {}
        """Why each does not load, by its id."""
        self.to_load: dict[str, None] = {}
        self._parlor = parlor
        self._store = store
        self._clock = clock
        self._new_referee = new_referee
        self._loading = DeferredLock()
        self._background = Cooperator(scheduler=partial(clock.callLater, 0))

    def startService(self) -> None:
        super().startService()
        Deferred.fromCoroutine(self._load_all())

    def stopService(self) -> Deferred[Any]:
        self._background.stop()
        return super().stopService()

    def add(self, stored: StoredTable) -> Referee:
        """It has yet to be started, with `setServiceParent`."""
        referee = self.by_id[stored.facts.id] = self._new_referee(stored)
        return referee

    async def find(self, table_id: str) -> Referee | None:
        """Raises `StoreError`."""
        await self._load(table_id)
        if referee := self.by_id.get(table_id):
            referee.hurry()
        return referee

    async def delete(self, table_id: str) -> None:
        await self._store.run(lambda store: store.delete_table(table_id))
        self.by_id.pop(table_id).disownServiceParent()

    async def _load_all(self) -> None:
        ids = await self._persistently(self._stored_ids)
        self.to_load = dict.fromkeys(each for each in ids or () if each not in self.by_id)
        with suppress(SchedulerStopped):
            await self._background.coiterate(self._loads())

    def _loads(self) -> Iterator[Deferred[Any]]:
        for table_id in list(self.to_load):
            yield Deferred.fromCoroutine(self._persistently(partial(self._load, table_id)))

    def _stored_ids(self) -> Deferred[list[str]]:
        return self._store.run(lambda store: store.table_ids(self._parlor))

    async def _persistently(self, read: Callable[[], Any]) -> Any:
        while self.running:
            with suppress(StoreError):
                return await read()
            await deferLater(self._clock, RETRY_SECONDS)
        return None

    async def _load(self, table_id: str) -> None:
        if table_id in self.to_load:
            await self._loading.run(self._load_now, table_id)

    async def _load_now(self, table_id: str) -> None:
        if table_id not in self.to_load:
            return
        try:
            stored = await self._store.run(lambda store: StoredTable(store, table_id))
            if self.running:
                self.add(stored).setServiceParent(self)
        except StoreError:
            raise
        except Exception as error:
            self.unloadable[table_id] = f"It does not load: {error}"
            log.failure("Table {id} stays in the store, but does not load", id=table_id)
        del self.to_load[table_id]
