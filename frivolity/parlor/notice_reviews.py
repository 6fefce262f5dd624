"""Queueing the notices that hold at a player's tables, once that player has turned a medium on."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.notices.occasions import notices_of
from frivolity.parlor.commits import StoredTable
from frivolity.parlor.context import ParlorContext
from frivolity.protocol import jids
from frivolity.runtime.scheduling import Loop
from frivolity.store.database import StoreError
from frivolity.store.notices import REVIEWS, Notice
from frivolity.store.tables import Store, TableRow

LEAST_REST = 0.001
REST = 9
"""Times as long as a table took to rebuild, so that no player can keep the reactor busy."""

log = Logger()


class NoticeReviews(Loop):
    """It reads each table from the store, one at a time, and wakes none."""

    def __init__(self, context: ParlorContext, clock: IReactorTime) -> None:
        super().__init__("notice reviews", clock, self._review_next, StoreError)
        self._context = context
        self._parlor = jids.bare(context.settings.jid)
        self._store = context.commits.store
        self._clock = clock
        self._rested_at = 0.0

    def startService(self) -> None:
        self._store.listen(REVIEWS, self.wake)
        super().startService()

    def stopService(self) -> None:
        super().stopService()
        self._store.stop_listening(REVIEWS, self.wake)

    async def _review_next(self) -> float | None:
        if self._rested_at <= self._clock.seconds():
            if not (table_id := await self._store.read(self._next_table)):
                return None
            rest = REST * await self._review(table_id)
            self._rested_at = self._clock.seconds() + max(rest, LEAST_REST)
        return self._rested_at - self._clock.seconds()

    def _next_table(self, store: Store) -> str:
        return store.notices.next_review(self._parlor, self._store.peers.foreign)

    async def _review(self, table_id: str) -> float:
        """Says for how many seconds it held the reactor."""

        def read(store: Store) -> tuple[TableRow | None, StoredTable | None]:
            row = store.table(table_id)
            return row, StoredTable(store, row) if row else None

        row, stored = await self._store.read(read)
        began = self._clock.seconds()
        notices = self._notices_at(stored) if stored else []
        took = self._clock.seconds() - began

        def write(store: Store) -> None:
            if not notices or store.table(table_id) == row:  # Or else it is read again.
                store.notices.add(self._parlor, notices)
                store.notices.end_review(self._parlor, table_id)

        if self.running:
            await self._store.run(write)
        return max(took, 0)

    def _notices_at(self, stored: StoredTable) -> list[Notice]:
        uptime = self._context.uptime.seconds()
        try:
            table = stored.restore(self._context.policy)
            is_timed = table.terms.is_slow and stored.epoch is not None
            epoch = (stored.epoch or 0) if is_timed else uptime - table.now
            found = notices_of(stored.facts.id, table, epoch, {}, stored.time_of(table, uptime))
            # A live table's snapshot need not have its time. Its next move queues what holds.
            return [each for each in found if not each.is_only_pushed]
        except Exception:
            log.failure("Table {id} does not load, so it has no notices", id=stored.facts.id)
            return []
