"""Digests of a game's attributes, which are the same in every process.

They are stored in journals, so the text that `_Writer` makes of a value must never change.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Set
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from frivolity.game.context import Context
from frivolity.game.game import Game
from frivolity.game.log import Log

_ATOMS = frozenset({str, int, bool, type(None)})
_NOT_STATE = (Game, Context, type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)
_NOT_BRACKETS = bytes(each for each in range(256) if each not in b"[]{},:")
_KEY = re.compile(rb'"([^"]*)":')

_logs: WeakKeyDictionary[Log[Any], tuple[int, int]] = WeakKeyDictionary()
"""How many of a log's items have been read, and their checksum."""

VALUE = slice(0, 3)
"""The names of classes and fields, and the order of sets and dicts, are no part of it."""
SHAPE = slice(3, 5)
"""Nesting, lengths, keys and field names, and whether it holds a string or `None`."""
CONTENTS = slice(5, 6)
"""The same for the same items in another order."""


class Digest(NamedTuple):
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
    names = sorted({*keys, *(name.encode() for name in writer.names)})
    kinds = bytes([has_text, b"null" in text])
    shape = checksum(b" ".join([text.translate(None, _NOT_BRACKETS), kinds, *names]), 2)
    contents = zlib.adler32(text).to_bytes(4)[3:]
    return Digest(checksum(text) + shape + contents, has_text, len(text))


class _Writer:
    """Writes JSON, in which an object is the list of its fields' values and a set is sorted."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def write(self, value: object) -> str:
        try:
            return _json(value, self._simplify)
        except TypeError:
            return _json(_rekeyed(value), lambda each: _rekeyed(self._simplify(each)))

    def _simplify(self, value: Any) -> object:
        if isinstance(value, _NOT_STATE):
            return None
        if isinstance(value, Set):
            return sorted(value, key=_text)
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, bytes | bytearray):
            return list(value)
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, Log):
            return self._log_total(value)
        reduced = value.__reduce_ex__(2)
        return reduced if isinstance(reduced, str) else self._parts(*reduced[1:5])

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
                self.names.update(map(ascii, fields))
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
        self.names.add(str(total))
        return total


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
