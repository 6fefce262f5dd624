"""What an RPC can carry.

An XMPP server closes the stream on a control character or an oversized stanza, and Gamut closes
its own on an int that it cannot parse, so values are checked long before they reach a link.
"""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, TypeAlias

Value: TypeAlias = Any
"""A bool, a 32-bit int, a finite float, a string, or lists and string-keyed dicts of these."""

INTS = range(-(2**31), 2**31)
MAX_DEPTH = 16
MAX_BYTES = 200_000
"""The most that one call's arguments may weigh: servers take stanzas of 256 KiB by default."""

_MARKUP_BYTES = 48
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPED = re.compile("[&<>'\"\r]")


class Unencodable(ValueError):
    """A value that cannot be sent. The message never quotes it, since it may be a secret."""


def is_text(text: str) -> bool:
    """Whether XML can carry this string."""
    return not _NOT_XML.search(text)


def sendable(value: object) -> Value:
    """A copy of `value` in plain types, which later changes to the original cannot reach."""
    return copy_and_weigh(value)[0]


def copy_and_weigh(
    value: object, most: int = MAX_BYTES, depth: int = MAX_DEPTH
) -> tuple[Value, int]:
    """The `sendable` copy and its `weight`."""
    strings: list[str] = []
    others: list[int] = []
    copy = _copy(value, depth, strings, others)
    text = "".join(strings)
    if not is_text(text):
        raise Unencodable("a string with a control character")
    size = _MARKUP_BYTES * (len(strings) + len(others)) + sum(others) + _text_bytes(text)
    if size > most:
        raise Unencodable(f"a value of more than {most} bytes")
    return copy, size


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


def w3c(date: float) -> str:
    """A Unix time as Volity writes it."""
    return datetime.fromtimestamp(date, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _text_bytes(text: str) -> int:
    return len(text.encode()) + 5 * len(_ESCAPED.findall(text))


def _float_bytes(number: float) -> int:
    return len(f"{number:.340f}".rstrip("0"))


def _copy(value: object, depth: int, strings: list[str], others: list[int]) -> Value:
    """Strings are gathered to be checked all at once, which is several times faster."""
    if isinstance(value, str):
        strings.append(value)
        return value if type(value) is str else str.__str__(value)
    if isinstance(value, int):
        others.append(0)
        if not -(2**31) <= value < 2**31:
            raise Unencodable("an int of more than 32 bits")
        return value if isinstance(value, bool) else int(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise Unencodable("a float that is not finite")
        others.append(_float_bytes(value))
        return float(value)
    if not depth:
        raise Unencodable(f"a value nested more than {MAX_DEPTH} deep")
    others.append(0)
    depth -= 1
    if isinstance(value, (list, tuple)):
        return [_copy(each, depth, strings, others) for each in value]
    if isinstance(value, (dict, Mapping)):
        if not all(isinstance(key, str) for key in value):
            raise Unencodable("a dict with a key that is not a string")
        strings += value
        return {str.__str__(k): _copy(each, depth, strings, others) for k, each in value.items()}
    raise Unencodable(f"a value of type {type(value).__name__}")
