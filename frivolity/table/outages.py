"""Giving time back after an outage, while those who were playing find their way to the room."""

from frivolity.protocol.states import IN_PLAY
from frivolity.table.table import Table

PERSON_RETURN = 60
BOT_RETURN = 900
"""The parlor's bots log in a few at a time, so after a restart the last may be minutes away."""


def begin_wait(table: Table) -> None:
    """A seat that looks filled is waited for too, as its occupant may yet prove to be gone."""
    if not (table.playing and table.state in IN_PLAY):
        return
    table.playing.returning_checked = table.now
    for player in table.players.values():
        is_awaited = player.present or not table.terms.is_slow
        if is_awaited and player.seat and player.seat not in table.eliminated:
            patience = BOT_RETURN if player.jid in table.bots else PERSON_RETURN
            table.playing.returning[player.seat] = table.now + patience


def heard_from(table: Table, jid: str) -> None:
    player = table.players.get(jid)
    if not (table.playing and player and player.listening and player.seat):
        return
    if table.playing.returning.pop(player.seat, None) is not None:
        table.changed = True


def standstill_end(table: Table) -> float | None:
    """If the game's time is standing still, when it goes on at the latest."""
    if not (table.playing and table.playing.returning and table.state in IN_PLAY):
        return None
    back = {player.seat for player in table.players.listeners()}
    missing = (end for seat, end in table.playing.returning.items() if seat not in back)
    return max(missing, default=None)


def pass_time(table: Table, now: float) -> None:
    """Move the table's time on, and postpone the game by as much of it as was a standstill."""
    playing, table.now = table.playing, now
    if not (playing and playing.returning and now > playing.returning_checked):
        return
    if (end := standstill_end(table)) is not None:
        lost = min(now, end) - playing.returning_checked
        playing.epoch += lost
        for name in table.deadlines.keys() - table.bots.keys():
            table.deadlines[name] += lost
    playing.returning = {seat: end for seat, end in playing.returning.items() if end > now}
    playing.returning_checked = now
    table.changed = True
