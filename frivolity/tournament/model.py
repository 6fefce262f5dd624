"""A tournament as data. Players are named by their entrant's `id` throughout."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

Format = Literal["swiss", "round-robin", "knockout", "arena"]
Method = Literal["dutch", "quick", "tables", "rotation", "bracket", "nearby"]
Ending = Literal["complete", "time_up", "too_few", "no_pairing"]
Pair = tuple[str, str]


class Settings(Struct, kw_only=True, frozen=True):
    format: Format
    seats: Annotated[int, Meta(ge=1, le=100)] = 2
    """The preferred size of a table."""
    least_seats: Annotated[int, Meta(ge=0, le=100)] = 0
    """Its least size, or 0 if that is `seats`."""
    rounds: Annotated[int, Meta(ge=1, le=30)] = 5
    """Of a Swiss."""
    late_draws: Annotated[int, Meta(ge=0, le=30)] = 1
    """In a Swiss, how many of the rounds that a late entrant missed count as draws."""
    cycles: Literal[1, 2] = 1
    """How often the players of a round robin meet."""
    at_once: Annotated[int, Meta(ge=0, le=100)] = 1
    """How many rounds of a round robin may be in play together, or 0 for all."""
    unfinished: Literal["draw", "loss"] = "draw"
    """What each player gets for a game that is still in play on the last day."""
    match_games: Annotated[int, Meta(ge=1, le=20)] = 1
    """Of a knockout's match, which ends once the leader cannot be caught."""
    playoff_games: Annotated[int, Meta(ge=0, le=10)] = 2
    """The most sudden-death games after a tied match. Then the better seed goes on."""
    partners: tuple[int, ...] = ()
    """In a game for two pairs, the number of each seat's partner. It is the game's to say."""

    @property
    def least(self) -> int:
        return self.least_seats or self.seats

    @property
    def win(self) -> int:
        """The points for first place. Last place gets none, and the rest are evenly between."""
        return self.seats - 1


class Entrant(Struct, omit_defaults=True):
    id: str
    name: str
    rating: int = 0
    joined: int = 0
    """How many rounds had been paired when they first entered."""
    is_withdrawn: bool = False


class Result(Struct, frozen=True, omit_defaults=True):
    places: list[list[str]] = field(default_factory=list)
    """Best first, with those who tied together. Any who are left out share the next place."""
    absent: list[str] = field(default_factory=list)
    """Those who forfeited without playing. They score nothing."""
    scores: dict[str, float] = field(default_factory=dict)
    """The game's own, where more is better."""


class Game(Struct, omit_defaults=True):
    players: list[str]
    """In the order of the ruleset's seats."""
    result: Result | None = None
    """A game that is paired with a result is a walkover, and needs no table."""
    table: str = ""


class Round(Struct):
    """In an arena, the games that were paired at one moment."""

    method: Method
    games: list[Game]
    byes: list[str] = field(default_factory=list)
    is_bye_assigned: bool = False
    """Whether its bye was given before the Dutch system paired the others."""

    @property
    def is_over(self) -> bool:
        return all(game.result is not None for game in self.games)


class Over(Struct):
    reason: Ending


class Forbidden(Struct):
    players: Pair
    since: int = 0
    """How many rounds had been paired by then."""


class Tournament(Struct):
    settings: Settings
    entrants: dict[str, Entrant] = field(default_factory=dict)
    """By id, in the order of entry. Once a round is paired, nobody is taken out."""
    forbidden: list[Forbidden] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)

    def seeded(self) -> list[Entrant]:
        return sorted(self.entrants.values(), key=lambda entrant: -entrant.rating)

    def active(self) -> list[str]:
        """Those who can be paired, by seed."""
        return [entrant.id for entrant in self.seeded() if not entrant.is_withdrawn]

    def games(self) -> Iterator[Game]:
        return (game for round_ in self.rounds for game in round_.games)

    def in_play(self) -> list[Game]:
        return [game for game in self.games() if game.result is None]

    def kept_apart(self) -> set[Pair]:
        """Each forbidden pair, both ways round."""
        return {pair for a, b in (it.players for it in self.forbidden) for pair in ((a, b), (b, a))}

    def snapshot(self) -> "Tournament":
        """A cheap copy for another thread. It shares the rounds, in which only results change."""
        return replace(
            self,
            entrants=self.entrants.copy(),
            forbidden=self.forbidden.copy(),
            rounds=self.rounds.copy(),
        )
