"""One game and its journal, from which it can be rebuilt and checked at any time.

An entry of a journal has a mark for each attribute of the game, and each key of its views, that
the step changed. The position is the same if every attribute still has its value, under any name.
If one has gone or has another form, the views decide.

Marks are stored, so the text that `_Writer` makes of a value must never change.
"""

import copy
import dis
import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from enum import Enum
from functools import cache, lru_cache
from hashlib import sha256
from random import Random
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import msgspec

from frivolity.game.errors import NotYourTurn
from frivolity.game.game import (
    FIRST_REVISION,
    Call,
    Context,
    Game,
    Log,
    Move,
    Told,
    Viewer,
    checked,
    checked_args,
    context_of,
    stamps,
)
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value, are_short_words_and_ints, sendable

# The boundary around a ruleset's code

T = TypeVar("T")
Guard = Callable[[], AbstractContextManager[object]]
"""Makes the context in which a ruleset runs. The host's interrupts one that runs too long."""


class RulesetError(Exception):
    """A bug in a ruleset, which is this exception's cause."""


def contained(guard: Guard, action: Callable[[], T], *, may_refuse: bool = False) -> T:
    """Run a ruleset's code. What comes out is its result, its refusal, or a `RulesetError`."""
    try:
        with guard():
            try:
                return action()
            except (Refusal, Fault) as error:
                if not may_refuse:
                    raise
                sendable(error.args if isinstance(error, Refusal) else [error.code, error.text])
                refusal = error
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise RulesetError(type(error).__name__) from error
    raise refusal


# Marks: noticing that changed rules make another position of a stored step

_ATOMS = frozenset({str, int, bool, type(None)})
_NOT_STATE = (Game, Context, type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)
_NOT_BRACKETS = bytes(each for each in range(256) if each not in b"[]{},:")
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_KEY = re.compile(rb'"([^"]*)":')
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode

_logs: WeakKeyDictionary[Log[Any], tuple[int, int]] = WeakKeyDictionary()
"""How many of a log's items have been read, and their checksum."""

VALUE = slice(0, 3)
"""The names of classes and fields, and the order of sets and dicts, are no part of it."""
SHAPE = slice(3, 5)
"""Nesting, lengths, keys and field names, and whether it holds a string or `None`."""
CONTENTS = slice(5, 6)
"""The same for the same items in another order."""


class Digest(msgspec.Struct, frozen=True, gc=False):
    code: bytes
    """`VALUE`, `SHAPE` and `CONTENTS`."""
    has_text: bool
    """Whether it holds a string, other than as a key."""
    size: int


def checksum(data: bytes, length: int = 3) -> bytes:
    return zlib.crc32(data).to_bytes(4)[:length]


def digest(value: object) -> Digest:
    """Raises if the value holds itself, or what cannot be copied."""
    writer = _Writer()
    text = writer.write(value).encode()
    keys = _KEY.findall(text) if b'":' in text else []
    has_text = text.count(b'"') > 2 * len(keys)
    names = sorted(writer.names.union(keys))
    kinds = bytes([has_text, b"null" in text])
    shape = checksum(b" ".join([text.translate(None, _NOT_BRACKETS), kinds, *names]), 2)
    contents = zlib.adler32(text).to_bytes(4)[3:]
    return Digest(checksum(text) + shape + contents, has_text, len(text))


