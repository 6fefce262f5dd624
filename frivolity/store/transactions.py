"""How code on the reactor reaches a store."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Generic, Protocol, TypeVar

from twisted.internet.defer import Deferred, execute
from twisted.logger import Logger

from frivolity.store.peers import Peers

log = Logger()


class Transactional(Protocol):
    signals: set[str]

    def transaction(self) -> AbstractContextManager[None]: ...

    def close(self) -> None: ...


S = TypeVar("S", bound=Transactional)
T = TypeVar("T")


class Transactions(Generic[S]):
    """Runs each piece of work in a transaction of its own, in the order given.

    The result may come later and the work may run in another thread, so it must touch nothing but
    the store and its own arguments, and must return no cursor or generator.
    """

    shares_commits = False
    """Whether work that is given at once waits for the disk together."""

    def __init__(self, store: S, reader: S | None = None) -> None:
        self.peers = Peers()
        """The other hosts that serve the same club from this store."""
        self._store = store
        self._reader = reader or store
        self._listeners: dict[str, list[Callable[[], object]]] = {}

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
        return execute(self._read, work)

    def listen(self, signal: str, listener: Callable[[], object]) -> None:
        """It is called after any host's commit that gave this signal, and after a command's.

        So it may find nothing new.
        """
        self._listeners.setdefault(signal, []).append(listener)

    def stop_listening(self, signal: str, listener: Callable[[], object]) -> None:
        self._listeners[signal] = [x for x in self._listeners.get(signal, ()) if x != listener]

    def wake_all(self) -> None:
        """Another process has written."""
        self.tell(list(self._listeners))

    def tell(self, signals: Iterable[str]) -> None:
        for signal in signals:
            for listener in list(self._listeners.get(signal, ())):
                with log.failuresHandled("A listener to the store failed"):
                    listener()

    def close(self) -> None:
        self._store.close()

    def _run(self, work: Callable[[S], T]) -> T:
        with self._store.transaction():
            result = work(self._store)
        self.tell(self._take_signals())
        return result

    def _read(self, work: Callable[[S], T]) -> T:
        with self._reader.transaction():
            return work(self._reader)

    def _take_signals(self) -> set[str]:
        signals = set(self._store.signals)
        self._store.signals.clear()
        return signals
