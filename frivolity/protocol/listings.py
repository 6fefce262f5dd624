"""What a parlor says of its offer, its tables and each account's games, asked or unasked."""

from collections.abc import Mapping
from typing import Annotated, Literal, NotRequired, TypedDict

import msgspec

from frivolity.protocol.messages import Message
from frivolity.protocol.records import Record
from frivolity.protocol.values import Value

HEARTBEAT_SECONDS = 2
"""A parlor publishes at least so often, even if it has no news, unless it is resting."""


class RulesetDeclaration(TypedDict):
    name: str
    description: str
    uri: str
    version: str
    website: str
    seats: list[str]
    options: list[dict[str, Value]]
    moves: dict[str, list[dict[str, Value]]]
    lists_moves: bool
    has_view: bool
    sentences: dict[str, str]
    kind: NotRequired[str]
    usual_minutes: NotRequired[int]
    partner_seats: NotRequired[list[list[str]]]


class Rules(TypedDict):
    """What is played at a parlor, or at one of its tables."""

    game: str
    ruleset: RulesetDeclaration
    description: str
    has_bots: bool
    terms: dict[str, int | bool]
    max_timeout: int


class TableSummary(TypedDict):
    id: str
    game: str
    name: str
    room: str
    referee: str
    asleep: bool
    slow: bool
    state: str
    people: list[str]
    bots: int
    free: int
    is_mine: bool
    pace: NotRequired[dict[str, int | bool]]
    """Its terms, in a lobby's list."""


class TableDetails(TableSummary, Rules):
    """The answer to `frivolity.get_table`."""


class Offer(Rules):
    """The answer to `frivolity.get_lobby`."""

    visible: bool
    front_page: NotRequired[bool]
    online: bool
    load: int
    factories: list[str]
    fewest_players: int
    tables: list[TableSummary]


class ReplayPage(TypedDict):
    record: Record[list[str]]
    steps: list[Value]
    total: NotRequired[int]


class HeldSeat(Message):
    """An entry of `frivolity.my_tables`."""

    id: str
    seat: str
    """Empty at a table that the account only keeps open."""
    state: str
    your_turn: bool
    challenged: bool
    deadline: str
    players: list[str]
    seconds_left: int | msgspec.UnsetType = msgspec.UNSET
    asked: str | msgspec.UnsetType = msgspec.UNSET
    """What waits for the account's answer: `takeback`, `suspension` or `offer`."""
    is_absent: bool | msgspec.UnsetType = msgspec.UNSET
    """True while the seat is on its way to a forfeit for absence."""


class UnseenResult(Message):
    id: str
    """The table's."""
    record: dict[str, Value]


ChallengeState = Literal["open", "accepted", "declined", "withdrawn", "expired", "void"]


class Challenge(Message):
    """An offer of a game to certain people."""

    table: str
    kind: str
    """`challenge`, `rematch`, `pairing` or `invitation`."""
    state: ChallengeState
    maker: str
    """Empty for a pairing."""
    players: list[str]
    """All whom it concerns, with its maker."""
    awaited: list[str]
    """Those who have yet to accept. Once it is over, any who declined, withdrew or did not come."""
    terms: Mapping[str, int | bool]
    options: Mapping[str, Value]
    """Those that are not as usual."""

    @property
    def invitee(self) -> str:
        """What tells a table's invitations from each other, and from its own challenge."""
        return self.players[-1] if self.kind == "invitation" else ""

    def is_news_to(self, account: str) -> bool:
        if self.state in ("declined", "withdrawn"):
            return account not in self.awaited
        return self.state != "accepted"


class AccountGames(Message):
    """A page of one account's games at one parlor, most urgent first."""

    name: str
    tables: list[HeldSeat]
    results: list[UnseenResult]
    """On the first page only."""
    total: Annotated[int, msgspec.Meta(ge=0)]
    begun: int
    """At how many of all its tables a game is under way."""
    challenges: list[Challenge] = []
    """On the first page only: those that are open, and those whose end it has not dismissed."""


class SeatChange(Message, omit_defaults=True):
    """For that account's eyes alone: in a secret turn it has the truth."""

    account: str
    seat: str = ""
    state: str = ""
    """Empty once the account has no place at the table."""
    your_turn: bool = False
    challenged: bool = False


class TableChange(Message, omit_defaults=True):
    table: str
    seats: list[SeatChange]
    """Of the accounts for which something may have changed, as each stands now."""
    started: str = ""
    ended: str = ""
    """Each is the id of a game, if one has just done so."""


class News(Message, omit_defaults=True):
    """The argument of `frivolity.publish`. All of it has been committed."""

    is_fresh: bool = False
    """Whether earlier news may have been lost. If so, it has the offer."""
    offer: Offer | None = None
    tables: list[TableChange] = []
    challenges: list[Challenge] = []
    """Those that have come to another state."""
    is_resting: bool = False
    """Whether it will be silent until it has news. Only the site's own process is told so."""