class _Writer:
    """Writes JSON, in which an object is the list of its fields' values and a set is sorted."""

    def __init__(self) -> None:
        self.names: set[bytes] = set()

    def write(self, value: object) -> str:
        if type(value) is list and _ATOMS.issuperset(map(type, value)):
            return _canonical(value)
        try:
            return _json(value, self._simplify)
        except TypeError:
            return _json(_rekeyed(value), lambda each: _rekeyed(self._simplify(each)))

    def _simplify(self, value: Any) -> object:
        if not _is_special(type(value)):  # type: ignore[arg-type]
            reduced = value.__reduce_ex__(2)
            return reduced if isinstance(reduced, str) else self._parts(*reduced[1:5])
        if isinstance(value, Log):
            return self._log_total(value)
        if isinstance(value, _NOT_STATE):
            return None
        if isinstance(value, Set):
            return sorted(value, key=_text)
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, bytes | bytearray):
            return list(value)
        return value.value

    def _parts(
        self,
        arguments: tuple[object, ...],
        state: object = None,
        items: Iterable[object] | None = None,
        pairs: Iterable[tuple[object, object]] | None = None,
    ) -> list[object]:
        """From the parts that pickle would store. Slots come as a second dict of fields."""
        parts = [each for each in arguments if not isinstance(each, type)]
        for fields in state if isinstance(state, tuple) else (state,):
            if isinstance(fields, dict):
                self.names |= _field_names(*fields)
                parts += fields.values()
            elif fields is not None:
                parts.append(fields)
        return [*parts, *(items or ()), *(pairs or ())]

    def _log_total(self, log: Log[Any]) -> int:
        """It counts as a name too, since the shape of the items is not kept."""
        read, total = _logs.get(log, (0, 0))
        for item in log[read:]:
            total = zlib.crc32(_text(item).encode(), total)
        _logs[log] = len(log), total
        self.names.add(b"%d" % total)
        return total


@lru_cache(256)
def _is_special(kind: type) -> bool:
    return issubclass(kind, (*_NOT_STATE, Log, Set, Mapping, bytes, bytearray, Enum))


@lru_cache(256, typed=True)
def _field_names(*fields: object) -> frozenset[bytes]:
    return frozenset(ascii(each).encode() for each in fields)


def _json(value: object, simplify: Callable[[Any], object]) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=simplify)


def _text(value: object) -> str:
    if type(value) in _ATOMS or (type(value) is tuple and _ATOMS.issuperset(map(type, value))):
        return ascii(value)
    return _Writer().write(value)


def _rekeyed(value: object) -> object:
    """With strings for the keys of its dicts."""
    if isinstance(value, dict):
        return {_text(key): _rekeyed(each) for key, each in value.items()}
    if isinstance(value, list | tuple) and not _ATOMS.issuperset(map(type, value)):
        return list(map(_rekeyed, value))
    return value


Views = Sequence[Mapping[str, Value]]
Marks = dict[bytes, bytes]
"""From three bytes for a name to six for what it holds: a digest's code, or one of those below."""
Stamps = dict[bytes, int | None]

_GONE, _NOT_READ, _UNTRACKED = (number.to_bytes(6) for number in range(3))

_NO_KEYS = frozenset[bytes]()

BYTES_PER_STEP = 4096
"""An attribute whose text is N times as long is not read for N steps, which bounds the cost."""

_digest_of_atom = lru_cache(1024, typed=True)(digest)
_encode = msgspec.json.Encoder(order="sorted").encode


