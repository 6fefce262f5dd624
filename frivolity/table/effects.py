"""What a table wants done. Whatever is to be stored must be, before any of the rest is done."""

from collections.abc import Sequence

from msgspec import Struct

from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.protocol.views import ViewChange
from frivolity.table.match import Entry

# To store.


class Save(Struct, frozen=True):
    """The table's snapshot has changed."""

    is_only_progress: bool = False
    """Whether all that changed is what `Table.progressed` stands for."""


class Append(Struct, frozen=True):
    """An entry for a game's journal. Number 0 begins the game."""

    game_id: str
    number: int
    entry: Entry


class Conclude(Struct, frozen=True):
    game_id: str
    record: dict[str, Value]
    """All but the times and the parlor, which a table does not know."""
    recorded: bool


# To say.


class Reply(Struct, frozen=True):
    """The answer to this event's call: `ok(value)`, plain `ok` for `None`, or an error."""

    outcome: Value | Refusal | Fault


class Send(Struct, frozen=True):
    recipients: Sequence[str]
    method: str
    args: Sequence[Value]


class Show(Struct, frozen=True):
    watcher: str
    change: ViewChange


class Say(Struct, frozen=True):
    """A line from the referee in the room's chat."""

    words: str


class Expel(Struct, frozen=True):
    """Put someone out of the room. The table already takes them for gone."""

    jid: str
    reason: str


class Report(Struct, frozen=True):
    """A bug in the ruleset, for the log alone."""

    error: BaseException


# To find out. Those that a call caused take the place of its `Reply`.


class Authorize(Struct, frozen=True):
    """Ask the bookkeeper, and come back with `Allowed` or `Refused`."""

    is_new: bool
    players: Sequence[str]
    """Empty for a slow game, whose players need not be there to answer: then do not ask."""


class Invite(Struct, frozen=True):
    inviter: str
    invitee: str
    text: str


class AskFactory(Struct, frozen=True):
    factory: str
    uri: str


class AwaitBot(Struct, frozen=True):
    """Hold the reply until `BotSettled`. The bots to run are those in `Table.bots`."""

    jid: str


class BotSettled(Struct, frozen=True):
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
