"""What a table wants done. Whatever is to be stored must be, before any of the rest is done."""

from collections.abc import Sequence
from dataclasses import dataclass

from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.protocol.views import ViewChange
from frivolity.table.match import Entry

# To store.


@dataclass(frozen=True, slots=True)
class Save:
    """The table's snapshot has changed."""


@dataclass(frozen=True, slots=True)
class Append:
    """An entry for a game's journal. Number 0 begins the game."""

    game_id: str
    number: int
    entry: Entry


@dataclass(frozen=True, slots=True)
class Conclude:
    game_id: str
    record: dict[str, Value]
    """All but the times and the parlor, which a table does not know."""
    recorded: bool


# To say.


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer to this event's call: `ok(value)`, plain `ok` for `None`, or an error."""

    outcome: Value | Refusal | Fault


@dataclass(frozen=True, slots=True)
class Send:
    recipients: Sequence[str]
    method: str
    args: Sequence[Value]


@dataclass(frozen=True, slots=True)
class Show:
    watcher: str
    change: ViewChange


@dataclass(frozen=True, slots=True)
class Say:
    """A line from the referee in the room's chat."""

    words: str


@dataclass(frozen=True, slots=True)
class Expel:
    """Put someone out of the room. The table already takes them for gone."""

    jid: str
    reason: str


@dataclass(frozen=True, slots=True)
class Report:
    """A bug in the ruleset, for the log alone."""

    error: BaseException


# To find out. Those that a call caused take the place of its `Reply`.


@dataclass(frozen=True, slots=True)
class Authorize:
    """Ask the bookkeeper, and come back with `Allowed` or `Refused`."""

    is_new: bool
    players: Sequence[str]
    """Empty for a slow game, whose players need not be there to answer: then do not ask."""


@dataclass(frozen=True, slots=True)
class Invite:
    inviter: str
    invitee: str
    text: str


@dataclass(frozen=True, slots=True)
class AskFactory:
    factory: str
    uri: str


@dataclass(frozen=True, slots=True)
class AwaitBot:
    """Hold the reply until `BotSettled`. The bots to run are those in `Table.bots`."""

    jid: str


@dataclass(frozen=True, slots=True)
class BotSettled:
    jid: str
    arrived: bool


DeferredReply = Invite | AskFactory | AwaitBot
Effect = (
    Save
    | Append
    | Conclude
    | Reply
    | Send
    | Show
    | Say
    | Expel
    | Report
    | Authorize
    | DeferredReply
    | BotSettled
)
