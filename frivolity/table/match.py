"""One game and its journal, from which it can be rebuilt at any time."""

import copy
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from hashlib import sha256
from random import Random
from typing import NamedTuple

from frivolity.game.errors import NotYourTurn
from frivolity.game.game import (
    FIRST_REVISION,
    Call,
    Context,
    Game,
    Move,
    Told,
    Viewer,
    checked,
    checked_args,
    fingerprint,
)
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value, sendable
from frivolity.table.containment import Guard, RulesetError, contained
from frivolity.table.positions import Positions, Views

TABLE = ""
"""Stands for the seat in the entries that are no moves: `start`, `resume`, `timer`, `forfeit`."""

HASHED = "hashed:"
"""Begins the seed of a game whose steps' seeds are hashes, and so can be shown without it."""

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Entry(NamedTuple):
    time: float
    seat: str
    name: str
    args: Sequence[Value]
    digest: int = 0
    """Of what the game then told its players, to notice a ruleset that has changed."""
    turn: Mapping[str, Value] | None = None
    """Under terms, the turn and the clocks as everyone saw them afterwards. For replays."""
    marks: str = ""
    """Of what the step changed in the position, for `Positions`. Release 0.2 stored none."""

    def dump(self) -> list[Value]:
        """As a journal stores it."""
        return list(self if self.marks else self[:6] if self.turn else self[:5])

    @staticmethod
    def load(stored: Sequence[Value]) -> "Entry":
        time, seat, name, args, digest, *rest = stored
        return Entry(time, seat, name, args, digest, *rest)


class ReplayError(Exception):
    """The ruleset does not make the same game of this journal as it did before."""


def opening(
    options: Mapping[str, Value],
    players: Sequence[str],
    seed: str,
    revision: int = FIRST_REVISION,
    terms: Mapping[str, Value] | None = None,
) -> Entry:
    """The first entry of a journal. One that names no revision has the first."""
    later: list[Value] = [revision] if terms or revision != FIRST_REVISION else []
    later += [dict(terms)] if terms else []
    return Entry(0.0, TABLE, "start", [dict(options), list(players), seed, *later])


