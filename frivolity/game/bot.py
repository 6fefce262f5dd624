"""Programs that take a seat."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Protocol

from frivolity.game.calls import Call, Move
from frivolity.protocol.values import Value


class Position(Protocol):
    """A copy of a game that has no secrets, in which a bot can try moves."""

    drew_chance: bool
    """Whether chance has had a say since the fork."""

    def fork(self, random: Random) -> "Position":
        """A copy to play on, whose chance comes from `random`."""

    def next_turn(self) -> tuple[str, list[Move]]:
        """A seat that must move, and its moves. Time passes if need be. No moves at the end."""

    def make(self, seat: str, move: Move) -> None: ...

    def scores(self) -> Mapping[str, float]:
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


class RandomBot(Bot):
    name = "Random"

    def choose(self, moves: Sequence[Move]) -> Move | None:
        return self.random.choice(moves) if moves else None


def has_a_say(kind: type[Bot], moves: Sequence[Move]) -> bool:
    """Whether a bot is to be asked, when these are its seat's listed moves."""
    return not all(move.optional for move in moves) or bool(moves and _interrupt(kind))


def decide(kind: type[Bot], situation: Situation, random: Random) -> Move | None:
    bot = kind(situation, random)
    bot.start()
    for call in situation.heard:
        if handler := getattr(bot, f"on_{call.name}", None):
            handler(*call.args)
    untried = [move for move in situation.moves if move not in situation.refused]
    interrupt = _interrupt(kind)
    if interrupt and situation.moves and all(move.optional for move in situation.moves):
        return interrupt(bot, untried) if untried else None
    return bot.choose([move for move in untried if not move.optional])


def _interrupt(kind: type[Bot]) -> Callable[[Bot, Sequence[Move]], Move | None] | None:
    return getattr(kind, "interrupt", None)
