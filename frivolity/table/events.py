"""What can happen to a table."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from frivolity.protocol.errors import Refusal
from frivolity.protocol.values import Value


class Called(Struct, frozen=True):
    caller: str
    method: str
    args: Sequence[Value]


class Arrived(Struct, frozen=True):
    jid: str
    is_bot: bool = False


class Departed(Struct, frozen=True):
    jid: str
    by_accident: bool = False
    """Whether the room found them unreachable, as it does with those that a crash took away."""


class Renamed(Struct, frozen=True):
    jid: str


class Spoke(Struct, frozen=True):
    """Someone has said something in the room's chat."""

    jid: str


class Rejoined(Struct, frozen=True):
    """The referee is in its room, perhaps after an outage, and this is who else is."""

    occupants: Mapping[str, bool]
    """For each JID, whether it is a bot."""
    calls_were_lost: bool = True
    woke: bool = False
    """Whether the table was only asleep, so that nobody is owed any time."""


class CaughtUp(Struct, frozen=True):
    """A player who missed calls by falling behind is answering again."""

    jid: str


class Allowed(Struct, frozen=True):
    """The game may start or resume."""

    seed: str
    confirmed: bool = False
    """Whether a bookkeeper said so, and so has a record open."""


class Refused(Struct, frozen=True):
    refusal: Refusal


class WentOnHoliday(Struct, frozen=True):
    account: str
    seconds: float
    """From now. With 0, they are back."""


class StandingsChanged(Struct, frozen=True):
    """One of the table's people has a new block or sanction, or has deleted their membership."""


class Ticked(Struct, frozen=True):
    """Nothing has happened but the passing of time."""


class Closed(Struct, frozen=True):
    reason: str


Event = (
    Called
    | Arrived
    | Departed
    | Renamed
    | Spoke
    | Rejoined
    | CaughtUp
    | Allowed
    | Refused
    | WentOnHoliday
    | StandingsChanged
    | Ticked
    | Closed
)
