"""The classes that a ruleset builds on: `Game`, its calls, context and log, and `Bot`."""

import copy
import copyreg
import math
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from types import SimpleNamespace
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar, cast, overload

from frivolity.protocol.values import Value, sendable

# What a game says to its players, and what they say to it.


KIND = "call_kind"
"""The attribute in which a decorator says what a method is."""


@dataclass(init=False, slots=True)
class Call:
    """`Call("mark", "x", 4)` reaches players as `game.mark("x", 4)`."""

    name: str
    args: tuple[Value, ...]

    def __init__(self, name: str, *args: Value) -> None:
        self.name = name
        self.args = args

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.args))})"


@dataclass(init=False, repr=False, slots=True)
class Move(Call):
    """A call that a seat may make.

    An `optional` move is allowed, but the game is not waiting for it: resigning, or changing a
    choice already made. It does not make it that seat's turn, and the random bot leaves it alone.
    An `example` stands for all the moves of its name, whose arguments are too many to list.
    """

    optional: bool = field(compare=False)
    example: bool = field(compare=False)

    def __init__(
        self, name: str, *args: Value, optional: bool = False, example: bool = False
    ) -> None:
        self.name = name
        self.args = args
        self.optional = optional
        self.example = example


def moves_in(listing: Mapping[str, Value]) -> list[Move]:
    """The moves in a reply to `frivolity.get_moves`."""
    return [
        Move(*move, optional=kind == "optional", example=move[0] in listing.get("examples", ()))
        for kind in ("expected", "optional")
        for move in listing[kind]
    ]


# The table's side of a game: what the game is handed, and what it has asked for.


Viewer = str | None
"""A seat, or `None` for an observer."""

FIRST_REVISION = 1


class Told(NamedTuple):
    call: Call
    audience: tuple[Viewer, ...] | None
    """`None` is everyone."""

    def reaches(self, viewer: Viewer) -> bool:
        return self.audience is None or viewer in self.audience


class Result(NamedTuple):
    places: list[list[str]]
    extras: dict[str, Value]
    """The record's `notes`, `history` and `scores`, where the game gave them."""


@dataclass(slots=True, repr=False)
class Context:
    options: dict[str, Value]
    players: tuple[str, ...]
    seed: str = ""
    revision: int = FIRST_REVISION
    terms: dict[str, Value] = field(default_factory=dict)
    step_seed: str = ""
    ends_turn: bool | None = None
    """Whether the step ends the mover's turn, if the game has said."""
    now: float = 0.0
    suspended: bool = False
    wants_history: bool = True
    viewing: bool = False
    """Whether the game's `view` is running, which may read neither the clock nor chance."""
    random: Random | None = None
    told: list[Told] = field(default_factory=list)
    eliminated: tuple[str, ...] = ()
    timers: dict[str, float] = field(default_factory=dict)
    result: Result | None = None

    def seats_in(self, seats: str | Iterable[str]) -> tuple[str, ...]:
        """One seat or several, which must be in the game."""
        named = (seats,) if isinstance(seats, str) else tuple(seats)
        for seat in named:
            if seat not in self.players:
                raise ValueError(f"{seat!r} is not a seat in this game")
        return named


def wants_history(game: "Game") -> bool:
    """In `describe`: false if the position will do, as for a client that is sent call by call."""
    return context_of(game).wants_history


def checked(call: Call) -> Call:
    """A copy of the call that is sure to reach the players."""
    return Call(call.name, *checked_args(call))


def checked_args(call: Call) -> list[Value]:
    if not (call.name.isascii() and call.name.isidentifier()):
        raise ValueError(f"{call.name!r} cannot name a call")
    args: list[Value] = sendable(list(call.args))
    return args


# Programs that take a seat.


Scores = Mapping[str, float]
"""For each seat, from 0 for a loss to 1 for a win."""


class Position(Protocol):
    """A copy of a game that has no secrets, in which a bot can try moves."""

    drew_chance: bool
    """Whether chance has had a say since the fork."""
    is_guided: bool
    """Whether the game has an evaluation or a playout of its own."""
    has_playout: bool

    def fork(self, random: Random) -> "Position":
        """A copy to play on, whose chance comes from `random`."""

    def next_turn(self) -> tuple[str, list[Move]]:
        """A seat that must move, and its moves. Time passes if need be. No moves at the end."""

    def make(self, seat: str, move: Move) -> None: ...

    def evaluation(self) -> Scores | None:
        """The game's `search_evaluation`, if it has one and is not over."""

    def playout(self, random: Random) -> Scores | None:
        """The game's `search_playout`, if it has one and is not over."""

    def scores(self) -> Scores:
        """For each seat, the share of the others that it beat. A tie counts half."""


