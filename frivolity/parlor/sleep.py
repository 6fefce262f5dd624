"""A slow table that is out of memory: when it is next due, and what happens to it with no room."""

from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.parlor import creation, listing
from frivolity.parlor.commits import StoredTable
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.listing import Published
from frivolity.runtime.limits import SharedTicks
from frivolity.runtime.scheduling import EPSILON, date
from frivolity.store.tables import Store
from frivolity.table import effects, events, turns
from frivolity.table.handling import handle
from frivolity.table.snapshot import can_sleep
from frivolity.table.table import Table

REWAKE_SECONDS = 5
"""For a table that has lost its room while it had something to do."""

log = Logger()


def due(table: Table, epoch: float, uptime: float) -> float | None:
    """When to look at it again, in the parlor's uptime."""
    if not can_sleep(table):
        return uptime + REWAKE_SECONDS
    deadline = turns.next_deadline(table)
    return None if deadline is None else epoch + deadline


class Turn:
    """What an event does to a sleeping table. Nothing comes of it until `commit`."""

    def __init__(self, stored: StoredTable, event: events.Event, context: ParlorContext) -> None:
        uptime = context.uptime.confirmed
        with SharedTicks(context.settings.limits.move_seconds):
            table = stored.restore(context.policy)
            self._before, now = Published(table), stored.time_of(table, uptime + EPSILON)
            self._effects = [*handle(table, event, now), effects.Save()]
        self._stored, self._table, self._context = stored, table, context
        self.must_wake = not (table.closed or can_sleep(table))
        """If so, it is not to be committed: the table has something to do in a room."""
        if not self.must_wake:
            epoch, when = stored.epoch or 0.0, date(context.account.network.clock)
            has_bookkeeper = bool(context.settings.bookkeeper)
            self._changes = stored.changes(table, self._effects, epoch, when, has_bookkeeper)
            self._due, self._is_seeking = due(table, epoch, uptime), listing.is_seeking(table)

    async def commit(self) -> None:
        facts, context = self._stored.facts, self._context
        await context.commits.store.run(self._write)
        context.publisher.committed(self._before, facts, self._table, self._changes.epoch)
        for effect in self._effects:
            if isinstance(effect, effects.Conclude) and effect.recorded:
                context.outbox.deliver(effect.game_id, facts.id)
            elif isinstance(effect, effects.Report):
                log.failure("The rules failed at {jid}", Failure(effect.error), jid=facts.referee)

    def _write(self, store: Store) -> None:
        table_id = self._stored.facts.id
        self._stored.write(store, self._changes)
        if self._table.closed:
            creation.delete_table(store, table_id, self._table, self._changes.date)
        else:
            store.put_to_sleep(table_id, self._due, self._is_seeking)
