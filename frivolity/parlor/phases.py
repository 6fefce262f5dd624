"""A referee's life, which is apart from the state of its table's game."""

from enum import Enum, auto


class Phase(Enum):
    OPENING = auto()
    """A new table, whose maker waits for its room."""
    UNOPENED = auto()
    """A new table that got no room, and so has none to destroy."""
    JOINING = auto()
    """Out of its room, and trying to get in."""
    RUNNING = auto()
    """In its room, which is configured."""
    FALLING_ASLEEP = auto()
    """A slow table is giving up its room, and will then leave memory."""
    CLOSING = auto()
    """The table has closed, and its room is being destroyed."""
    CLOSED = auto()
    """The room is gone. It waits only for a record that is on its way to the bookkeeper."""


NEXT = {
    Phase.OPENING: {Phase.RUNNING, Phase.JOINING, Phase.UNOPENED},
    # It runs after all if its closing could not be stored, and the room then lets it in.
    Phase.UNOPENED: {Phase.CLOSED, Phase.RUNNING},
    Phase.JOINING: {Phase.RUNNING, Phase.FALLING_ASLEEP, Phase.CLOSING},
    Phase.RUNNING: {Phase.JOINING, Phase.FALLING_ASLEEP, Phase.CLOSING},
    Phase.FALLING_ASLEEP: {Phase.CLOSING},
    Phase.CLOSING: {Phase.CLOSED},
    Phase.CLOSED: set(),
}
