"""The deadlines of a parlor's sleeping tables: one timer, over the store's index of them."""

from collections.abc import Awaitable, Callable

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import TimeoutScheduler, Uptime
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

AT_ONCE = 200


class Deadlines(scheduling.Loop):
    """`expire` is given the tables that are due, earliest first. Any that it leaves come again."""

    def __init__(
        self,
        parlor: str,
        store: Transactions[Store],
        clock: IReactorTime,
        uptime: Uptime,
        expire: Callable[[list[str]], Awaitable[None]],
    ) -> None:
        super().__init__("deadlines", clock, self._expire_next, StoreError)
        self._parlor = parlor
        self._store = store
        self._uptime = uptime
        self._expire = expire
        self._timer = TimeoutScheduler(clock, uptime, self.review, 0)
        self._is_waiting = self._has_news = False

    @property
    def is_empty(self) -> bool:
        return self._is_waiting and self._timer.deadline is None

    def startService(self) -> None:
        self._timer.run(self._uptime.seconds())
        super().startService()

    def stopService(self) -> None:
        super().stopService()
        self._timer.pause(0)

    def review(self) -> None:
        """Call it when a table has gone to sleep."""
        self._has_news = True
        if self._is_waiting:
            self.wake()

    async def _expire_next(self) -> float | None:
        self._is_waiting = self._has_news = False
        first = await self._store.read(self._first)
        passed = [table_id for table_id, due in first.items() if due <= self._uptime.confirmed]
        if passed and self.running:
            await self._expire(passed)
            return 0
        due = min(first.values(), default=None)
        if self._has_news or (due is not None and self._timer.has_reached(due)):
            return 0.25
        self._is_waiting = True
        self._timer.wake_at(due)
        return None

    def _first(self, store: Store) -> dict[str, float]:
        peers = self._store.peers
        return store.first_due(self._parlor, AT_ONCE, peers.foreign) if peers.shards else {}
