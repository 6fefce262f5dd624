"""What an RPC can carry.

An XMPP server closes the stream on a control character or an oversized stanza, and Gamut closes
its own on an int that it cannot parse, so values are checked long before they reach a link.
"""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Self, TypeAlias

import msgspec

from frivolity.i18n import Words
from frivolity.protocol.problems import Problem

Value: TypeAlias = Any
"""A bool, a 32-bit int, a finite float, a string, or lists and string-keyed dicts of these."""

INTS = range(-(2**31), 2**31)
MAX_DEPTH = 16
GAMES_IN_A_PAGE = 30
MAX_BYTES = 200_000
"""The most that one call's arguments may weigh: servers take stanzas of 256 KiB by default."""

_MARKUP_BYTES = 48
_SURELY_LIGHT = 1500
"""Bytes of JSON that cannot come to `MAX_BYTES` as XML, whatever they hold."""
_PLAIN = frozenset({str, int, bool, float, list, tuple, dict})
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DOUBTFUL = re.compile(rb"null|\\|\d{10}")
"""In JSON: `None` or a float that is not finite, a control character, or a long int."""
_encode_plain, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder().decode
_ESCAPED = re.compile("[&<>'\"\r]")


class Unencodable(ValueError):
    """A value that cannot be sent. The message never quotes it, since it may be a secret."""

    within: object = None
    """All that was to be sent, in which an author's tools can find the part at fault."""


def is_text(text: str) -> bool:
    """Whether XML can carry this string."""
    return not _NOT_XML.search(text)


def sendable(value: Any) -> Value:
    """A copy of `value` in plain types, which later changes to the original cannot reach."""
    if type(value) in (tuple, list) and are_short_words_and_ints(value):
        return list(value)
    copy = _copy_through_json(value)
    return copy_and_weigh(value)[0] if copy is None else copy


def _copy_through_json(value: object) -> Value | None:
    """Several times as quick, for a small value whose JSON shows that it passes every check."""
    try:
        data = _encode_plain(value)
    except Exception:
        return None
    if len(data) > _SURELY_LIGHT or not data.isascii() or _DOUBTFUL.search(data):
        return None
    if data.count(b"[") + data.count(b"{") > MAX_DEPTH:
        return None
    copy = _decode(data)
    return copy if copy == value else None


def copy_and_weigh(
    value: object, most: int = MAX_BYTES, depth: int = MAX_DEPTH
) -> tuple[Value, int]:
    """The `sendable` copy and its `weight`."""
    scale = _Scale()
    try:
        (copy,) = scale.copy([value], depth)
        text = "".join(scale.strings)
        if not is_text(text):
            raise Unencodable("a string with a control character")
        size = scale.bytes + _text_bytes(text)
        if size > most:
            raise Unencodable(f"a value of more than {most} bytes")
    except Unencodable as error:
        error.within = value
        raise
    return copy, size


class Arguments(list[Value]):
    """A `sendable` copy of a call's arguments, which a link need not check or weigh again."""

    def __init__(self, values: Iterable[Value], most: int = MAX_BYTES) -> None:
        copy, self.weight = copy_and_weigh(values, most, MAX_DEPTH + 1)
        super().__init__(copy)

    @classmethod
    def of_checked(cls, values: list[Value]) -> Self:
        """Quicker, for values made of `sendable` parts. A light one's weight is an estimate."""
        data = as_json(values)
        if len(data) > _SURELY_LIGHT:
            return cls(values)
        made = cls.__new__(cls)
        made += msgspec.json.decode(data)
        made.weight = len(data) + _MARKUP_BYTES * sum(map(data.count, b",:[{"))
        return made


def as_json(value: Value) -> bytes:
    return msgspec.json.encode(value, enc_hook=_plain)


def encode(message: object, words: Words | None = None) -> bytes:
    """As JSON, in which a `Problem` is put into words: by default, English ones."""
    return msgspec.json.encode(message, enc_hook=lambda it: Problem.worded(it, words or Words()))


def json_of(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise Problem("not_json") from None


def weight(value: Value) -> int:
    """About as many bytes as the value takes on the wire, and no fewer."""
    if isinstance(value, str):
        return _MARKUP_BYTES + _text_bytes(value)
    if isinstance(value, list):
        return _MARKUP_BYTES + sum(map(weight, value))
    if isinstance(value, dict):
        return _MARKUP_BYTES + sum(map(weight, value)) + sum(map(weight, value.values()))
    return _MARKUP_BYTES + (_float_bytes(value) if isinstance(value, float) else 0)


def page(values: Iterable[Value]) -> list[Value]:
    """As many of the first values as fit in one reply."""
    taken: list[Value] = []
    room = MAX_BYTES
    for value in values:
        room -= weight(value)
        if room < 0 and taken:
            break
        taken.append(value)
    return taken


def is_surely_light(value: Value) -> bool:
    """Quicker than weighing it."""
    return len(as_json(value)) <= _SURELY_LIGHT


def w3c(date: float) -> str:
    """A Unix time as Volity writes it."""
    return datetime.fromtimestamp(date, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def are_short_words_and_ints(values: Sequence[object]) -> bool:
    """As most calls' arguments are. Those cannot fail any check."""
    for each in values:
        if type(each) is str:
            if not (each.isalnum() and len(each) < 100):
                return False
        elif type(each) is not int or each not in INTS:
            return False
    return len(values) < 100


def _text_bytes(text: str) -> int:
    if text.isascii() and text.isalnum():
        return len(text)
    return len(text.encode()) + 5 * len(_ESCAPED.findall(text))


def _float_bytes(number: float) -> int:
    return 25 if 1e-4 < abs(number) < 1e16 else len(f"{number:.340f}".rstrip("0"))


class _Scale:
    """Strings are gathered to be checked all at once, which is several times faster."""

    __slots__ = ("bytes", "strings")

    def __init__(self) -> None:
        self.strings: list[str] = []
        self.bytes = 0

    def copy(self, values: Iterable[Any], depth: int) -> list[Value]:
        """It takes many at once, since a call for each would cost more than the checks do."""
        copies, strings = [], self.strings
        for each in values:
            kind = type(each)
            if kind not in _PLAIN:
                each = _plain(each)
                kind = type(each)
            if kind is str:
                strings.append(each)
            elif kind is int or kind is bool:
                if not -(2**31) <= each < 2**31:
                    raise Unencodable("an int of more than 32 bits")
            elif kind is float:
                if not math.isfinite(each):
                    raise Unencodable("a float that is not finite")
                self.bytes += _float_bytes(each)
            elif not depth:
                raise Unencodable(f"a value nested more than {MAX_DEPTH} deep")
            elif kind is dict:
                each = self._struct(each, depth - 1) if each else {}
            else:
                each = self.copy(each, depth - 1) if each else []
            copies.append(each)
        self.bytes += _MARKUP_BYTES * len(copies)
        return copies

    def _struct(self, struct: dict[Any, Any], depth: int) -> dict[str, Value]:
        try:
            keys = list(map(str.__str__, struct))
        except TypeError:
            raise Unencodable("a dict with a key that is not a string") from None
        self.strings += keys
        self.bytes += _MARKUP_BYTES * len(keys)
        return dict(zip(keys, self.copy(struct.values(), depth), strict=True))


def _plain(value: object) -> Value:
    """An instance of a subclass, such as an enum's member, as its base type."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    if isinstance(value, list | tuple | Mapping):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise Unencodable(f"a value of type {type(value).__name__}")
