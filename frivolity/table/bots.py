"""The parlor's own bots, as the table sees them: guests who were sent for, and stand-ins."""

from frivolity.protocol.states import IN_PLAY, State
from frivolity.table import burst, lifecycle
from frivolity.table.effects import BotSettled, Send
from frivolity.table.table import OwnBot, Participant, Table

ARRIVAL_TIMEOUT = 60


def send_for(table: Table, uri: str | None = None, stands_in_for: str | None = None) -> str:
    """With no `uri`, the ruleset's first bot."""
    table.bots_started += 1
    jid = f"{table.referee}-bot{table.bots_started}"
    table.bots[jid] = OwnBot(uri or next(iter(table.ruleset.bots)), stands_in_for)
    expect(table, jid, ARRIVAL_TIMEOUT)
    return jid


def expect(table: Table, jid: str, seconds: float) -> None:
    """A bot's deadline goes by its JID, and is met by its `send_state`."""
    table.deadlines[jid] = table.now + seconds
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
        reason = "forfeit" if seat in table.out_of_game else "absent"
        table.note("stand_in", seat=seat, jid=player.jid, reason=reason)
        burst.push(table, player)


def give_up_on(table: Table, jid: str) -> None:
    seat = table.bots[jid].stands_in_for
    dismiss(table, jid)
    if table.state is State.SETUP:
        table.players.pop(jid, None)
    if not seat or table.state not in IN_PLAY or seat in table.eliminated:
        return
    if seat in table.out_of_game:
        lifecycle.end(table, "forfeit")
    else:
        lifecycle.suspend(table, "no_bot")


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
            send_for(table, stands_in_for=seat)


def stand_ins_for(table: Table, returned: Participant) -> list[Participant]:
    seat = returned.seat
    return [
        player
        for player in table.players.values()
        if player is not returned and player.seat == seat == stand_in_seat(table, player)
    ]


def review_stand_ins(table: Table) -> None:
    """Call off those that are no longer needed. One that outlasts its game is an ordinary bot."""
    in_play = table.playing if table.state in IN_PLAY else None
    forfeited = [s for s in in_play.forfeited if s not in table.eliminated] if in_play else []
    for jid, bot in list(table.bots.items()):
        player = table.players.get(jid)
        if not bot.stands_in_for:
            continue
        if player and (player.seat or jid not in table.deadlines):
            if not table.playing or player.seat != bot.stands_in_for:
                bot.stands_in_for = None
        elif not in_play or bot.stands_in_for not in (*table.vacancies(), *forfeited):
            dismiss(table, jid)
    if forfeited and table.ruleset.bots:
        covered = {*table.players.taken(), *(bot.stands_in_for for bot in table.bots.values())}
        for seat in forfeited:
            if seat not in covered:
                send_for(table, stands_in_for=seat)


def spares(table: Table) -> list[Participant]:
    """The bots in the room that no seat needs: those standing, and all but one in each seat."""
    arrived = [p for p in table.players.present() if p.is_bot and p.jid not in table.deadlines]
    needed = {player.seat: player for player in reversed(arrived) if player.seat}
    return [player for player in arrived if player not in needed.values()]


def send_away(table: Table, bot: Participant) -> None:
    is_ours = bot.jid in table.bots
    unseat(table, bot)
    if not is_ours:
        table.effects.append(Send([bot.jid], "volity.leave_table", ()))
    elif bot.jid in table.bots:
        dismiss(table, bot.jid)


def unseat(table: Table, player: Participant) -> None:
    """Take away someone's seat, or their claim to it. A stand-in then leaves the room."""
    if not player.seat:
        return
    player.seat, player.ready = None, False
    if player.present:
        table.announce_seat(player)
    else:
        del table.players[player.jid]
    if stand_in_seat(table, player):
        dismiss(table, player.jid)
    table.changed = True


def stand_in_seat(table: Table, player: Participant) -> str | None:
    return table.bots[player.jid].stands_in_for if player.jid in table.bots else None
