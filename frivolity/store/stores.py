"""All the stores of one host, and their default form: the files in `state_dir`."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path

from twisted.internet.defer import Deferred, succeed

from frivolity.runtime.files import write_private
from frivolity.store.club import ClubStore
from frivolity.store.database import Durability
from frivolity.store.guests import GuestNames
from frivolity.store.records import Records
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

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

    def __init__(self, folder: Path, durability: Durability) -> None:
        self._folder = folder
        self._durability = durability
        store = Store.open(folder, durability)
        self.tables = Transactions(store)
        self.services, self.parlors = store.services(), store.parlors()

    def claim(self, accounts: Collection[str]) -> Deferred[Services]:
        return succeed(self.services)

    def is_owned(self) -> bool:
        return True

    def records(self) -> Transactions[Records]:
        return Transactions(Records.open(self._folder, self._durability))

    def club(self) -> Transactions[ClubStore]:
        return Transactions(ClubStore.open(self._folder, self._durability))

    def guests(self) -> Transactions[GuestNames]:
        return Transactions(GuestNames.open(self._folder))

    def cookie_key(self) -> bytes:
        if not (path := self._folder / COOKIE_KEY).exists():
            write_private(path, secrets.token_bytes(COOKIE_KEY_BYTES))
        return path.read_bytes()

    def close(self) -> None:
        self.tables.close()
