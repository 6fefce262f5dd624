"""What the operations on tournaments are asked and answer. Times are Unix times."""

from typing import Annotated, Literal

from msgspec import Meta, field

from frivolity.protocol.messages import Event, Message, Page, Paged, Request
from frivolity.protocol.values import Value
from frivolity.site.people import Named
from frivolity.tournament.knockout import Match
from frivolity.tournament.model import Ending, Format, Method, Result, Settings
from frivolity.tournament.scoring import Cell
from frivolity.tournament.standings import TieBreak

State = Literal["coming", "running", "paused", "finished", "cancelled"]
Bots = Literal["no", "also", "only"]
Time = Annotated[float, Meta(gt=0, lt=1e11)]
Minutes = Annotated[float, Meta(gt=0, le=1_000_000)]


class Admission(Request, kw_only=True):
    """Who may enter by themselves. All of it must hold. An organiser can add any member."""

    invited: list[str] | None = None
    """If there is a list, only these and `players`."""
    code: Annotated[str, Meta(max_length=100)] = ""
    least_rating: int | None = None
    most_rating: int | None = None
    bots: Bots = "no"


class NewTournament(Request, kw_only=True):
    name: Annotated[str, Meta(max_length=80)]
    game: str
    """As the configuration names it, or its parlor's address."""
    format: Format
    terms: dict[str, Value]
    options: dict[str, Value] = field(default_factory=dict)
    description: Annotated[str, Meta(max_length=2000)] = ""
    players: list[str] = field(default_factory=list)
    """The names of those who are entered at once."""
    everyone: bool = False
    """Enter every member at once, but for bots and the banned."""
    admission: Admission = field(default_factory=Admission)
    starts: Time | None = None
    """Without it, the organiser starts the event."""
    repeat_days: Annotated[int, Meta(ge=0, le=366)] = 0
    time_zone: Annotated[str, Meta(max_length=80)] = ""
    """In which a series keeps its hour, such as `Europe/Berlin`. By default, the host's."""
    minutes: Minutes | None = None
    """How long an arena lasts: an hour, by default."""
    last_day: Time | None = None
    """When the event ends at the latest. Games that are in play then are settled."""
    break_seconds: Annotated[int, Meta(ge=0, le=30 * 86400)] = 0
    game_minutes: Minutes | None = None
    """After this a game is settled. By default it follows from the terms."""
    # The format's `Settings`, which has their meanings and their defaults.
    seats: int | None = None
    least_seats: int | None = None
    rounds: int | None = None
    late_draws: int | None = None
    cycles: int | None = None
    at_once: int | None = None
    unfinished: Literal["draw", "loss"] | None = None
    match_games: int | None = None
    playoff_games: int | None = None


class OfTournament(Request):
    id: str


class PageOfTournament(Paged):
    id: str


class TournamentsQuery(Paged):
    is_over: bool = False


class BoardsQuery(PageOfTournament):
    round: Annotated[int, Meta(ge=0)] = 0
    """From 1. With 0, the games that are in play, of any round."""


class JoinTournament(OfTournament):
    code: str = ""


class OfEntrant(OfTournament):
    who: str


class ForbidPairing(OfEntrant):
    other: str


class SetResult(OfTournament):
    """Players are given by name or by address."""

    round: int
    board: int
    places: list[list[str]] = field(default_factory=list)
    """Best first, with those who tied together. Any who are left out share the next place."""
    absent: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)


class SayInTournament(OfTournament):
    words: str


class ReportInTournament(OfTournament):
    line: int
    """Its `id`."""
    reason: str = ""


class ExportTournament(OfTournament):
    format: Literal["trf", "csv"]


class PlacesQuery(Paged):
    account: str


class CreatedTournament(Message):
    id: str


class TournamentSummary(Message):
    id: str
    name: str
    parlor: str
    game: str
    """The ruleset's name, for people."""
    format: Format
    terms: dict[str, Value]
    state: State
    time: float | None
    """Of its start or, once it is over, of its end. None while it waits for its organiser."""
    players: int


class TournamentBoard(Message):
    round: int
    board: int
    """Both count from 1."""
    table: str
    """Empty until it has been made, and for a game that never had one."""
    game_id: str
    """For the replay, once it has been played."""
    seats: dict[str, Named]
    result: Result | None
    """It names players by their accounts."""
    points: dict[str, float]
    """By seat, before any bonus for a streak."""


class TournamentRow(Message):
    rank: int
    player: Named
    points: float
    tie_breaks: list[float]
    cells: list[Cell]
    rating: int
    """At entry; 0 if they had none."""
    is_withdrawn: bool


class TournamentStandings(Page[TournamentRow], kw_only=True):
    names: dict[str, str]
    ranks: dict[str, int]
    """Both by account, for the opponents in the cells."""


class EntryRules(Message):
    is_by_invitation: bool
    needs_code: bool
    least_rating: int | None
    most_rating: int | None
    bots: Bots


class OwnEntry(Message):
    is_withdrawn: bool
    row: TournamentRow | None
    """A large event's standings may be a moment behind."""
    boards: list[TournamentBoard]
    """Their games in play."""


class TournamentView(TournamentSummary):
    description: str
    history_format: str
    """Such as `pgn`, if its games can be exported in a notation of their own."""
    organiser: Named | None
    settings: Settings
    options: dict[str, Value]
    entry: EntryRules
    repeat_days: int
    minutes: float
    game_minutes: float
    now: float
    ends: float | None
    """The last day, or the end of an arena that has begun."""
    next_round: float | None
    """During a break."""
    ending: Ending | None
    rounds: int
    """How many have been paired."""
    method: Method | None
    """By which the latest round was paired."""
    in_play: int
    tie_breaks: list[TieBreak]
    podium: list[TournamentRow]
    """Once it has finished."""
    me: OwnEntry | None
    may_organise: bool
    code: str
    """For those who may organise it."""
    trouble: str
    """Why its tables cannot be made just now."""


class TournamentBracket(Message):
    stages: list[list[Match]]
    names: dict[str, str]


class TournamentAct(Message):
    time: float
    by: Named | None
    """None for the operator's command."""
    act: str
    """`entered`, `withdrew`, `started`, `paused`, `resumed`, `forbade`, `ended` or `cancelled`."""
    players: list[Named]
    round: int = 0
    board: int = 0
    result: Result | None = None


class TournamentLine(Message):
    id: int
    time: float
    speaker: Named
    words: str


class TournamentPlace(Message):
    tournament: TournamentSummary
    rank: int
    points: float


class TournamentFile(Message):
    name: str
    media_type: str
    text: str


class TournamentGame(Event, tag="tournament_game"):
    """To each of a player's connections, when their table has been made."""

    tournament: str
    name: str
    table: str
    is_slow: bool
