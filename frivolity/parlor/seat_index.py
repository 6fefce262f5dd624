"""Which tables an account holds a seat at, and which of them wait for it."""

import math
from collections.abc import Iterable

from frivolity.protocol import jids
from frivolity.protocol.values import Value, w3c
from frivolity.store.seats import SeatRow
from frivolity.store.tables import TableFacts
from frivolity.table.summary import seats_of, secret_deadline
from frivolity.table.table import Table

MOST_TABLES = 1000
PAGE = 100


def accounts_at(table: Table) -> list[str]:
    """Those of `rows_of`, found without running the rules."""
    seated = (jids.bare(each.jid) for each in table.players.people_with_seats())
    return [] if table.closed else sorted({*seated, *table.reserved.values()})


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
        for account, each in seats.items()
    ]


def unseated(table_id: str) -> Value:
    """Like an entry of `listing`, for a table at which the account has no seat."""
    return listing([SeatRow(table_id, "", "", "", "setup", False, False, None, [])], 0, 0, 0)[0]


def listing(rows: Iterable[SeatRow], start: int, uptime: float, date: float) -> list[Value]:
    """A page of `frivolity.my_tables`."""
    ordered = sorted(rows, key=lambda row: (not row.waited_for, row.due or math.inf, row.table_id))
    listed = []
    for row in ordered[max(start, 0) :][:PAGE]:
        left = None if row.due is None else max(row.due - uptime, 0)
        entry = {
            "id": row.table_id,
            "seat": row.seat,
            "state": row.state,
            "your_turn": row.waited_for,
            "challenged": row.challenged,
            "deadline": "" if left is None else w3c(date + left),
            "players": row.players,
        }
        listed.append(entry if left is None else entry | {"seconds_left": round(left)})
    return listed
