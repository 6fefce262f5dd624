"""The deadlines of a parlor's sleeping tables: one timer, over the store's index of them."""

from collections.abc import Awaitable, Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from frivolity.parlor.scheduler import TimeoutScheduler
from frivolity.parlor.uptime import Uptime
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

RETRY_SECONDS = 1


class Deadlines(Service):
    """It takes one table at a time, and then rests as long, so that live games hardly notice."""

    def __init__(
        self,
        parlor: str,
        store: Transactions[Store],
        clock: IReactorTime,
        uptime: Uptime,
        expire: Callable[[str], Awaitable[None]],
    ) -> None:
        self._parlor = parlor
        self._store = store
        self._clock = clock
        self._uptime = uptime
        self._expire = expire
        self._timer = TimeoutScheduler(clock, uptime, self.review, 0)
        self._rest = Alarm(clock)
        self._is_working = self._has_news = False

    def startService(self) -> None:
        super().startService()
        self._timer.run(self._uptime.seconds())
        self.review()

    def stopService(self) -> None:
        super().stopService()
        self._timer.pause(0)
        self._rest.cancel()

    def review(self) -> None:
        """Call it when a table has gone to sleep."""
        self._has_news = True
        if self.running and not (self._is_working or self._rest.is_set):
            Deferred.fromCoroutine(self._work())

    async def _work(self) -> None:
        self._is_working, self._has_news = True, False
        began, rest = self._clock.seconds(), None
        try:
            table_id, due = await self._store.read(self._next) or ("", None)
            if due is not None and due <= self._uptime.confirmed and self.running:
                await self._expire(table_id)
                rest = min(self._clock.seconds() - began, RETRY_SECONDS)
            elif self._has_news or (due is not None and self._timer.has_reached(due)):
                rest = 0.25
            else:
                self._timer.wake_at(due)
        except StoreError:
            rest = RETRY_SECONDS
        finally:
            self._is_working = False
        if rest is not None and self.running:
            self._rest.set(rest, self.review)

    def _next(self, store: Store) -> tuple[str, float] | None:
        return store.next_due(self._parlor)
