"""What a host needs to know of a table in order to list it, send notices and put it to sleep."""

from typing import NamedTuple

from frivolity.protocol import jids
from frivolity.protocol.states import AT_REST, State
from frivolity.table import readiness, turns
from frivolity.table.table import Table


class SeatSummary(NamedTuple):
    """For that account's eyes alone: in a secret turn it has the truth."""

    seat: str
    challenged: bool = False
    """Whether the seat is reserved for the account, which has not yet got ready in it."""
    waited_for: bool = False
    """For a move; for an answer to a challenge; or, in a slow game, to be ready as another is."""
    deadline: float | None = None
    """When its clock runs out, in the table's time."""


def seats_of(table: Table) -> dict[str, SeatSummary]:
    """By bare JID, each person who holds a seat or is offered one."""
    if table.closed:
        return {}
    people, deadlines = table.players.people_with_seats(), turns.deadlines(table)
    waiting = set(turns.current(table).waiting) if people else set()
    if table.terms.is_slow and table.state in AT_REST and any(each.ready for each in people):
        waiting = {each.seat for each in readiness.unready(table) if each.seat}
    seats = {
        jids.bare(each.jid): SeatSummary(seat, False, seat in waiting, deadlines.get(seat))
        for each in people
        if (seat := each.seat)
    }
    accepted = {each.seat for each in people if each.ready}
    agreed = table.booking.agreed if table.booking else set()
    for seat, account in table.reserved.items():
        if seat in agreed:
            seats.setdefault(account, SeatSummary(seat, waited_for=agreed >= set(table.reserved)))
        elif seat not in accepted:
            seats[account] = SeatSummary(seat, challenged=True, waited_for=True)
    return seats


def secret_deadline(table: Table) -> float | None:
    """In a secret turn, when the countdown that everyone is shown ends, in the table's time."""
    playing = table.playing
    if not (playing and playing.clocks and turns.current(table).secret):
        return None
    return playing.epoch + playing.clocks.secret_since + table.terms.allowance


def can_sleep(table: Table) -> bool:
    """Whether nothing will happen until a person comes or `timers.next_deadline` is reached.

    Anyone in the room but the parlor's own bots keeps a table awake, as they would lose the room.
    So does a hold, since a sleeping table would not learn that its rules have been mended.
    """
    if not table.terms.is_slow or table.closed or table.state is State.AUTHORIZING:
        return False
    if table.hold or any(each.jid not in table.bots for each in table.players.present()):
        return False
    if table.bots.keys() & table.deadlines.keys():
        return False
    if table.state in AT_REST:
        unready = readiness.unready(table)
        only_bots_lag = unready and all(each.is_bot for each in unready)
        return not (only_bots_lag and table.players.people_with_seats())
    return table.players.occupied().isdisjoint(turns.current(table).waiting)
