"""Finished games and ratings, as parlors and the bookkeeper tell of them."""

from typing import Generic, Literal, TypeVar

from frivolity.protocol.messages import Message

Pace = Literal["live", "slow", "open", "bots"]
Holders = TypeVar("Holders")


class Forfeit(Message):
    seat: str
    reason: str


class Record(Message, Generic[Holders], kw_only=True, omit_defaults=True):
    """On the wire, a seat's holders are a list of accounts."""

    parlor: str
    game_uri: str
    seats: dict[str, Holders]
    winners: list[list[str]]
    finished: bool
    end_time: str
    start_time: str = ""
    game_id: str = ""
    id: str = ""
    """The bookkeeper's."""
    terms: dict[str, int | float | bool] | None = None
    forfeits: list[Forfeit] | None = None
    scores: dict[str, int | float] | None = None
    origin: dict[str, str] | None = None
    rated: str = ""
    """The pace of its ladder."""
    ratings: dict[str, tuple[int, int]] = {}
    """From the bookkeeper: by seat, the rating before the game and after it."""
    aborted: bool = False
    hidden: bool = False
    teams: bool = False
    void: bool = False


class Rating(Message):
    rating: int
    deviation: int
    games: int
    provisional: bool


class Rung(Rating, Generic[Holders]):
    rank: int
    player: Holders


class Ladder(Message):
    size: int
    entries: list[Rung[str]]


class LadderRating(Rating):
    ruleset: str
    pace: Pace
