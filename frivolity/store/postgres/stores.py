"""A host's store in PostgreSQL, from waiting for it to giving it up."""

import secrets
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from twisted.internet.defer import Deferred

from frivolity.store.postgres import schema
from frivolity.store.postgres.lease import Lease
from frivolity.store.postgres.ownership import Ownership
from frivolity.store.postgres.peers import ClusterPeers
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
        self._reactor = reactor
        self.peers: ClusterPeers | None = None
        self.worker.start()

    def reach(self) -> Deferred[None]:
        return self.worker.run(self._ownership.connect)

    async def acquire(self, accounts: Collection[str], is_on_loopback: bool) -> None:
        """One attempt. It raises `Taken`, or another `StoreError`."""
        await self.worker.run(partial(self._acquire, accounts, is_on_loopback))
        self.worker.keep_alive()
        ownership, store, reactor = self._ownership, self.store, self._reactor
        store.peers = self.peers = ClusterPeers(ownership.id, ownership.club, self._key, reactor)
        self.peers.hold(ownership.held)
        self.peers.on_signals = self._hear_signals
        self.lease = Lease(ownership, self.worker, store, self.peers, reactor)

    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        def claim() -> Services:
            self._ownership.extend(accounts)
            return Store(self._connection).services()

        return self.worker.run(claim)

    def is_owned(self) -> bool:
        return self.worker.is_confirmed

    def cookie_key(self) -> bytes:
        return self._key

    def close(self) -> None:
        if self.peers:
            self.lease.stopService()
            self.peers.close()
        self.worker.stop()

    def _hear_signals(self, payload: str) -> None:
        sender, *signals = payload.split(" ")
        if not sender:
            self.store.wake_all()
        elif sender != self._ownership.id:
            self.store.tell(map(unquote, signals))

    def _acquire(self, accounts: Collection[str], is_on_loopback: bool) -> None:
        self._ownership.acquire(accounts, is_on_loopback)
        try:
            store, key = Store(self._connection), secrets.token_bytes(COOKIE_KEY_BYTES)
            self.services, self.parlors = store.services(), store.parlors()
            (seen,) = self._connection.execute("SELECT host(inet_client_addr())").fetchone()
            self.own_address = seen or self.own_address
            self._key = schema.keep_cookie_key(self._connection, key)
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
            if signals:
                payload = " ".join([self._ownership.id, *map(quote, signals)])
                self._ownership.connection.wake_hosts(payload)
            return result

        def tell(result: T) -> T:
            self.tell(signals)
            return result

        job = partial(self._ownership.transact, self._store, signalling)
        return self._worker.run(job).addCallback(tell)

    def read(self, work: Callable[[Store], T]) -> Deferred[T]:
        return self._worker.read(partial(self._ownership.read, self._reader, work))

    def close(self) -> None:
        """The worker closes the connections."""
