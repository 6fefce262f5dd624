"""Digests of a game's attributes, which are the same in every process.

They are stored in journals, so the text that `_Writer` makes of a value must never change.
"""

import zlib
from collections.abc import Iterable, Mapping, Set
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from frivolity.game.context import Context
from frivolity.game.game import Game
from frivolity.game.log import Log

_ATOMS = frozenset({str, bytes, int, float, bool, type(None)})
_NOT_STATE = (Game, Context, type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)
_NOT_BRACKETS = bytes(each for each in range(256) if each not in b"[]{},:")

_logs: WeakKeyDictionary[Log[Any], tuple[int, int]] = WeakKeyDictionary()
"""How many of a log's items have been read, and their checksum."""

VALUE = slice(0, 3)
"""The names of classes and fields, and the order of sets and dicts, are no part of it."""
SHAPE = slice(3, 5)
"""Nesting, lengths, keys, field names and types."""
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
    names = " ".join(sorted([*writer.names, *(kind.__name__ for kind in writer.kinds)]))
    shape = checksum(text.translate(None, _NOT_BRACKETS) + names.encode(), 2)
    contents = zlib.adler32(text).to_bytes(4)[3:]
    return Digest(checksum(text) + shape + contents, str in writer.kinds, len(text))


class _Writer:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self.kinds: set[type] = set()
        self._written: dict[int, tuple[object, str | None]] = {}

    def write(self, value: Any) -> str:
        kind = type(value)
        if kind in _ATOMS:
            self.kinds.add(kind)
            return ascii(value)
        if kind is list or kind is tuple:
            if (kinds := set(map(type, value))) <= _ATOMS:
                self.kinds |= kinds
                return ascii(list(value))
        elif isinstance(value, _NOT_STATE):
            return "?"
        if id(value) not in self._written:
            self._written[id(value)] = value, None
            self._written[id(value)] = value, self._write_parts(value)
        if (text := self._written[id(value)][1]) is None:
            raise RecursionError("the value holds itself")
        return text

    def _write_parts(self, value: Any) -> str:
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.write, value))}]"
        if isinstance(value, Mapping):
            keys = [ascii(key) if type(key) is str else _Writer().write(key) for key in value]
            self.names.update(keys)
            items = zip(keys, map(self.write, value.values()), strict=True)
            return f"{{{', '.join(sorted(map(': '.join, items)))}}}"
        if isinstance(value, Set):
            return f"{{{', '.join(sorted(map(self.write, value)))}}}"
        if isinstance(value, Enum):
            return self.write(value.value)
        if isinstance(value, Log):
            return self._write_log(value)
        reduced = value.__reduce_ex__(2)
        return ascii(reduced) if isinstance(reduced, str) else self._write_object(*reduced[1:5])

    def _write_object(
        self,
        arguments: tuple[object, ...],
        state: object = None,
        items: Iterable[object] | None = None,
        pairs: Iterable[tuple[object, object]] | None = None,
    ) -> str:
        """From the parts that pickle would store. Slots come as a second dict of fields."""
        parts = [each for each in arguments if not isinstance(each, type)]
        for fields in state if isinstance(state, tuple) else (state,):
            if isinstance(fields, dict):
                self.names.update(map(ascii, fields))
                parts += fields.values()
            elif fields is not None:
                parts.append(fields)
        return self.write([*parts, *(items or ()), *(pairs or ())])

    def _write_log(self, log: Log[Any]) -> str:
        read, total = _logs.get(log, (0, 0))
        for item in log[read:]:
            total = zlib.crc32(_Writer().write(item).encode(), total)
        _logs[log] = len(log), total
        self.names.add(text := f"<{total}>")
        return text
