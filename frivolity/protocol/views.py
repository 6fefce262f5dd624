"""A table as one viewer may see it, and how that changes. People are given by their addresses."""

from typing import Self

import msgspec
from msgspec.structs import replace

from frivolity.protocol.messages import Message
from frivolity.protocol.records import Record
from frivolity.protocol.states import IN_PLAY, State
from frivolity.protocol.values import Value


class Moves(Message, omit_defaults=True):
    """Each is `[name, *args]`."""

    expected: list[list[Value]]
    optional: list[list[Value]]
    complete: bool = True
    examples: list[str] = []


class Turn(Message, omit_defaults=True):
    waiting: list[str]
    secret: bool = False
    starts_in: float = 0
    cannot_run_out: list[str] = []
    holidays: dict[str, float] = {}
    """For how many seconds more each of these seats' clocks stands still."""


class Timers(Message, omit_defaults=True):
    """Seconds left, as in `frivolity.get_timers`."""

    game: dict[str, float]
    departure: float | None = None
    absent: dict[str, float] = {}
    starts_in: float = 0
    suspension: float | None = None


class Person(Message):
    jid: str
    seat: str | None
    ready: bool
    is_away: bool
    is_bot: bool


class Ending(Message):
    reason: str
    by: str
    winners: list[list[str]]
    forfeits: list[dict[str, str]]


class GameFacts(Message):
    """Of the game in progress or, until the next begins, of the last."""

    id: str
    options: dict[str, Value]
    eliminated: list[str]
    vacant: list[str]
    is_held: bool
    ending: Ending | None = None


class TableView(Message):
    number: int
    """It rises when this viewer's view changes, and at no other time."""
    state: State
    seat: str | None
    view: dict[str, Value]
    """The ruleset's."""
    moves: Moves
    clocks: dict[str, float]
    turn: Turn
    timers: Timers
    game: GameFacts | None
    holders: dict[str, list[str]]
    """Who holds or last held each seat of `game`. With no game, who is seated."""
    people: list[Person]
    required: list[str]
    reserved: dict[str, str]
    asking_to_share: dict[str, str]
    asking_to_suspend: list[str]
    asking_to_take_back: list[str]
    """The seat that asked, and then those that have agreed."""
    may_take_back: list[str]
    has_chance: bool
    has_secrets: bool
    """False while the game looks like one of perfect information."""
    objection: list[str]
    """The tokens with which the rules would refuse to start."""
    terms: dict[str, Value]
    options: dict[str, Value]
    settings: dict[str, Value]
    creator: str
    is_private: bool
    news: list[dict[str, Value]]

    def aged(self, turn_age: float, timers_age: float) -> Self:
        """As it is when its `turn` and its `timers` are so many seconds old."""
        turn, timers = self.turn, self.timers
        if self.state not in IN_PLAY:
            left = timers.suspension and _less(timers.suspension, timers_age)
            return replace(self, timers=replace(timers, suspension=left))
        running = {
            seat: _less(left, turn_age - max(turn.starts_in, turn.holidays.get(seat, 0)))
            for seat, left in self.clocks.items()
            if seat in turn.waiting
        }
        spent = timers_age - timers.starts_in
        return replace(
            self,
            clocks=self.clocks | running,
            turn=replace(
                turn,
                starts_in=_less(turn.starts_in, turn_age),
                holidays=_all_less(turn.holidays, turn_age),
            ),
            timers=Timers(
                _all_less(timers.game, spent),
                timers.departure and _less(timers.departure, spent),
                _all_less(timers.absent, spent),
                _less(timers.starts_in, timers_age),
            ),
        )


class ViewChange(Message, omit_defaults=True):
    """What one event at a table has changed for a viewer."""

    members: dict[str, Value]
    """Those of `TableView` that differ."""
    is_whole: bool = False
    calls: list[list[Value]] = []
    """What the game has told the viewer, each as `[name, *args]`."""
    restarts_calls: bool = False
    """Whether `calls` replace all earlier ones."""
    messages: list[list[str]] = []
    """The tokens of each `volity.message`."""
    record: Record[list[str]] | None = None
    """Of a game that has just ended, if the viewer may replay it."""

    @classmethod
    def from_json(cls, text: str) -> Self:
        """With its members checked, and of their types."""
        change = msgspec.json.decode(text, type=cls)
        known = ((name, it) for name, it in change.members.items() if name in _TYPES)
        change.members = {name: msgspec.convert(it, _TYPES[name]) for name, it in known}
        return change


_TYPES = {field.name: field.type for field in msgspec.structs.fields(TableView)}


def _less(seconds: float, spent: float) -> float:
    return round(max(seconds - max(spent, 0), 0), 3)


def _all_less(times: dict[str, float], spent: float) -> dict[str, float]:
    return {name: _less(seconds, spent) for name, seconds in times.items()}
