"""Queueing the notices that hold at a player's tables, once that player has turned a medium on."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.notices.occasions import notices_of
from frivolity.parlor.shared import Shared
from frivolity.parlor.storage import StoredTable
from frivolity.protocol import jids
from frivolity.runtime import background
from frivolity.store.database import StoreError
from frivolity.store.notices import Notice
from frivolity.store.tables import Store, TableRow

POLL_SECONDS = 1
REST = 9
"""Times as long as a table took to rebuild, so that no player can keep the reactor busy."""

log = Logger()


class NoticeReviews(background.Loop):
    """It reads each table from the store, one at a time, and wakes none."""

    def __init__(self, shared: Shared, clock: IReactorTime) -> None:
        super().__init__("notice reviews", clock, self._review_next, StoreError)
        self._shared = shared
        self._parlor = jids.bare(shared.settings.jid)
        self._store = shared.commits.store
        self._clock = clock

    async def _review_next(self) -> float:
        table_id = await self._store.read(lambda store: store.notices.next_review(self._parlor))
        return REST * await self._review(table_id) if table_id else POLL_SECONDS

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
        uptime = self._shared.uptime.seconds()
        try:
            table = stored.restore(self._shared.policy)
            is_timed = table.terms.is_slow and stored.epoch is not None
            epoch = (stored.epoch or 0) if is_timed else uptime - table.now
            return notices_of(stored.facts.id, table, epoch, {}, stored.time_of(table, uptime))
        except Exception:
            log.failure("Table {id} does not load, so it has no notices", id=stored.facts.id)
            return []
