"""Noticing that changed rules make another position of a stored step.

An entry of a journal has a mark for each attribute of the game, and each key of its views, that
the step changed. The position is the same if every attribute still has its value, under any name.
If one has gone or has another form, the views decide.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence, Set
from functools import lru_cache

import msgspec

from frivolity.game.game import Game, context_of
from frivolity.game.log import stamps
from frivolity.protocol.values import Value
from frivolity.table.digests import CONTENTS, SHAPE, VALUE, Digest, checksum, digest

Views = Sequence[Mapping[str, Value]]
Marks = dict[bytes, bytes]
"""From three bytes for a name to six for what it holds: a digest's code, or one of those below."""

_GONE, _NOT_READ, _UNTRACKED = (number.to_bytes(6) for number in range(3))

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
        self._stamps: dict[bytes, int | None] = {}
        self._digests: dict[bytes, Digest | None] = {}
        """Of the attributes as they were when their stamps were taken, for those that were read."""
        self._rests: dict[bytes, int] = {}
        self._untracked: frozenset[bytes] = frozenset()
        self._agreed: set[bytes] = set()
        """The stored attributes that the replay has matched at some step."""

    def check(self, marks: str, game: Game, drew_chance: bool, views: Callable[[], Views]) -> bool:
        """Whether the game, after a stored step, is in the position that it was in then."""
        self._add(marks)
        if not self._state:
            return True
        stored = {key: code for key, code in self._state.items() if code > _UNTRACKED}
        unread = self._state.keys() - stored.keys()
        found = self._read(game, skipped=unread)
        renamed = [each for key, each in found.items() if each and key not in stored]
        lost = []
        for key, code in stored.items():
            namesake = found.get(key)
            candidates = [namesake] if key in found else renamed
            if (namesake and namesake.code == code) or any(
                each and each.code[VALUE] == code[VALUE] for each in candidates
            ):
                self._agreed.add(key)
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
        return all(
            shown.get(key, code if may_lack_keys else _GONE) == code
            for key, code in self._views.items()
        )

    def end_replay(self, game: Game) -> None:
        self._read(game, skipped=self._untracked)
        self._agreed = set()

    def begin_step(self, game: Game) -> None:
        """What changes between steps, as a cache does, is not in a replay, and is left out."""
        before, digests = self._stamps, self._digests
        values = self._stamp(game, skipped=self._untracked)
        changed = before.keys() - values.keys()
        for key, value in values.items():
            may_differ = self._stamps[key] is None or self._stamps[key] != before.get(key)
            if may_differ and not (digests.get(key) and digests[key] == _digest_of(value)):
                changed.add(key)
        self._digests = digests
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

    def mark_views(self, views: Views) -> str:
        before, self._views = self._views, _view_marks(views)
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
        context = context_of(game)
        values = {
            key: value
            for name, value in vars(game).items()
            if value is not context and (key := _key(name, False)) not in skipped
        }
        before, now = self._stamps, dict(zip(values, stamps(values.values()), strict=True))
        self._stamps = now
        self._digests = {
            key: each
            for key, each in self._digests.items()
            if now.get(key) is not None and now[key] == before[key]
        }
        return values


@lru_cache(4096)
def _key(name: str, is_view: bool) -> bytes:
    first, *rest = checksum(ascii(name).encode())
    return bytes([first & ~1 | is_view, *rest])


def _digest_of(value: object) -> Digest | None:
    try:
        return _digest_of_atom(value) if type(value) in (str, int, bool) else digest(value)
    except Exception:
        return None


def _view_marks(views: Views) -> Marks:
    names = {name: None for view in views for name in view}
    return {
        _key(name, True): checksum(_encode([view.get(name) for view in views]), 4) + b"\xff\xff"
        for name in names
    }


def _difference(before: Marks, after: Marks) -> str:
    changed = [key + code for key, code in after.items() if before.get(key) != code]
    gone = [key + _GONE for key in before if key not in after]
    return b64encode(b"".join(sorted(changed + gone))).decode()
