"""How code on the reactor reaches a store."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Generic, Protocol, TypeVar

from twisted.internet.defer import Deferred, execute


class Transactional(Protocol):
    def transaction(self) -> AbstractContextManager[None]: ...

    def close(self) -> None: ...


S = TypeVar("S", bound=Transactional)
T = TypeVar("T")


class Transactions(Generic[S]):
    """Runs each piece of work in a transaction of its own, in the order given.

    The result may come later and the work may run in another thread, so it must touch nothing but
    the store and its own arguments, and must return no cursor or generator.
    """

    def __init__(self, store: S) -> None:
        self._store = store

    @property
    def problem(self) -> str:
        """Why all work fails for now, if that is known without trying."""
        return ""

    @property
    def may_be_replaced(self) -> bool:
        """Whether another host may have taken over, so that what is in memory is out of date."""
        return False

    def run(self, work: Callable[[S], T]) -> Deferred[T]:
        """Fails with whatever the work raises, or with `StoreError`; then nothing was written."""
        return execute(self._run, work)

    def read(self, work: Callable[[S], T]) -> Deferred[T]:
        """For work that writes nothing. It need not wait for writes that are under way.

        It sees every write that has been answered, and none that a power cut could take back.
        """
        return self.run(work)

    def close(self) -> None:
        self._store.close()

    def _run(self, work: Callable[[S], T]) -> T:
        with self._store.transaction():
            return work(self._store)