class Positions:
    """Follows one game from its start: it checks the marks of stored steps, and marks new ones."""

    __slots__ = ("_agreed", "_digests", "_rests", "_stamps", "_state", "_untracked", "_views")

    def __init__(self) -> None:
        self._state: Marks = {}
        self._views: Marks = {}
        self._stamps: Stamps = {}
        self._digests: dict[bytes, Digest | None] = {}
        """Of the attributes as they were when their stamps were taken, for those that were read."""
        self._rests: dict[bytes, int] = {}
        self._untracked = _NO_KEYS
        self._agreed = _NO_KEYS
        """The stored attributes that the replay has matched at some step."""

    def check(self, marks: str, game: Game, drew_chance: bool, views: Callable[[], Views]) -> bool:
        """Whether the game, after a stored step, is in the position that it was in then."""
        self._add(marks)
        if not self._state:
            return True
        stored = {key: code for key, code in self._state.items() if code > _UNTRACKED}
        unread = self._state.keys() - stored.keys()
        found = self._read(game, skipped=unread)
        if not unread and stored == {key: each and each.code for key, each in found.items()}:
            self._agreed = self._agreed.union(stored)
            return True
        renamed = [each for key, each in found.items() if each and key not in stored]
        lost = []
        for key, code in stored.items():
            namesake = found.get(key)
            candidates = [namesake] if key in found else renamed
            if (namesake and namesake.code == code) or any(
                each and each.code[VALUE] == code[VALUE] for each in candidates
            ):
                self._agreed |= {key}
            else:
                lost.append(key)
        if not (lost or unread):
            return True

        values = {code[VALUE] for code in stored.values()}
        renamed = [each for each in renamed if each.code[VALUE] not in values]
        may_lack_keys = True
        for key in lost:
            for each in filter(None, [found[key]] if key in found else renamed):
                may_lack_keys &= key not in found and key not in self._agreed
                is_evidence = key in found or not self._views
                if is_evidence and self._is_altered(key, each, drew_chance):
                    return False
        shown = _view_marks(views()) if self._views else {}
        if self._views and context_of(game).result:
            shown |= _number_marks(views())
        return all(
            shown.get(key, code if may_lack_keys else _GONE) == code
            for key, code in self._views.items()
        )

    def has_same_numbers(self, last_views: Views) -> bool:
        """A view may work out a score that no attribute holds. In another form, it may differ."""
        pairs = ((self._views.get(key, it), it) for key, it in _number_marks(last_views).items())
        return all(stored == found or stored[:3] != found[:3] for stored, found in pairs)

    def end_replay(self, game: Game) -> None:
        self._read(game, skipped=self._untracked)
        self._agreed = _NO_KEYS

    def begin_step(self, game: Game, now: Stamps) -> None:
        """What changes between steps, as a cache does, is not in a replay, and is left out."""
        before, digests = self._stamps, self._digests
        if now == before and None not in now.values():
            return
        values = _attributes(game, skipped=self._untracked)
        self._stamps = {key: now[key] for key in values}
        changed = before.keys() - values.keys()
        for key, value in values.items():
            may_differ = now[key] is None or now[key] != before.get(key)
            if may_differ and not (digests.get(key) and digests[key] == _digest_of(value)):
                changed.add(key)
        if changed:
            self._untracked |= changed

    def mark_state(self, game: Game) -> str:
        """The marks of a new step, to which those of `mark_views` are appended."""
        state = dict.fromkeys(self._untracked, _UNTRACKED)
        for key, value in self._stamp(game, skipped=self._untracked).items():
            if key not in self._digests:
                if self._rests.get(key):
                    self._rests[key] -= 1
                    state[key] = _NOT_READ
                    continue
                read = self._digests[key] = _digest_of(value)
                if read and read.size >= BYTES_PER_STEP:
                    self._rests[key] = read.size // BYTES_PER_STEP
            if known := self._digests[key]:
                state[key] = known.code
            else:
                state[key] = _UNTRACKED
                self._untracked |= {key}
        before, self._state = self._state, state
        return _difference(before, state)

    def mark_views(self, views: Views, is_over: bool) -> str:
        before, self._views = self._views, _view_marks(views)
        if is_over:
            self._views |= _number_marks(views)
        return _difference(before, self._views)

    def _is_altered(self, key: bytes, found: Digest, drew_chance: bool) -> bool:
        """Whether another value is another position, whatever the views show.

        A shuffled deck or a count can differ unseen. Other strings may be only another spelling,
        or be in the order of a set.
        """
        code = self._state[key]
        has_same_shape = found.code[SHAPE] == code[SHAPE]
        if has_same_shape and (drew_chance or not found.has_text):
            return True
        if self._views or (has_same_shape and found.code[CONTENTS] == code[CONTENTS]):
            return False
        return has_same_shape or key in self._agreed

    def _add(self, marks: str) -> None:
        data = b64decode(marks)
        for start in range(0, len(data), 9):
            key, code = data[start : start + 3], data[start + 3 : start + 9]
            known = self._views if key[0] & 1 else self._state
            if code == _GONE:
                known.pop(key, None)
            else:
                known[key] = code
            if code == _UNTRACKED:
                self._untracked |= {key}

    def _read(self, game: Game, skipped: Set[bytes]) -> dict[bytes, Digest | None]:
        for key, value in self._stamp(game, skipped).items():
            if key not in self._digests:
                self._digests[key] = _digest_of(value)
        return self._digests

    def _stamp(self, game: Game, skipped: Set[bytes]) -> dict[bytes, object]:
        """Give the attributes, and keep the digests only of those that have not changed."""
        values = _attributes(game, skipped)
        before, now = self._stamps, stamps(values)
        self._stamps = now
        self._digests = {
            key: each
            for key, each in self._digests.items()
            if now.get(key) is not None and now[key] == before[key]
        }
        return values


