"""A referee's six states, and the ways between them."""

from enum import StrEnum


class State(StrEnum):
    SETUP = "setup"
    AUTHORIZING = "authorizing"
    ACTIVE = "active"
    DISRUPTED = "disrupted"
    ABANDONED = "abandoned"
    SUSPENDED = "suspended"


ALWAYS = frozenset(State)
IN_PLAY = frozenset({State.ACTIVE, State.DISRUPTED, State.ABANDONED})
AT_REST = frozenset({State.SETUP, State.SUSPENDED})

NEXT = {
    # Every start and resume waits for the bookkeeper, even when there is none.
    State.SETUP: {State.AUTHORIZING},
    # Allowed, or refused and back where it came from. Closing the table ends any game.
    State.AUTHORIZING: {State.ACTIVE, State.SETUP, State.SUSPENDED},
    # Who is present decides among the three; a game may pause or end in any of them.
    **{state: (IN_PLAY - {state}) | AT_REST for state in IN_PLAY},
    # Resumed, or killed.
    State.SUSPENDED: {State.AUTHORIZING, State.SETUP},
}
