"""A table's deadlines: when each one runs, and what happens when it is reached."""

from frivolity.protocol.states import IN_PLAY, State
from frivolity.table import attendance, bots, lifecycle
from frivolity.table.table import Table

STALL_TIMEOUT = 180


def review(table: Table) -> None:
    """Start the timers whose condition has come to hold, and cancel those whose has not."""
    state, playing = table.state, table.playing
    troubled = state in (State.DISRUPTED, State.ABANDONED)
    if playing and not troubled:
        playing.reacted = False
    reacted = playing is not None and playing.reacted
    deserted = all(player.is_bot for player in table.players.present())
    paused = state is State.SUSPENDED and not table.hold
    for name, wanted, seconds in (
        ("departure", troubled and not reacted, table.settings.timeout),
        ("stall", state is State.ABANDONED and reacted, STALL_TIMEOUT),
        ("cleanup", deserted and state is State.SETUP, table.policy.cleanup_timeout),
        ("expiry", deserted and paused, table.policy.suspended_timeout),
    ):
        if wanted:
            table.deadlines.setdefault(name, table.now + seconds)
        else:
            table.deadlines.pop(name, None)


def next_deadline(table: Table) -> float | None:
    return min([*table.deadlines.values(), *game_deadlines(table).values()], default=None)


def game_deadlines(table: Table) -> dict[str, float]:
    """The running game's timers, in the table's time."""
    if not (table.playing and table.match and table.state in IN_PLAY):
        return {}
    return {name: table.playing.epoch + time for name, time in table.match.context.timers.items()}


def expire(table: Table, deadline: float) -> None:
    """Fire the first timer that has this deadline."""
    for name, time in game_deadlines(table).items():
        if time == deadline:
            lifecycle.expire_game_timer(table, name)
            return
    name = next(name for name, time in table.deadlines.items() if time == deadline)
    table.changed = True
    if name == "departure":
        _react(table)
    elif name == "stall":
        lifecycle.end(table)
    elif name in ("cleanup", "expiry"):
        lifecycle.close(table, "Everyone has left.")
    else:
        attendance.depart(table, name)
        bots.give_up_on(table, name)


def _react(table: Table) -> None:
    reaction = table.settings.timeout_reaction
    if reaction == "throw":
        lifecycle.end(table)
    elif reaction == "bot" and table.ruleset.bots:
        bots.call_stand_ins(table)
    else:
        lifecycle.suspend(table, table.referee)