def _attributes(game: Game, skipped: Set[bytes] = _NO_KEYS) -> dict[bytes, object]:
    context = context_of(game)
    return {
        key: value
        for name, value in vars(game).items()
        if value is not context and (key := _key(name, False)) not in skipped
    }


@lru_cache(4096)
def _key(name: str, is_view: bool) -> bytes:
    first, *rest = checksum(ascii(name).encode())
    return bytes([first & ~1 | is_view, *rest])


def _digest_of(value: object) -> Digest | None:
    try:
        return _digest_of_atom(value) if type(value) in (str, int, bool) else digest(value)
    except Exception:
        return None


def _texts(views: Views) -> Iterator[tuple[str, bytes]]:
    """Each key, with what all the views hold under it."""
    for name in {name: None for view in views for name in view}:
        yield name, _encode([view.get(name) for view in views])


def _view_marks(views: Views) -> Marks:
    return {_key(name, True): checksum(text, 4) + b"\xff\xff" for name, text in _texts(views)}


def _number_marks(views: Views) -> Marks:
    """For each key with a number: checksums of the text around its numbers, and of those."""
    return {
        _key(f"{name} numbers", True): checksum(_NUMBER.sub(b"", text)) + checksum(b" ".join(found))
        for name, text in _texts(views)
        if (found := sorted(_NUMBER.findall(text)))
    }


def _difference(before: Marks, after: Marks) -> str:
    changed = list(map(b"".join, after.items() - before.items()))
    for key in before.keys() - after.keys():
        changed.append(key + _GONE)
    return b64encode(b"".join(sorted(changed))).decode()


# The journal and the match

TABLE = ""
"""Stands for the seat in the entries that are no moves: `start`, `resume`, `timer`, `forfeit`."""

TAKEBACK = "takeback"
"""One more such entry. It undoes those from the number that it gives, but they stay in the
journal, so that no step's seed is used twice."""

HASHED = "hashed:"
"""Begins the seed of a game whose steps' seeds are hashes, and so can be shown without it."""


