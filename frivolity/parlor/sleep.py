"""A slow table that is out of memory: when it is next due, and what happens to it with no room."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.parlor import creation, listing
from frivolity.parlor.commits import StoredTable
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.listing import Published
from frivolity.parlor.runner import EPSILON
from frivolity.runtime.scheduling import date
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


async def happen(
    stored: StoredTable, event: events.Event, context: ParlorContext, clock: IReactorTime
) -> bool:
    """Says whether that could be done. If not, nothing is stored, and the table must wake."""
    table, uptime = stored.restore(context.policy), context.uptime.confirmed
    now, table_id = stored.time_of(table, uptime + EPSILON), stored.facts.id
    before = Published(table)
    turn = [*handle(table, event, now), effects.Save()]
    if not (table.closed or can_sleep(table)):
        return False
    epoch, has_bookkeeper = stored.epoch or 0.0, bool(context.settings.bookkeeper)
    changes = stored.changes(table, turn, epoch, date(clock), has_bookkeeper)
    next_due, is_seeking = due(table, epoch, uptime), listing.is_seeking(table)

    def write(store: Store) -> None:
        stored.write(store, changes)
        if table.closed:
            creation.delete_table(store, table_id, table, changes.date)
        else:
            store.put_to_sleep(table_id, next_due, is_seeking)

    await context.commits.store.run(write)
    context.publisher.committed(before, stored.facts, table, epoch)
    for effect in turn:
        if isinstance(effect, effects.Conclude) and effect.recorded:
            context.outbox.deliver(effect.game_id, table_id)
        elif isinstance(effect, effects.Report):
            log.failure("The rules failed at {jid}", Failure(effect.error), jid=table.referee)
    return True
