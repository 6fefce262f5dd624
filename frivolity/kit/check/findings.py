"""What a check can find, and how it is put to the author."""

import textwrap
import traceback
from dataclasses import dataclass, field
from enum import StrEnum

from frivolity.kit.check.script import Script
from frivolity.kit.check.unencodable import explain
from frivolity.protocol.values import Unencodable, Value
from frivolity.runtime.limits import OutOfTime
from frivolity.table.match import ReplayError

_PACKAGES = ("game", "kit", "protocol", "runtime", "table", "workbench")
_MACHINERY = ("importlib.", *(f"frivolity.{name}." for name in _PACKAGES))


class Kind(StrEnum):
    EXCEPTION = "exception"
    LOOP = "loop"
    ENDLESS = "endless"
    STUCK = "stuck"
    REFUSED = "refused"
    MARK = "mark"
    REPLAY = "replay"
    UNENCODABLE = "unencodable"
    WINNERS = "winners"
    LEAK = "leak"
    TURN = "turn"
    VIEW = "view"
    SENTENCE = "sentence"
    OPTION = "option"
    SETUP = "setup"
    BOT = "bot"


_ADVICE = {
    Kind.EXCEPTION: "To turn a move down, raise a Refusal or a BadValue. Anything else is a bug.",
    Kind.LOOP: "Look for a loop that never ends. While a ruleset runs, every table waits.",
    Kind.ENDLESS: "Make sure that every line of play reaches self.finish(). If this game is only "
    "long, raise --max-moves.",
    Kind.STUCK: "Call self.finish() here, list a move that is not optional, or set a timer. "
    "Only the moves of seats that waiting_for names are listed.",
    Kind.REFUSED: "Make legal_moves and the move agree: bots and the generic view trust the list.",
    Kind.MARK: "Make every check before the first change, and before the first self.tell().",
    Kind.REPLAY: "A game is rebuilt from its moves after a restart. Take chance from self.random "
    "and time from self.now, sort sets before use, create all state in start(), and change none "
    "of it in legal_moves, describe or a query.",
    Kind.UNENCODABLE: "Send only bools, 32-bit ints, finite floats, strings, and lists and "
    "string-keyed dicts of these. None, sets and objects cannot be sent.",
    Kind.WINNERS: "Give self.finish() every seat in self.players: losers and eliminated seats too.",
    Kind.LEAK: "Tell a secret with to=seat, and build views, bursts, legal moves and refusals from "
    "what the viewer may know. If a move is meant to give this away, keep what it shows in the "
    "game's state, outside of what hidden_from names.",
    Kind.TURN: "Have waiting_for name the seats with a move that is not optional. Without that "
    "hook, each move must raise NotYourTurn for other seats.",
    Kind.VIEW: "Change state and draw chance only in start, moves, resume and timer_expired.",
    Kind.SENTENCE: "Give the token a text in `sentences`, or players see the token itself.",
    Kind.OPTION: "The option's call gets the value as its last argument, and must assign it.",
    Kind.SETUP: "Look at check_setup, required_seats and the options' defaults.",
    Kind.BOT: "A bot must cope with any position, knowing only a burst and the calls since.",
}


class Flaw(Exception):
    """Ends a trial. Flaws with the same key are taken to be the same bug."""

    def __init__(self, kind: Kind, text: str, where: object = None) -> None:
        super().__init__(text)
        self.kind = kind
        self.key = kind, where

    @staticmethod
    def of(bug: BaseException) -> "Flaw":
        """The flaw behind a `RulesetError` or a `ReplayError`."""
        if isinstance(bug, ReplayError):
            return Flaw(Kind.REPLAY, f"The game could not be rebuilt: {bug}.")
        error = bug.__cause__ or bug
        if isinstance(error, OutOfTime):
            return Flaw(Kind.LOOP, f"The rules ran too long and were stopped.\n{trace(error)}")
        if isinstance(error, Unencodable):
            text = f"The rules sent what no RPC can carry. {explain(error)}"
            return Flaw.raised(Kind.UNENCODABLE, text, error)
        return Flaw.raised(Kind.EXCEPTION, "The rules raised an exception.", error)

    @staticmethod
    def raised(kind: Kind, text: str, error: BaseException) -> "Flaw":
        innermost = [(frame.filename, frame.lineno) for frame in own_frames(error)[-1:]]
        return Flaw(kind, f"{text}\n{trace(error)}", (type(error), *innermost))


def trace(error: BaseException) -> str:
    """A traceback through the author's code alone."""
    lines = [*own_frames(error).format(), *traceback.format_exception_only(error)]
    return "".join(lines).rstrip()


def own_frames(error: BaseException) -> traceback.StackSummary:
    return traceback.StackSummary.extract(
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not f"{frame.f_globals.get('__name__')}.".startswith(_MACHINERY)
    )


@dataclass(frozen=True)
class Finding:
    """A fault in a ruleset, with the shortest way to it that was found."""

    kind: str
    text: str
    seed: int
    seats: list[str]
    options: dict[str, Value]
    """Those that were set. The rest have their defaults."""
    steps: list[str]
    _script: Script | None = field(default=None, repr=False, compare=False)

    @property
    def advice(self) -> str:
        return _ADVICE[Kind(self.kind)]

    def __str__(self) -> str:
        options = ", ".join(f"{key}={value!r}" for key, value in self.options.items())
        seats = ", ".join(self.seats)
        terms = f"; terms {self._script.terms}" if self._script and self._script.terms else ""
        steps = [f"{number:4}. {step}" for number, step in enumerate(self.steps, 1)]
        body = [
            self.text,
            f"Seed {self.seed}; seats {seats}; {options or 'default options'}{terms}.",
            *(steps or ["No move is needed to show it."]),
            textwrap.fill(self.advice, 96, break_on_hyphens=False),
        ]
        return f"[{self.kind}]\n" + textwrap.indent("\n".join(body), "  ")


@dataclass
class CheckReport:
    name: str
    games: int = 0
    moves: int = 0
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked."""

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def summary(self) -> str:
        found = _count(len(self.findings), "fault") if self.findings else "no faults"
        played = f"{_count(self.games, 'game')} ({_count(self.moves, 'move')})"
        return f"{self.name}: {found} in {played}."

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self.findings), *self.notes, self.summary])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
