"""What can happen to a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from frivolity.protocol.errors import Refusal
from frivolity.protocol.values import Value


@dataclass(frozen=True, slots=True)
class Called:
    caller: str
    method: str
    args: Sequence[Value]


@dataclass(frozen=True, slots=True)
class Arrived:
    jid: str
    is_bot: bool = False


@dataclass(frozen=True, slots=True)
class Departed:
    jid: str
    by_accident: bool = False
    """Whether the room found them unreachable, as it does with those that a crash took away."""


@dataclass(frozen=True, slots=True)
class Renamed:
    jid: str


@dataclass(frozen=True, slots=True)
class Spoke:
    """Someone has said something in the room's chat."""

    jid: str


@dataclass(frozen=True, slots=True)
class Rejoined:
    """The referee is in its room, perhaps after an outage, and this is who else is."""

    occupants: Mapping[str, bool]
    """For each JID, whether it is a bot."""
    calls_were_lost: bool = True
    woke: bool = False
    """Whether the table was only asleep, so that nobody is owed any time."""


@dataclass(frozen=True, slots=True)
class CaughtUp:
    """A player who missed calls by falling behind is answering again."""

    jid: str


@dataclass(frozen=True, slots=True)
class Allowed:
    """The game may start or resume."""

    seed: str
    confirmed: bool = False
    """Whether a bookkeeper said so, and so has a record open."""


@dataclass(frozen=True, slots=True)
class Refused:
    refusal: Refusal


@dataclass(frozen=True, slots=True)
class WentOnHoliday:
    account: str
    seconds: float
    """From now. With 0, they are back."""


@dataclass(frozen=True, slots=True)
class StandingsChanged:
    """One of the table's people has a new block or sanction, or has deleted their membership."""


@dataclass(frozen=True, slots=True)
class Ticked:
    """Nothing has happened but the passing of time."""


@dataclass(frozen=True, slots=True)
class Closed:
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