@dataclass(frozen=True)
class Situation:
    """All that a seat knows."""

    seat: str
    heard: Sequence[Call]
    moves: Sequence[Move]
    refused: Sequence[Move] = ()
    view: dict[str, Value] | None = None
    position: Callable[[], Position] | None = None
    seconds: float = math.inf
    """How long the bot should think at most, given its clock and the others that wait to."""


class Bot:
    """Makes one decision.

    A bot is made anew for each move, in a process of its own: `start` is called, then `on_NAME`
    for every `game.NAME` call that its seat has heard, then `choose`. So it can know nothing that
    a player in that seat could not.
    """

    name: ClassVar[str]
    uri: ClassVar[str] = ""
    """By default, the ruleset's URI followed by `/bots/` and the name in lower case."""
    view: dict[str, Value]
    """What the seat sees, if the game has a `view`."""

    def __init__(self, situation: Situation, random: Random) -> None:
        self.seat = situation.seat
        self.random = random
        self.__deadline = time.monotonic() + situation.seconds
        self.optional_moves = [move for move in situation.moves if move.optional]
        self.refused = situation.refused
        """The moves already tried in this position."""
        if situation.view is not None:
            self.view = situation.view

    def is_out_of_time(self) -> bool:
        """Whether a search should stop, and make do with the best move that it has."""
        return time.monotonic() >= self.__deadline

    def start(self) -> None:
        """Create the attributes that the `on_` methods fill."""

    def choose(self, moves: Sequence[Move]) -> Move | None:
        """Pick a move, or `None` to wait.

        `moves` are those that the game is waiting for. It is empty only if the referee lists no
        moves; then the bot is asked whenever it hears something, and must work out its turn.
        """
        raise NotImplementedError


# The base class of every ruleset.


GAME_KINDS = ("board", "cards", "dice", "party", "research", "other")
HISTORY_FORMATS = ("pgn", "pdn", "sgf")

SHORTEST_TIMER = 0.001
"""A game's time is kept to the millisecond, so anything shorter would never be in the future."""


class Game:
    """One game, from `start` to `finish`.

    Its options, its seed and the accepted moves must decide everything, because a game is stored
    as those alone and rebuilt by playing them again. So take chance from `self.random` and time
    from `self.now`, and keep state in attributes that `start` creates.
    """

    name: ClassVar[str]
    uri: ClassVar[str]
    seats: ClassVar[Sequence[str]]
    version: ClassVar[str] = "1.0"
    website: ClassVar[str] = ""
    game_kind: ClassVar[str] = "other"
    """One of `GAME_KINDS`, by which people find it."""
    usual_minutes: ClassVar[int] = 0
    """How long a live game between people takes. 0 does not say."""
    history_format: ClassVar[str] = ""
    """One of `HISTORY_FORMATS`, if the `history` given to `finish` is a file in it."""
    has_winner: ClassVar[bool] = True
    partner_seats: ClassVar[Sequence[Sequence[str]]] = ()
    """The fixed sides of a game of partnerships."""
    bots: ClassVar[Sequence[type[Bot]]] = ()
    sentences: ClassVar[Mapping[str, str]] = {}
    """What to show for each of the game's tokens. `{0}` is a refusal's first argument."""

    def __init__(self, context: Context) -> None:
        self.__context = context

    # Hooks. All but `start` are optional. Those with no default are in `declarations.HOOKS`.

    def start(self) -> None:
        """Lay out the first position and tell the players."""
        raise NotImplementedError

    def legal_moves(self, seat: str) -> Iterable[Move]:
        """Every move that the seat could make now, going only by what it may know."""
        raise NotImplementedError

    def describe(self, viewer: str | None) -> Iterable[Call]:
        """Bring a seat, or an observer (`None`), up to date: by default, all it has been told."""
        return [each.call for each in self.__context.told if each.reaches(viewer)]

    def resume(self) -> None:
        """Play goes on after a suspension."""

    def timer_expired(self, name: str) -> None:
        """A timer from `set_timer` has run out."""
        raise NotImplementedError

    def required_seats(self) -> Sequence[str]:
        """The seats that must be filled before a game can start."""
        return self.seats

    def check_setup(self) -> None:
        """Raise a `Refusal` if these options and players do not make a game."""

    def describe_setup(self) -> Iterable[Call]:
        """Calls that precede the options for a newcomer, and are broadcast when they change."""
        return ()

    def announce(self, key: str, by: str) -> Call:
        """The call that tells of an option's value. `by` is who set it, or empty."""
        return Call(key, by, self.options[key])

    # What the table hands the game.

    @property
    def players(self) -> tuple[str, ...]:
        """The seats in this game, in order. Before the start, those that are occupied."""
        return self.__context.players

    @property
    def options(self) -> dict[str, Value]:
        return self.__context.options

    @property
    def random(self) -> Random:
        """Seeded afresh for each move, so the draws that players see betray no later ones."""
        context = self.__context
        if context.viewing:
            raise RuntimeError("a view cannot draw chance, which would foretell the next move's")
        if context.random is None:
            context.random = Random(context.step_seed)
        return context.random

    @property
    def now(self) -> float:
        """Seconds of play so far. Suspensions and outages do not count."""
        if self.__context.viewing:
            raise RuntimeError("a view cannot read the clock: clients are sent the timers")
        return self.__context.now

    @property
    def suspended(self) -> bool:
        return self.__context.suspended

    @property
    def eliminated(self) -> tuple[str, ...]:
        """The seats given to `eliminate`, in that order."""
        return self.__context.eliminated

    # What the game asks of the table.

    def tell(self, name: str, *args: Value, to: str | Iterable[str] | None = None) -> None:
        """Call `game.NAME(*args)` on everyone at the table, or on the seats in `to` alone."""
        audience = None if to is None else tuple(sorted(self.__context.seats_in(to)))
        self.__context.told.append(Told(checked(Call(name, *args)), audience))

    def recap(self) -> None:
        """Tell every seat, and the observers, what `describe` has for them."""
        self.__context.told += [
            Told(checked(call), (viewer,))
            for viewer in (*self.players, None)
            for call in self.describe(viewer)
        ]

    def eliminate(self, seat: str) -> None:
        """The seat has no more decisions to make, so the game need not wait for its player."""
        if seat not in self.eliminated:
            self.__context.eliminated += self.__context.seats_in(seat)

    def set_timer(self, name: str, seconds: float) -> None:
        """Have `timer_expired` called after this much play, replacing a timer of that name."""
        if not 0 < seconds < math.inf:
            raise ValueError("a timer needs a positive number of seconds")
        self.__context.timers[sendable(name)] = self.now + max(seconds, SHORTEST_TIMER)

    def cancel_timer(self, name: str) -> None:
        self.__context.timers.pop(name, None)

    def time_left(self, name: str) -> float | None:
        """Seconds until a timer expires, or `None` if it is not running."""
        deadline = self.__context.timers.get(name)
        return None if deadline is None else max(deadline - self.now, 0.0)

    def finish(
        self,
        *places: str | Iterable[str],
        teams: bool = False,
        notes: str = "",
        history: Value = None,
        scores: Mapping[str, float] | None = None,
    ) -> None:
        """End the game. Each place, best first, is a seat, or several that tied or are a team."""
        ranking = [list(seats) for seats in map(self.__context.seats_in, places) if seats]
        ranked = [seat for place in ranking for seat in place]
        if len(set(ranked)) < len(ranked):
            raise ValueError("a seat can finish in one place only")
        extras = {"teams": bool(teams) or None, "notes": notes or None, "history": history}
        if scores:
            if not all(
                type(scores[seat]) in (int, float) for seat in self.__context.seats_in(scores)
            ):
                raise ValueError("a score must be a number")
            extras["scores"] = dict(scores)
        given = {key: value for key, value in extras.items() if value is not None}
        self.__context.result = Result(sendable(ranking), sendable(given))


