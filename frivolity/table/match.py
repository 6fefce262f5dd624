"""One game and its journal, from which it can be rebuilt at any time."""

import json
import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from frivolity.game.calls import Call, Move
from frivolity.game.context import Context, Told, Viewer, checked
from frivolity.game.game import Game
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value, sendable
from frivolity.table.containment import Guard, RulesetError, contained

TABLE = ""
"""Stands for the seat in the entries that no player made: `start`, `resume` and `timer`."""

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Entry(NamedTuple):
    time: float
    seat: str
    name: str
    args: Sequence[Value]
    digest: int = 0
    """Of what the game then told its players, to notice a ruleset that has changed."""

    def dump(self) -> list[Value]:
        """As a journal stores it."""
        return [self.time, self.seat, self.name, self.args, self.digest]

    @staticmethod
    def load(stored: Sequence[Value]) -> "Entry":
        time, seat, name, args, digest = stored
        return Entry(time, seat, name, args, digest)


class ReplayError(Exception):
    """The ruleset does not make the same game of this journal as it did before."""


def opening(options: Mapping[str, Value], players: Sequence[str], seed: str) -> Entry:
    """The first entry of a journal."""
    return Entry(0.0, TABLE, "start", [dict(options), list(players), seed])


class Match:
    """After anything that `play` raises, but for `ReplayError`, the game is as it was."""

    context: Context
    game: Game

    def __init__(self, ruleset: Ruleset, guard: Guard = nullcontext) -> None:
        self.ruleset = ruleset
        self.guard = guard
        self.journal: list[Entry] = []

    def play(self, entry: Entry) -> list[Told]:
        """Put an entry to the game and, if it is accepted, in the journal."""
        before = self._fingerprint() if entry.seat != TABLE else None
        try:
            told = self._perform(entry)
        except (Refusal, Fault, RulesetError) as error:
            if isinstance(error, RulesetError) or before is None or before != self._fingerprint():
                self.restore(self.journal)
            raise
        self.journal.append(Entry(*entry[:4], _digest(told)))
        return told

    def restore(self, journal: Iterable[Entry]) -> None:
        for _ in self.replay(journal):
            pass

    def replay(self, journal: Iterable[Entry]) -> Iterator[tuple[Entry, list[Told]]]:
        """Start over and play the entries one by one, giving what each made the game say."""
        entries, self.journal = list(journal), []
        for number, entry in enumerate(entries):
            try:
                told = self._perform(entry)
            except (Refusal, Fault, RulesetError) as error:
                raise ReplayError(f"step {number} of the game is no longer accepted") from error
            if _digest(told) != entry.digest:
                raise ReplayError(f"step {number} of the game no longer has the same outcome")
            self.journal.append(entry)
            yield entry, told

    def describe(self, viewer: Viewer, time: float) -> list[Call]:
        self.context.now = time
        return contained(self.guard, lambda: [checked(c) for c in self.game.describe(viewer)])

    def legal_moves(self, seat: str, time: float) -> list[Move]:
        self.context.now = time
        return contained(
            self.guard,
            lambda: [
                Move(move.name, *checked(move).args, optional=move.optional)
                for move in self.game.legal_moves(seat)
            ],
        )

    def ask(self, viewer: Viewer, name: str, args: Sequence[Value], time: float) -> list[Call]:
        self.context.now = time
        query = self.ruleset.queries[name].function
        return contained(
            self.guard,
            lambda: [checked(call) for call in query(self.game, viewer, *args)],
            may_refuse=True,
        )

    def _perform(self, entry: Entry) -> list[Told]:
        if not self.journal:
            options, players, seed = entry.args
            self.context = Context(self.ruleset.with_defaults(options), tuple(players), seed)
        context = self.context
        context.step, context.now, context.random = len(self.journal), entry.time, None
        context.suspended = False
        already = len(context.told)
        contained(self.guard, lambda: self._dispatch(entry), may_refuse=entry.seat != TABLE)
        told = context.told[already:]
        context.random = None
        if self.ruleset.describes_itself:
            context.told.clear()
        return told

    def _dispatch(self, entry: Entry) -> None:
        if self.context.result:
            raise ValueError("the game is over")
        if entry.seat != TABLE:
            # The game may keep an argument and change it; the journal must not follow.
            args = sendable(entry.args)
            self.ruleset.moves[entry.name].function(self.game, entry.seat, *args)
        elif entry.name == "start":
            self.game = self.ruleset.game(self.context)
            self.game.start()
        elif entry.name == "resume":
            self.game.resume()
        else:
            del self.context.timers[entry.args[0]]
            self.game.timer_expired(entry.args[0])

    def _fingerprint(self) -> bytes | None:
        """Shows whether a refused move left a mark, which spares honest refusals a replay."""
        context = self.context
        state = [value for value in vars(self.game).values() if value is not context]
        asked = (
            len(context.told),
            context.eliminated,
            context.timers,
            context.options,
            context.result,
        )
        try:
            return pickle.dumps((state, asked))
        except Exception:
            return None


def _digest(told: list[Told]) -> int:
    return zlib.crc32(_canonical([(call.name, call.args, to) for call, to in told]).encode())
