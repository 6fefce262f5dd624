"""What follows from any change of a table, whatever caused it, and from its timers."""

from frivolity.protocol.states import IN_PLAY, State
from frivolity.table import (
    announcing,
    attendance,
    booking,
    bots,
    forfeits,
    lifecycle,
    readiness,
    standings,
    turns,
)
from frivolity.table.table import Table


def settle(table: Table) -> None:
    if table.state is State.SETUP and not table.closed:
        standings.review_setup(table)
    if table.closed:
        return
    if table.state is State.SUSPENDED:
        lifecycle.review_hold(table)
    if table.state in IN_PLAY and (state := _activity(table)) is not table.state:
        table.enter(state)
        table.broadcast("volity.game_activity", state.value)
    if table.state is State.SUSPENDED:
        readiness.review(table)
    if table.state is State.SETUP:
        booking.review(table)
        announcing.review_outline(table)
        # An earlier release stored such options with no terms.
        table.terms = table.terms or turns.terms_set_by(table.ruleset, table.options)
        people = [each for each in table.players.seated() if not each.is_bot]
        if table.terms and not all(each.knows_terms for each in people):
            announcing.state_terms(table, by="")
        readiness.review(table)
    if table.bots or (table.playing and table.playing.forfeits):
        bots.review_stand_ins(table)
    _review_timers(table)


def _activity(table: Table) -> State:
    if not (table.players.has_seated_human() or table.terms.is_slow):
        return State.ABANDONED
    return State.DISRUPTED if table.vacancies() else State.ACTIVE


# The table's timers: when each one runs, and what happens when it is reached

STALL_TIMEOUT = 180


def _review_timers(table: Table) -> None:
    """Start the timers whose condition has come to hold, and cancel those whose has not."""
    if table.playing and table.state not in (State.DISRUPTED, State.ABANDONED):
        table.playing.reacted = False
    wanted = _for_the_game(table) | _for_an_empty_room(table)
    kept = wanted.keys() | table.bots.keys()
    table.deadlines = {name: time for name, time in table.deadlines.items() if name in kept}
    for name, seconds in wanted.items():
        table.deadlines.setdefault(name, table.now + seconds)


def expire(table: Table, deadline: float) -> None:
    """Fire the first timer that has this deadline."""

    def due(deadlines: dict[str, float]) -> list[str]:
        return [name for name, time in deadlines.items() if time == deadline]

    if names := due(turns.game_deadlines(table)):
        lifecycle.expire_game_timer(table, names[0])
    elif seats := due(turns.deadlines(table)):
        forfeits.run_out_of_time(table, seats)
    elif seats := due(turns.absences(table)):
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
        wanted: dict[str, float] = {turns.ABSENT + seat: timeout for seat in table.vacancies()}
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