def context_of(game: Game) -> Context:
    """The game's context. It is no member of `Game`, where any name may be a ruleset's own."""
    return cast(Context, game._Game__context)  # type: ignore[attr-defined]


# Noticing changes to a game's state, at a cost that does not grow with its logs.


T = TypeVar("T")


class Log(Generic[T]):
    """Keeps a copy of each item and gives out copies, so only `append` can change it.

    The table must notice any change that a refused move makes. To do so it reads all of a list
    before each move, but only a running hash of a log.
    """

    def __init__(self) -> None:
        self._items: list[bytes] = []
        self._hash = 0

    def append(self, item: T) -> None:
        self._items.append(pickle.dumps(item))
        self._hash = hash((self._hash, self._items[-1]))

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(map(pickle.loads, self._items[index]))
        return cast(T, pickle.loads(self._items[index]))

    def __iter__(self) -> Iterator[T]:
        return map(pickle.loads, self._items)

    def __deepcopy__(self, memo: object) -> "Log[T]":
        twin = copy.copy(self)
        twin._items = self._items.copy()
        return twin

    def __repr__(self) -> str:
        return f"Log({list(self)})"


def stamps(values: Mapping[T, object]) -> dict[T, int | None]:
    """For each, a number that within one process changes if it does. `None` if pickling fails."""
    parts: list[bytes] = []
    pickler = pickle.Pickler(SimpleNamespace(write=parts.append))
    pickler.dispatch_table = copyreg.dispatch_table | _LOG_AS_HASH
    found: dict[T, int | None] = {}
    for key, value in values.items():
        if type(value) is str:
            found[key] = hash(value)
            continue
        try:
            pickler.dump(value)
            found[key] = hash(b"".join(parts))
        except Exception:
            found[key] = None
        parts.clear()
        pickler.clear_memo()
    return found


_LOG_AS_HASH: dict[type, Any] = {Log: lambda log: (int, (log._hash,))}
