"""Which tables an account holds a seat at, and which of them wait for it."""

import math

from frivolity.protocol import jids
from frivolity.protocol.listings import HeldSeat
from frivolity.protocol.values import w3c
from frivolity.store.seats import SeatRow
from frivolity.store.tables import TableFacts
from frivolity.table.summary import SeatSummary, seats_of, secret_deadline
from frivolity.table.table import Table


def accounts_at(table: Table) -> list[str]:
    """Those of `rows_of`, found without running the rules."""
    seated = (jids.bare(each.jid) for each in table.players.people_with_seats())
    return [] if table.closed else sorted({*seated, *table.reserved.values(), *_keepers(table)})


def rows_of(facts: TableFacts, table: Table, epoch: float) -> list[SeatRow]:
    """`epoch` turns the table's time into the parlor's uptime."""
    seats = seats_of(table)
    bots = [jids.bare(each.jid) for each in table.players.values() if each.is_bot and each.seat]
    first = min((each.deadline for each in seats.values() if each.deadline), default=None)
    first = secret_deadline(table) or first
    return [
        SeatRow(
            facts.id,
            account,
            facts.parlor,
            each.seat,
            table.state.value,
            each.challenged,
            each.waited_for,
            None if first is None else epoch + (each.deadline or first),
            [*seats, *bots],
        )
        for account, each in (dict.fromkeys(_keepers(table), SeatSummary("")) | seats).items()
    ]


def urgency(row: SeatRow) -> tuple[bool, float, bool, str]:
    """The order of `Seats.of`."""
    return not row.waited_for, math.inf if row.due is None else row.due, not row.seat, row.table_id


def held_seat(row: SeatRow, uptime: float, date: float) -> HeldSeat:
    held = HeldSeat(
        row.table_id, row.seat, row.state, row.waited_for, row.challenged, "", row.players
    )
    if row.due is not None:
        left = max(row.due - uptime, 0)
        held.deadline, held.seconds_left = w3c(date + left), round(left)
    return held


def _keepers(table: Table) -> list[str]:
    """The creator, if the table is kept open for a first game."""
    is_kept = table.kept_open and not (table.games_started or table.closed)
    return [table.access.creator] if is_kept else []
