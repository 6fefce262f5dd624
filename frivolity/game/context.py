"""The table's side of a game: what the game is handed, and what it has asked for."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from frivolity.game.calls import Call
from frivolity.protocol.values import Value, sendable

Viewer = str | None
"""A seat, or `None` for an observer."""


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
    step: int = 0
    now: float = 0.0
    suspended: bool = False
    random: Random | None = None
    told: list[Told] = field(default_factory=list)
    eliminated: tuple[str, ...] = ()
    timers: dict[str, float] = field(default_factory=dict)
    result: Result | None = None


def checked(call: Call) -> Call:
    """A copy of the call that is sure to reach the players."""
    if not (call.name.isascii() and call.name.isidentifier()):
        raise ValueError(f"{call.name!r} cannot name a call")
    return Call(call.name, *sendable(call.args))
