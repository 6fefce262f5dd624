"""A table's deadlines: when each one runs, and what happens when it is reached."""

from frivolity.protocol.states import IN_PLAY, State
from frivolity.table import attendance, booking, bots, forfeits, lifecycle, outages, turns
from frivolity.table.table import Table

STALL_TIMEOUT = 180
ABSENT = "absent "
"""Followed by a seat, the name of the deadline for someone to be back in it."""


def review(table: Table) -> None:
    """Start the timers whose condition has come to hold, and cancel those whose has not."""
    if table.playing and table.state not in (State.DISRUPTED, State.ABANDONED):
        table.playing.reacted = False
    wanted = _for_the_game(table) | _for_an_empty_room(table)
    for name in table.deadlines.keys() - wanted.keys() - table.bots.keys():
        del table.deadlines[name]
    for name, seconds in wanted.items():
        table.deadlines.setdefault(name, table.now + seconds)


def next_deadline(table: Table) -> float | None:
    if (end := outages.standstill_end(table)) is not None:
        return min([end, *(time for name, time in table.deadlines.items() if name in table.bots)])
    game, clocks = game_deadlines(table), turns.deadlines(table)
    times = [*table.deadlines.values(), *game.values(), *clocks.values()]
    return min(times) if times else None


def game_deadlines(table: Table) -> dict[str, float]:
    """The running game's timers, in the table's time."""
    if not (table.playing and table.match and table.state in IN_PLAY):
        return {}
    return {name: table.playing.epoch + time for name, time in table.match.context.timers.items()}


def absences(table: Table) -> dict[str, float]:
    """When each empty seat forfeits."""
    named = table.deadlines.items()
    return {name.removeprefix(ABSENT): time for name, time in named if name.startswith(ABSENT)}


def expire(table: Table, deadline: float) -> None:
    """Fire the first timer that has this deadline."""

    def due(deadlines: dict[str, float]) -> list[str]:
        return [name for name, time in deadlines.items() if time == deadline]

    if names := due(game_deadlines(table)):
        lifecycle.expire_game_timer(table, names[0])
    elif seats := due(turns.deadlines(table)):
        forfeits.run_out_of_time(table, seats)
    elif seats := due(absences(table)):
        forfeits.forfeit(table, seats, "absent")
    else:
        _expire_own(table, due(table.deadlines)[0])


def _for_the_game(table: Table) -> dict[str, float]:
    playing, timeout = table.playing, table.settings.timeout
    if table.booking and not playing:
        return {"start": table.booking.start_within}
    if not (playing and table.match):
        return {}
    if table.state not in IN_PLAY:
        return {"suspension": table.policy.suspended_timeout} if playing.suspension_agreed else {}
    if playing.clocks:
        wanted: dict[str, float] = {ABSENT + seat: timeout for seat in table.vacancies()}
        waits_for_timer = table.match.context.timers and not playing.clocks.waiting
        if not (playing.clocks.deadlines() or waits_for_timer):
            wanted["stall"] = max(table.terms.allowance, STALL_TIMEOUT)
        return wanted
    if table.state is not State.ACTIVE and not playing.reacted:
        return {"departure": timeout}
    return {"stall": STALL_TIMEOUT} if table.state is State.ABANDONED else {}


def _for_an_empty_room(table: Table) -> dict[str, float]:
    policy, wanted = table.policy, {}
    will_resume = table.playing and table.playing.suspension_agreed
    if not all(player.is_bot for player in table.players.present()):
        return {}
    if table.state is State.SETUP and not table.booking:
        if table.players.people_with_seats():
            wanted["cleanup"] = policy.suspended_timeout
        elif table.reserved or (table.kept_open and not table.games_started):
            wanted["cleanup"] = max(policy.new_table_timeout, policy.cleanup_timeout)
        else:
            return {"cleanup": policy.cleanup_timeout}
    elif table.state is State.SUSPENDED and not (table.hold or will_resume):
        wanted["expiry"] = policy.suspended_timeout
    if table.state is not State.AUTHORIZING and bots.spares(table):
        wanted["spare bots"] = policy.cleanup_timeout
    return wanted


def _expire_own(table: Table, name: str) -> None:
    table.changed = True
    if name in table.bots:
        attendance.depart(table, name)
        bots.give_up_on(table, name)
        return
    del table.deadlines[name]
    if name == "departure":
        _react(table)
    elif name == "start":
        booking.expire(table)
    elif name == "stall":
        lifecycle.end(table, "stalled")
    elif name == "suspension":
        lifecycle.resume_unasked(table)
    elif name == "spare bots":
        for player in bots.spares(table):
            bots.send_away(table, player)
    else:
        lifecycle.close(table, "deserted")


def _react(table: Table) -> None:
    reaction = table.settings.timeout_reaction
    if reaction == "throw":
        lifecycle.end(table, "absent")
    elif reaction == "bot" and table.ruleset.bots:
        bots.call_stand_ins(table)
    else:
        lifecycle.suspend(table, "absent")