_NO_NAMES = frozenset[tuple[str, str]]()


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
        self.answers: dict[object, Any] | None = None
        """While it is a dict, the views and the turn are kept in it until the next step."""
        self.only_expected: Set[tuple[str, str]] = _NO_NAMES
        """Each seat and name whose moves have been listed since that step, and none as optional."""

    def play(self, entry: Entry) -> list[Told]:
        """Put an entry to the game and, if it is accepted, in the journal."""
        if not self.journal and self.ruleset.has_no_secrets:
            options, players, seed, *rest = entry.args
            seed = HASHED + seed.removeprefix(HASHED)
            entry = entry._replace(args=[options, players, seed, *rest])
        positions, before = self._positions, None
        if self.journal:
            if not self._sent_views:
                self._changed_views()
            before = self._fingerprint()
            if positions:
                positions.begin_step(self.game, before[0])
        try:
            told = self._perform(entry)
            digest = self._digest(told, with_course=self.ruleset.sends_view)
            marks = positions.mark_state(self.game) if positions else ""
            told += self._changed_views()
        except (Refusal, Fault, RulesetError) as error:
            is_refusal = entry.seat != TABLE and not isinstance(error, RulesetError)
            is_readable = before and None not in before[0].values()
            if not (is_refusal and is_readable and before == self._fingerprint()):
                self.restore(self.journal)
            raise
        if positions:
            views = list(self._sent_views.values()) or self._views()
            marks += positions.mark_views(views, is_over=bool(self.context.result))
        self.journal.append(Entry(*entry[:4], digest, marks=marks))
        return told

    def restore(self, journal: Iterable[Entry]) -> None:
        for _ in self.replay(journal):
            pass

    def replay(self, journal: Iterable[Entry]) -> Iterator[tuple[Entry, list[Told]]]:
        """Start over and play the entries one by one, giving what each made the game say."""
        entries, self.journal, self._sent_views = list(journal), [], {}
        positions = self._positions = self._positions and Positions()
        sends = self.ruleset.sends_view
        for number, entry in enumerate(entries):
            try:
                told = self._perform(entry)
            except (Refusal, Fault, RulesetError) as error:
                raise ReplayError(f"step {number} of the game is no longer accepted") from error
            if not any(self._digest(told, each) == entry.digest for each in (sends, not sends)):
                raise ReplayError(f"step {number} of the game no longer has the same outcome")
            drew_chance = self.step_drew_chance
            if positions and not positions.check(entry.marks, self.game, drew_chance, self._views):
                raise ReplayError(f"step {number} of the game now leads to another position")
            self.journal.append(entry)
            yield entry, told
        if positions and entries:
            if self.context.result and not positions.has_same_numbers(self._views()):
                raise ReplayError("the game's last view now shows other numbers")
            positions.end_replay(self.game)

    def standing_steps(self) -> list[int]:
        """The numbers of the entries that make the position: all but takebacks and the undone."""
        standing: list[int] = []
        for number, entry in enumerate(self.journal):
            if (entry.seat, entry.name) == (TABLE, TAKEBACK):
                standing = [each for each in standing if each < entry.args[0]]
            else:
                standing.append(number)
        return standing

    @property
    def step_drew_chance(self) -> bool:
        """Of the latest step."""
        return self._last_random is not None

    @property
    def hashes_seeds(self) -> bool:
        return self.context.seed.startswith(HASHED)

    def step_seed(self, number: int) -> str:
        """What the game's `random` is seeded with during an entry of the journal."""
        seed = f"{self.context.seed}:{number}"
        return sha256(seed.encode()).hexdigest() if self.hashes_seeds else seed

    def describe(self, viewer: Viewer, time: float, wants_history: bool = True) -> list[Call]:
        if self.ruleset.sends_view:
            return [Call("view", self.view(viewer))]
        self.context.now, self.context.wants_history = time, wants_history
        try:
            return contained(self.guard, lambda: [checked(c) for c in self.game.describe(viewer)])
        finally:
            self.context.wants_history = True

    def view(self, viewer: Viewer) -> dict[str, Value]:
        """What a viewer sees of a game that has a view. Only an entry can change it."""
        viewer = viewer if _reads_viewer(self.ruleset.hooks["view"]) else None
        answers = {} if self.answers is None else self.answers
        self.context.suspended = False
        if viewer not in answers:
            self.context.viewing = True
            try:
                answers[viewer] = contained(self.guard, lambda: self._view(viewer))
            finally:
                self.context.viewing = False
        view: dict[str, Value] = answers[viewer]
        return view

    def waiting_for(self, time: float | None = None) -> tuple[str, ...]:
        """The seats whose turn it is, in order. Empty if the rules give no way to tell."""
        context, answers = self.context, {} if self.answers is None else self.answers
        if time is not None:
            context.now = time
        if context.result:
            return ()
        if (moment := (context.now, context.suspended)) not in answers:
            answers[moment] = contained(self.guard, self._waiting_for)
        waiting: tuple[str, ...] = answers[moment]
        return waiting

    def turn_is_secret(self) -> bool:
        hook = self.ruleset.hooks.get("turn_is_secret")
        return hook is not None and contained(self.guard, lambda: bool(hook(self.game)))

    def legal_moves(self, seat: str, time: float) -> list[Move]:
        self.context.now = time
        if self.ruleset.has_only_turn_bound_moves and seat not in self.waiting_for():
            return []
        moves = contained(self.guard, lambda: list(map(_checked_move, self._legal_moves(seat))))
        if moves:
            names = {move.name for move in moves} - {move.name for move in moves if move.optional}
            self.only_expected = _with_names(self.only_expected, seat, *names)
        return moves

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
            named = self.context.seats_in(hook(self.game))
            return named if len(named) < 2 else tuple(filter(named.__contains__, players))
        listing = players if self.ruleset.lists_moves else ()
        return tuple(s for s in listing if not all(m.optional for m in self.game.legal_moves(s)))

    def _legal_moves(self, seat: str) -> Iterable[Move]:
        bound = self.ruleset.turn_bound
        if not bound or seat in self._waiting_for():
            return self.game.legal_moves(seat)
        if self.ruleset.has_only_turn_bound_moves:
            return ()
        return (move for move in self.game.legal_moves(seat) if move.name not in bound)

    def _perform(self, entry: Entry) -> list[Told]:
        if (entry.seat, entry.name) != (TABLE, TAKEBACK):
            return self.perform_as(len(self.journal), entry)
        for number in self.standing_steps():
            if number < entry.args[0]:
                self.perform_as(number, self.journal[number])
        self._last_random = None
        return []

    def perform_as(self, number: int, entry: Entry) -> list[Told]:
        """Put an entry to the game as that step of it, with no check and no journal."""
        if not number:
            options, players, *rest = entry.args
            self.context = Context(self.ruleset.with_defaults(options), tuple(players), *rest)
            if self.context.revision > self.ruleset.revision:
                raise ReplayError(f"it began with revision {self.context.revision} of the rules")
        context = self.context
        if self.answers:
            self.answers.clear()
        self.only_expected = _NO_NAMES
        context.step_seed = self.step_seed(number)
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

    def _fingerprint(self) -> tuple[Stamps, object]:
        """Shows whether a refused move left a mark, which spares honest refusals a replay."""
        it = self.context
        asked = len(it.told), it.eliminated, it.timers.copy(), it.options.copy(), it.result
        return stamps(_attributes(self.game)), asked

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


@lru_cache(256)
def _with_names(known: Set[tuple[str, str]], seat: str, *names: str) -> Set[tuple[str, str]]:
    """Cached so that tables share them."""
    return known | {(seat, name) for name in names}


def _checked_move(move: Move) -> Move:
    """The move itself, if nothing in it can change or fail a check, or else a checked copy."""
    if move.name.isascii() and move.name.isidentifier() and are_short_words_and_ints(move.args):
        return move
    return Move(move.name, *checked_args(move), optional=move.optional, example=move.example)


@cache
def _reads_viewer(view: Callable[..., object]) -> bool:
    """If its code never names that argument, everyone has the public view, which is made once."""
    if not isinstance(view, FunctionType) or view.__code__.co_argcount < 2:
        return True
    used = (each.argval for each in dis.get_instructions(view))
    names = [name for each in used for name in (each if isinstance(each, tuple) else (each,))]
    return any(each in names for each in (view.__code__.co_varnames[1], "locals", "vars", "eval"))
