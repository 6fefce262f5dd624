"""What `frivolity.create_table` is asked and answers. docs/terms.md explains each member."""

from secrets import token_hex
from typing import Annotated, Literal

from msgspec import Meta, field

from frivolity.protocol.messages import Message, Request
from frivolity.protocol.values import Value

TOURNAMENT = "tournament"
"""The kind of origin whose games' endings go into the outbox."""

Name = Annotated[str, Meta(min_length=1, max_length=200)]


class Origin(Request, omit_defaults=True):
    """What a game is for, such as a challenge or a tournament."""

    kind: Name
    id: Name
    exempt: bool = False
    """Whether the table counts against no player's limits."""


class NamedSeat(Request, omit_defaults=True):
    account: str
    seat: str = ""
    """If none is given, the first that is left."""
    agreed: bool = False


class TableSpec(Request, kw_only=True, omit_defaults=True):
    key: Annotated[str, Meta(max_length=200)] = ""
    creator: str = ""
    quotas: Annotated[dict[Name, int], Meta(max_length=10)] = field(default_factory=dict)
    """Names to count the table under, each with how many open tables it may have."""
    visibility: Literal["listed", "hidden", "private"] = "listed"
    seats: list[NamedSeat] = field(default_factory=list)
    is_by_lot: bool = False
    """Whether the seats that are not named are drawn, and not given in order."""
    has_open_seats: bool = False
    terms: dict[str, Value] | None = None
    options: dict[str, Value] | None = None
    start_within: Annotated[int, Meta(ge=1, le=365 * 86400)] | None = None
    starts_at_once: bool = False
    origin: Origin | None = None

    @staticmethod
    def fresh(kind: str, **members: Value) -> "TableSpec":
        """With a new key, and a new origin of that kind. Records are public, so the two differ."""
        return TableSpec(key=token_hex(12), origin=Origin(kind, token_hex(8)), **members)


class Created(Message):
    id: str
    room: str = ""
    """Empty once the table has closed."""
    missing: list[str] = field(default_factory=list)
    """If it closed with no game, the seats that declined or did not come."""
