"""Handing what waits in the outbox to its handler, again and again until that has done it."""

from collections.abc import Awaitable, Callable, Mapping

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.runtime.services import Service
from frivolity.store.database import StoreError
from frivolity.store.outbox import Item
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

LONGEST_WAIT = 60

Handler = Callable[[Item], Awaitable[object]]
"""It raises to be tried again. After a crash it may get an item that it has already handled."""

log = Logger()


class Delivery(Service):
    """One queue, in order. A commit that posts to the queue wakes it, and so does a command."""

    def __init__(
        self,
        queue: str,
        store: Transactions[Store],
        clock: IReactorTime,
        handlers: Mapping[str, Handler],
    ) -> None:
        self.is_wanted: Callable[[], bool] = lambda: True
        """While it says no, the items wait."""
        self.is_ours: Callable[[Item], bool] = lambda item: True
        """If not, the item is left to another host."""
        self._queue = queue
        self._store = store
        self._handlers = handlers
        self._alarm = Alarm(clock)
        self._failures = 0
        self._is_sweeping = self._was_woken = False
        self._under_way: set[Item] = set()

    def startService(self) -> None:
        super().startService()
        self._store.listen(self._queue, self._wake)
        self.look_again()

    def stopService(self) -> None:
        super().stopService()
        self._store.stop_listening(self._queue, self._wake)
        self._alarm.cancel()

    def send_now(self, item: Item) -> None:
        """Ahead of whatever waits. It must have been committed."""
        if self.is_wanted():
            scheduling.start("outbox", self._try(item))

    def look_again(self) -> None:
        """After a wait that grows with each failure."""
        if self.running and not self._alarm.is_set:
            self._alarm.set(backoff(self._failures, LONGEST_WAIT), self._wake)

    def waiting(self) -> Deferred[list[Item]]:
        return self._store.read(lambda store: store.outbox.waiting(self._queue))

    def _wake(self) -> None:
        self._was_woken = self._is_sweeping
        if self.running and not self._is_sweeping and self.is_wanted():
            self._alarm.cancel()
            scheduling.start("outbox", self._sweep())

    async def _sweep(self) -> None:
        self._is_sweeping = True
        self._failures += 1
        try:
            for item in filter(self.is_ours, await self.waiting()):
                if not (self.running and await self._try(item)):
                    return
            if not self._alarm.is_set:
                self._failures = 0
        except StoreError:
            self.look_again()
        finally:
            self._is_sweeping = False
            if self._was_woken and self.running and not self._alarm.is_set:
                self._alarm.set(0, self._wake)

    async def _try(self, item: Item) -> bool:
        """Says whether the next is worth trying now. One that breaks its handler holds up none."""
        if item in self._under_way:
            return True
        self._under_way.add(item)
        try:
            await self._handlers[item.kind](item)
            await self._store.run(lambda store: store.outbox.drop(item))
        except (Fault, Refusal, StoreError) as error:
            self.look_again()
            return isinstance(error, Fault) and error.code == Code.INTERNAL
        except Exception:
            log.failure("The outbox could not send a {kind}", kind=item.kind)
            self.look_again()
        finally:
            self._under_way.remove(item)
        return True
