"""A host's hold on its store, and the default form of that: a file in `state_dir`."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Collection
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, succeed

from frivolity.runtime.files import write_private
from frivolity.store.database import Durability, explained
from frivolity.store.tables import Store, open_file
from frivolity.store.transactions import Transactions
from frivolity.store.waking import PIPE, WakePipe
from frivolity.store.writer import SqliteTransactions

COOKIE_KEY = Path("web", "cookie.key")
COOKIE_KEY_BYTES = 32

Services = dict[str, tuple[bool, float]]
"""For each account, whether it is online, and its uptime."""


class Stores(ABC):
    store: Transactions[Store]
    services: Services
    parlors: list[str]
    """Those that had tables at the start."""
    own_address = "127.0.0.1"
    """This machine's, as the database's server sees it."""

    @abstractmethod
    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        """Own these accounts from now on, or fail with `StoreError`."""

    @abstractmethod
    def is_owned(self) -> bool:
        """Whether it is sure that no other host has taken over."""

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
        self._pipe: WakePipe | None = None
        self._reactor = reactor
        self._threads = threads or ThreadPoolExecutor(thread_name_prefix="sqlite")
        self.store = self._open(durability)
        with closing(Store.read_only(folder)) as store:
            self.services, self.parlors = store.services(), store.parlors()

    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        return succeed(self.services)

    def is_owned(self) -> bool:
        return True

    def cookie_key(self) -> bytes:
        if not (path := self._folder / COOKIE_KEY).exists():
            write_private(path, secrets.token_bytes(COOKIE_KEY_BYTES))
        return path.read_bytes()

    def close(self) -> None:
        if self._pipe:
            self._pipe.close()
        self.store.close()
        self._threads.shutdown()

    def listen_for_commands(self) -> "FileStores":
        with explained(self._folder / PIPE):
            self._pipe = WakePipe(self._folder, self._reactor, self.store.wake_all)
        return self

    def _open(self, durability: Durability) -> Transactions[Store]:
        database = open_file(self._folder, durability)
        return SqliteTransactions(database, Store, self._reactor, self._threads)
