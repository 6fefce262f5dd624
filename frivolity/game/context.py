"""The table's side of a game: what the game is handed, and what it has asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from frivolity.game.calls import Call
from frivolity.protocol.values import Value, sendable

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
    """The record's `notes` and `history`, where the game gave them."""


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


def checked(call: Call) -> Call:
    """A copy of the call that is sure to reach the players."""
    return Call(call.name, *checked_args(call))


def checked_args(call: Call) -> list[Value]:
    if not (call.name.isascii() and call.name.isidentifier()):
        raise ValueError(f"{call.name!r} cannot name a call")
    args: list[Value] = sendable(call.args)
    return args
