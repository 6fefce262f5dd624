"""All that happens in one checked game, as data that can be cut down and played again."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from frivolity.protocol.values import Value


class Action(Enum):
    PLAY = "{seat} plays {detail}"
    TRY = "{seat} tries {detail}, which is not listed"
    CONSULT = "the bot {detail.name} moves for {seat}"
    LOOK = "everyone asks for a recovery burst"
    COMPARE = "the game is compared with others like it"
    WAIT = "{detail:g} s pass"
    LEAVE = "{seat} leaves (a stand-in comes after 1 s)"
    RETURN = "{seat} comes back"
    SUSPEND = "the game is suspended"
    SWAP = "the players of {seat} and {detail} swap seats"
    RESUME = "the game resumes"
    RESIGN = "{seat} resigns"
    RESTART = "the host restarts"


class Step(NamedTuple):
    action: Action
    seat: str = ""
    detail: Any = None

    def __str__(self) -> str:
        return self.action.value.format(seat=self.seat, detail=self.detail)


@dataclass
class Script:
    seed: int
    seats: list[str]
    """Those to fill, besides any that the game requires."""
    options: dict[str, Value]
    steps: list[Step] = field(default_factory=list)
    terms: dict[str, Value] = field(default_factory=dict)

    @property
    def size(self) -> tuple[int, int, int]:
        return len(self.steps), len(self.options) + len(self.terms), len(self.seats)
