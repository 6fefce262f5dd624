"""A host's store in PostgreSQL, from waiting for it to giving it up."""

import secrets
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import Deferred

from frivolity.store.notices import NOTICES
from frivolity.store.postgres import schema
from frivolity.store.postgres.ownership import Ownership
from frivolity.store.postgres.worker import Worker
from frivolity.store.stores import COOKIE_KEY_BYTES, Services, Stores
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

T = TypeVar("T")


class PostgresStores(Stores):
    """Usable once `acquire` has succeeded. After `on_lost`, stop telling, and then close it."""

    def __init__(self, url: str, reactor: Any, on_lost: Callable[[str], None]) -> None:
        self._ownership = Ownership(url)
        self._connection = self._ownership.connection
        self.worker = Worker(self._ownership, reactor, on_lost)
        self.store = _Threaded(self._ownership, self.worker)
        self.worker.on_wake = self.store.wake_all
        self.worker.start()

    def reach(self) -> Deferred[None]:
        return self.worker.run(self._ownership.connect)

    async def acquire(self, accounts: Collection[str]) -> None:
        """One attempt. It raises `Taken`, or another `StoreError`."""
        await self.worker.run(partial(self._acquire, accounts))
        self.worker.keep_alive()

    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        def claim() -> Services:
            self._ownership.extend(accounts)
            return Store(self._connection).services()

        return self.worker.run(claim)

    def is_owned(self) -> bool:
        return self.worker.is_confirmed

    def cookie_key(self) -> bytes:
        return self._cookie_key

    def close(self) -> None:
        self.worker.stop()

    def _acquire(self, accounts: Collection[str]) -> None:
        self._ownership.acquire(accounts)
        try:
            store, key = Store(self._connection), secrets.token_bytes(COOKIE_KEY_BYTES)
            self.services, self.parlors = store.services(), store.parlors()
            self._cookie_key = schema.keep_cookie_key(self._connection, key)
        except BaseException:
            self._connection.close()
            raise


class _Threaded(Transactions[Store]):
    def __init__(self, ownership: Ownership, worker: Worker) -> None:
        super().__init__(Store(ownership.connection), Store(ownership.reader))
        self._ownership = ownership
        self._worker = worker

    @property
    def problem(self) -> str:
        return self._worker.problem

    @property
    def may_be_replaced(self) -> bool:
        return self._worker.has_lapsed

    def run(self, work: Callable[[Store], T]) -> Deferred[T]:
        signals: set[str] = set()

        def signalling(store: Store) -> T:
            result = work(store)
            signals.update(self._take_signals())
            if signals - {NOTICES}:  # Those come with moves, and are for this host's own parlors.
                self._ownership.connection.wake_hosts()
            return result

        def tell(result: T) -> T:
            self._tell(signals)
            return result

        job = partial(self._ownership.transact, self._store, signalling)
        return self._worker.run(job).addCallback(tell)

    def read(self, work: Callable[[Store], T]) -> Deferred[T]:
        return self._worker.read(partial(self._ownership.read, self._reader, work))

    def close(self) -> None:
        """The worker closes the connections."""