class Match:
    """After anything that `play` raises, but for `ReplayError`, the game is as it was."""

    context: Context
    game: Game

    def __init__(
        self, ruleset: Ruleset, guard: Guard = nullcontext, *, tracks_positions: bool = True
    ) -> None:
        """A copy that is never stored, of a game that has been checked, need track no positions."""
        self.ruleset = ruleset
        self.guard = guard
        self.journal: list[Entry] = []
        self._sent_views: dict[Viewer, Value] = {}
        self._last_random: Random | None = None
        self._positions = Positions() if tracks_positions else None

    def play(self, entry: Entry) -> list[Told]:
        """Put an entry to the game and, if it is accepted, in the journal."""
        if not self.journal and self.ruleset.has_no_secrets:
            options, players, seed, *rest = entry.args
            seed = HASHED + seed.removeprefix(HASHED)
            entry = entry._replace(args=[options, players, seed, *rest])
        before = self._fingerprint() if entry.seat != TABLE else None
        if self.journal and not self._sent_views:
            self._changed_views()
        positions = self._positions
        if positions and self.journal:
            positions.begin_step(self.game)
        try:
            told = self._perform(entry)
            digest = self._digest(told, with_course=self.ruleset.sends_view)
            marks = positions.mark_state(self.game) if positions else ""
            told += self._changed_views()
        except (Refusal, Fault, RulesetError) as error:
            if isinstance(error, RulesetError) or before is None or before != self._fingerprint():
                self.restore(self.journal)
            raise
        if positions:
            marks += positions.mark_views(list(self._sent_views.values()) or self._views())
        self.journal.append(Entry(*entry[:4], digest, marks=marks))
        return told

    def restore(self, journal: Iterable[Entry]) -> None:
        for _ in self.replay(journal):
            pass

    def replay(self, journal: Iterable[Entry]) -> Iterator[tuple[Entry, list[Told]]]:
        """Start over and play the entries one by one, giving what each made the game say."""
        entries, self.journal, self._sent_views = list(journal), [], {}
        positions = self._positions = self._positions and Positions()
        for number, entry in enumerate(entries):
            try:
                told = self._perform(entry)
            except (Refusal, Fault, RulesetError) as error:
                raise ReplayError(f"step {number} of the game is no longer accepted") from error
            if not any(self._digest(told, each) == entry.digest for each in (False, True)):
                raise ReplayError(f"step {number} of the game no longer has the same outcome")
            drew_chance = self._last_random is not None
            if positions and not positions.check(entry.marks, self.game, drew_chance, self._views):
                raise ReplayError(f"step {number} of the game now leads to another position")
            self.journal.append(entry)
            yield entry, told
        if positions and entries:
            positions.end_replay(self.game)

    @property
    def hashes_seeds(self) -> bool:
        return self.context.seed.startswith(HASHED)

    def step_seed(self, number: int) -> str:
        """What the game's `random` is seeded with during an entry of the journal."""
        seed = f"{self.context.seed}:{number}"
        return sha256(seed.encode()).hexdigest() if self.hashes_seeds else seed

    def describe(self, viewer: Viewer, time: float) -> list[Call]:
        if self.ruleset.sends_view:
            return [Call("view", self.view(viewer))]
        self.context.now = time
        return contained(self.guard, lambda: [checked(c) for c in self.game.describe(viewer)])

    def view(self, viewer: Viewer) -> dict[str, Value]:
        """What a viewer sees of a game that has a view. Only an entry can change it."""
        self.context.suspended, self.context.viewing = False, True
        try:
            return contained(self.guard, lambda: self._view(viewer))
        finally:
            self.context.viewing = False

    def waiting_for(self, time: float | None = None) -> tuple[str, ...]:
        """The seats whose turn it is, in order. Empty if the rules give no way to tell."""
        if time is not None:
            self.context.now = time
        return () if self.context.result else contained(self.guard, self._waiting_for)

    def turn_is_secret(self) -> bool:
        hook = self.ruleset.hooks.get("turn_is_secret")
        return hook is not None and contained(self.guard, lambda: bool(hook(self.game)))

    def legal_moves(self, seat: str, time: float) -> list[Move]:
        self.context.now = time
        return contained(
            self.guard,
            lambda: [
                Move(move.name, *checked_args(move), optional=move.optional, example=move.example)
                for move in self._legal_moves(seat)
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

    def _view(self, viewer: Viewer) -> dict[str, Value]:
        view = sendable(self.ruleset.hooks["view"](self.game, viewer))
        if not isinstance(view, dict):
            raise TypeError("a view must be a dict")
        return view

    def _views(self) -> Views:
        """A game that speaks in its own calls tells the seats their part, which is digested."""
        viewers = (*self.context.players, None) if self.ruleset.sends_view else (None,)
        try:
            return [self.view(viewer) for viewer in viewers if self.ruleset.has_view]
        except RulesetError:
            return []

    def _changed_views(self) -> list[Told]:
        """A viewer whose view is as it was hears nothing, so that a secret move does not show."""
        if not self.ruleset.sends_view:
            return []
        before = self._sent_views
        self._sent_views = {viewer: self.view(viewer) for viewer in (*self.context.players, None)}
        return [
            Told(Call("view", view), (viewer,))
            for viewer, view in self._sent_views.items()
            if view != before.get(viewer)
        ]

    def _waiting_for(self) -> tuple[str, ...]:
        players = self.context.players
        if hook := self.ruleset.hooks.get("waiting_for"):
            return tuple(filter(self.context.seats_in(hook(self.game)).__contains__, players))
        listing = players if self.ruleset.lists_moves else ()
        return tuple(s for s in listing if not all(m.optional for m in self.game.legal_moves(s)))

    def _legal_moves(self, seat: str) -> Iterable[Move]:
        bound = self.ruleset.turn_bound
        if not bound or seat in self._waiting_for():
            return self.game.legal_moves(seat)
        if len(bound) == len(self.ruleset.moves):
            return ()
        return (move for move in self.game.legal_moves(seat) if move.name not in bound)

    def _perform(self, entry: Entry) -> list[Told]:
        if not self.journal:
            options, players, *rest = entry.args
            self.context = Context(self.ruleset.with_defaults(options), tuple(players), *rest)
            if self.context.revision > self.ruleset.revision:
                raise ReplayError(f"it began with revision {self.context.revision} of the rules")
        context = self.context
        context.step_seed = self.step_seed(len(self.journal))
        context.now, context.random = entry.time, None
        context.suspended, context.ends_turn = False, None
        already = len(context.told)
        contained(self.guard, lambda: self._dispatch(entry), may_refuse=entry.seat != TABLE)
        told = context.told[already:]
        self._last_random, context.random = context.random, None
        if self.ruleset.describes_itself or self.ruleset.sends_view:
            context.told.clear()
        return told

    def _dispatch(self, entry: Entry) -> None:
        if self.context.result:
            raise ValueError("the game is over")
        if entry.seat != TABLE:
            if entry.name in self.ruleset.turn_bound and entry.seat not in self._waiting_for():
                raise NotYourTurn
            # The game may keep an argument and change it; the journal must not follow.
            args = [copy.deepcopy(a) if isinstance(a, list | dict) else a for a in entry.args]
            self.ruleset.moves[entry.name].function(self.game, entry.seat, *args)
        elif entry.name == "start":
            self.game = self.ruleset.game(self.context)
            self.game.start()
        elif entry.name == "resume":
            self.game.resume()
        elif entry.name == "forfeit":
            seats, reason, tell_rules = entry.args
            hook = self.ruleset.hooks.get("seat_forfeited")
            for seat in seats:
                if hook and tell_rules and not self.context.result:
                    hook(self.game, seat, reason)
        else:
            del self.context.timers[entry.args[0]]
            self.game.timer_expired(entry.args[0])

    def _fingerprint(self) -> bytes | None:
        """Shows whether a refused move left a mark, which spares honest refusals a replay."""
        context = self.context
        state = {name: value for name, value in vars(self.game).items() if value is not context}
        asked = (
            len(context.told),
            context.eliminated,
            context.timers,
            context.options,
            context.result,
        )
        try:
            return fingerprint((state, asked))
        except Exception:
            return None

    def _digest(self, told: list[Told], with_course: bool) -> int:
        """Views are left out, since they may be mended.

        A game that sends views may tell nothing else, so its course is added: how much chance the
        step drew, who is out, and the result. A replay takes either kind, whatever the game is now.
        """
        facts: list[Value] = [(call.name, call.args, to) for call, to in told]
        if with_course:
            context, drawn = self.context, self._last_random
            places = context.result and context.result.places
            facts += [drawn and drawn.random(), context.eliminated, places]
        return zlib.crc32(_canonical(facts).encode())
