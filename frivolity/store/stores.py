"""All the stores of one host, and their default form: the files in `state_dir`."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, succeed

from frivolity.runtime.files import write_private
from frivolity.store import club, guests, records, tables, tables_schema
from frivolity.store.club import ClubStore
from frivolity.store.database import Durability, Migration, open_database
from frivolity.store.guests import GuestNames
from frivolity.store.records import Records
from frivolity.store.sql import Connection
from frivolity.store.tables import Store
from frivolity.store.transactions import S, Transactions
from frivolity.store.writer import SqliteTransactions

COOKIE_KEY = Path("web", "cookie.key")
COOKIE_KEY_BYTES = 32

Services = dict[str, tuple[bool, float]]
"""For each account, whether it is online, and its uptime."""


class Stores(ABC):
    """Whoever asks for the records, the club or the guests closes them."""

    tables: Transactions[Store]
    services: Services
    parlors: list[str]
    """Those that had tables at the start."""

    @abstractmethod
    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        """Own these accounts from now on, or fail with `StoreError`."""

    @abstractmethod
    def is_owned(self) -> bool:
        """Whether it is sure that no other host has taken over."""

    @abstractmethod
    def records(self) -> Transactions[Records]: ...

    @abstractmethod
    def club(self) -> Transactions[ClubStore]: ...

    @abstractmethod
    def guests(self) -> Transactions[GuestNames]: ...

    @abstractmethod
    def cookie_key(self) -> bytes: ...

    @abstractmethod
    def close(self) -> None: ...


class FileStores(Stores):
    """The folder must be locked."""

    def __init__(
        self, folder: Path, durability: Durability, reactor: Any, threads: Executor | None = None
    ) -> None:
        self._folder = folder
        self._durability = durability
        self._reactor = reactor
        self._threads = threads or ThreadPoolExecutor(thread_name_prefix="sqlite")
        self.tables = self._open(Store, tables.FILE, tables_schema.MIGRATIONS)
        with closing(Store.read_only(folder)) as store:
            self.services, self.parlors = store.services(), store.parlors()

    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        return succeed(self.services)

    def is_owned(self) -> bool:
        return True

    def records(self) -> Transactions[Records]:
        return self._open(Records, records.FILE, records.MIGRATIONS)

    def club(self) -> Transactions[ClubStore]:
        return self._open(ClubStore, club.FILE, club.MIGRATIONS)

    def guests(self) -> Transactions[GuestNames]:
        return self._open(GuestNames, guests.FILE, guests.MIGRATIONS)

    def cookie_key(self) -> bytes:
        if not (path := self._folder / COOKIE_KEY).exists():
            write_private(path, secrets.token_bytes(COOKIE_KEY_BYTES))
        return path.read_bytes()

    def close(self) -> None:
        self.tables.close()
        self._threads.shutdown()

    def _open(
        self, store_on: Callable[[Connection], S], file: str, migrations: Sequence[Migration]
    ) -> Transactions[S]:
        database = open_database(self._folder / file, migrations, self._durability)
        return SqliteTransactions(database, store_on, self._reactor, self._threads)
