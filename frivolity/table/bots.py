"""The parlor's own bots, as the table sees them: guests who were sent for, and stand-ins."""

from frivolity.protocol.states import IN_PLAY
from frivolity.table import burst, lifecycle
from frivolity.table.effects import BotSettled
from frivolity.table.roster import Participant
from frivolity.table.table import OwnBot, Table

ARRIVAL_TIMEOUT = 60


def send_for(table: Table, uri: str, stands_in_for: str | None = None) -> str:
    table.bots_started += 1
    jid = f"{table.referee}-bot{table.bots_started}"
    table.bots[jid] = OwnBot(uri, stands_in_for)
    expect(table, jid)
    return jid


def expect(table: Table, jid: str) -> None:
    """A bot's deadline goes by its JID, and is met by its `send_state`."""
    table.deadlines[jid] = table.now + ARRIVAL_TIMEOUT
    table.changed = True


def welcome(table: Table, player: Participant) -> None:
    """A player has called `send_state`, and may be a bot that we are waiting for."""
    if table.deadlines.pop(player.jid, None) is None:
        return
    table.changed = True
    table.effects.append(BotSettled(player.jid, arrived=True))
    seat = table.bots[player.jid].stands_in_for
    if seat and not player.seat:
        player.seat = seat
        lifecycle.remember(table, player)
        table.broadcast("volity.player_sat", player.jid, seat)
        burst.push(table, player)


def give_up_on(table: Table, jid: str) -> None:
    was_needed = table.bots[jid].stands_in_for and table.state in IN_PLAY
    dismiss(table, jid)
    if was_needed:
        lifecycle.suspend(table, table.referee)


def dismiss(table: Table, jid: str) -> None:
    del table.bots[jid]
    if table.deadlines.pop(jid, None) is not None:
        table.effects.append(BotSettled(jid, arrived=False))
    table.changed = True


def call_stand_ins(table: Table) -> None:
    assert table.playing
    table.playing.reacted = True
    coming = {bot.stands_in_for for jid, bot in table.bots.items() if jid in table.deadlines}
    for seat in table.vacancies():
        if seat not in coming:
            send_for(table, next(iter(table.ruleset.bots)), seat)


def relieve_stand_in(table: Table, returned: Participant) -> None:
    for player in list(table.players.values()):
        bot = table.bots.get(player.jid)
        if bot and player is not returned and bot.stands_in_for == returned.seat == player.seat:
            player.seat, player.ready = None, False
            if player.present:
                table.broadcast("volity.player_stood", player.jid)
            else:
                del table.players[player.jid]
            dismiss(table, player.jid)


def review_stand_ins(table: Table) -> None:
    """Call off those that are no longer needed. One that outlasts its game is an ordinary bot."""
    for jid, bot in list(table.bots.items()):
        player = table.players.get(jid)
        if not bot.stands_in_for:
            continue
        if player and (player.seat or jid not in table.deadlines):
            if not table.playing or player.seat != bot.stands_in_for:
                bot.stands_in_for = None
        elif table.state not in IN_PLAY or bot.stands_in_for not in table.vacancies():
            dismiss(table, jid)
