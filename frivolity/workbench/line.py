"""A game as the workbench's page keeps it: how it starts, and each step since."""

from dataclasses import dataclass, field
from typing import NamedTuple

from frivolity.game import Move
from frivolity.kit.check.script import Action, Script
from frivolity.protocol.values import Value


class SeatMove(NamedTuple):
    seat: str
    move: Move


class Wait(NamedTuple):
    seconds: float


class Resume(NamedTuple):
    """The game is suspended, and resumed at once."""


class Resign(NamedTuple):
    seat: str


Step = SeatMove | Wait | Resume | Resign


class Setup(NamedTuple):
    seed: int
    seats: list[str]
    """If there are none, the fewest with which the game starts."""
    options: dict[str, Value]
    terms: dict[str, Value]

    def dump(self) -> dict[str, Value]:
        seed, seats, options, terms = self
        return {"seed": seed, "seats": seats, "options": options, "terms": terms}

    @staticmethod
    def load(sent: Value) -> "Setup":
        match sent:
            case {"seed": int(), "seats": list(), "options": dict(), "terms": dict()}:
                return Setup(sent["seed"], sent["seats"], sent["options"], sent["terms"])
        raise ValueError("expected a seed, seats, options and terms")


@dataclass
class Line:
    setup: Setup
    steps: list[Step] = field(default_factory=list)

    def dump(self) -> dict[str, Value]:
        return {"setup": self.setup.dump(), "steps": [_dump_step(step) for step in self.steps]}

    @staticmethod
    def load(sent: Value) -> "Line":
        """Raises `ValueError`."""
        match sent:
            case {"setup": setup, "steps": list(steps)}:
                return Line(Setup.load(setup), [_load_step(step) for step in steps])
        raise ValueError("expected a setup and steps")

    @staticmethod
    def of(script: Script) -> "Line":
        """Those steps of a checked game that its rules would notice."""
        line = Line(Setup(script.seed, script.seats, script.options, script.terms))
        is_suspended = False
        for action, seat, detail in script.steps:
            if action in (Action.PLAY, Action.TRY):
                line.steps.append(SeatMove(seat, detail))
            elif action is Action.WAIT and not is_suspended:
                line.steps.append(Wait(detail))
            elif action is Action.RESIGN:
                line.steps.append(Resign(seat))
            elif action is Action.SUSPEND:
                is_suspended = True
            elif action is Action.RESUME:
                is_suspended = False
                line.steps.append(Resume())
        return line


def _dump_step(step: Step) -> dict[str, Value]:
    match step:
        case SeatMove(seat, move):
            return {"seat": seat, "move": [move.name, *move.args]}
        case Wait(seconds):
            return {"wait": seconds}
        case Resign(seat):
            return {"seat": seat, "resign": True}
    return {"resume": True}


def _load_step(sent: Value) -> Step:
    match sent:
        case {"seat": str(seat), "move": [str(name), *args]}:
            return SeatMove(seat, Move(name, *args))
        case {"wait": int(seconds) | float(seconds)} if 0 <= seconds < 1e9:
            return Wait(seconds)
        case {"resume": True}:
            return Resume()
        case {"seat": str(seat), "resign": True}:
            return Resign(seat)
    raise ValueError("expected a move, a wait, a resignation or a resumption")
