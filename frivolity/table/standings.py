"""Blocks and sanctions at a table: who may sit, begin a game or be asked, whichever client asks."""

from frivolity.protocol.errors import Fault
from frivolity.protocol.states import State
from frivolity.table import bots, forfeits, lifecycle
from frivolity.table.table import Participant, Table


def obstacle(table: Table) -> str:
    """The code of a problem, if those who hold or are kept a seat may not begin a game."""
    return table.policy.standings.obstacle(_party(table), _heeds_blocks(table))


def require_none(table: Table) -> None:
    if code := obstacle(table):
        raise Fault.of(code)


def may_join(table: Table, account: str) -> bool:
    standings = table.policy.standings
    is_apart = _heeds_blocks(table) and standings.has_block(account, _party(table))
    return not (is_apart or standings.is_barred(account))


def check_seat(table: Table, player: Participant) -> None:
    """Those whom the game already has may come back to it."""
    if table.playing and any(player.account in each for each in table.playing.history.values()):
        return
    if table.terms.rated and table.policy.is_guest(player.account):
        raise Fault.of("rated_guest")
    if not may_join(table, player.account):
        raise Fault.of(table.policy.standings.obstacle([player.account]) or "players_apart")


def may_ask(table: Table, asker: str, account: str) -> bool:
    standings = table.policy.standings
    return not (standings.is_muted(asker) or standings.obstacle([asker, account]))


def review_setup(table: Table) -> None:
    """Whatever would stop a challenge, a seat or readiness now also ends it."""
    standings = table.policy.standings
    if not standings.by_account:
        return
    if booking := table.booking:
        is_silenced = standings.is_muted(booking.maker) and booking.agreed < booking.seats.keys()
        if is_silenced or standings.obstacle(booking.seats.values(), _heeds_blocks(table)):
            booking.missing = [s for s, each in booking.seats.items() if standings.is_barred(each)]
            lifecycle.close(table, "void")
            return
    if not obstacle(table):
        return
    booked = booking.seats.values() if booking else ()
    for seat, account in list(table.reserved.items()):
        if account not in booked and not may_join(table, account):
            del table.reserved[seat]
            table.unready_aloud()
    for player in list(table.players.values()):
        is_unwelcome = booking and player.account not in booked
        if standings.is_barred(player.account) or (
            is_unwelcome and not may_join(table, player.account)
        ):
            bots.unseat(table, player)
    # Those who were ready were so for another game.
    table.unready_aloud()
    table.changed = True


def review(table: Table) -> None:
    """Some standing may have changed. A member who has left resigns, and their seat is no more."""
    table.changed = True
    for account, (inviter, state) in table.access.invited.items():
        if state == "open" and not may_ask(table, inviter, account):
            table.access.end_invitation(account, "void")
    is_deleted = table.policy.standings.is_deleted
    for seat in table.in_order(table.players.taken()):
        holders = [each for each in table.players.values() if each.seat == seat]
        has_left = holders and all(is_deleted(each.account) for each in holders)
        if has_left and table.playing and seat not in table.out_of_game:
            if table.state is State.AUTHORIZING:
                lifecycle.refuse(table, None)
            forfeits.forfeit(table, [seat], "resigned")


def _party(table: Table) -> set[str]:
    """Bots too, since a client can say that it is one."""
    seated = (each.account for each in table.players.values() if each.seat)
    return {*seated, *table.reserved.values()}


def _heeds_blocks(table: Table) -> bool:
    """Or else a block would be a way round a tournament's draw."""
    return not (table.booking and table.booking.is_exempt)
