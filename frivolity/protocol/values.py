"""What an RPC can carry.

An XMPP server closes the stream on a control character or an oversized stanza, and Gamut closes
its own on an int that it cannot parse, so values are checked long before they reach a link.
"""

import math
import re
from collections.abc import Iterable, Mapping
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
    copy = _copy(value, MAX_DEPTH)
    if weight(copy) > MAX_BYTES:
        raise Unencodable(f"a value of more than {MAX_BYTES} bytes")
    return copy


def weight(value: Value) -> int:
    """About as many bytes as the value takes on the wire, and no fewer."""
    if isinstance(value, str):
        return _MARKUP_BYTES + len(value.encode()) + 5 * len(_ESCAPED.findall(value))
    if isinstance(value, list):
        return _MARKUP_BYTES + sum(map(weight, value))
    if isinstance(value, dict):
        return _MARKUP_BYTES + sum(map(weight, value)) + sum(map(weight, value.values()))
    return _MARKUP_BYTES + (len(f"{value:.340f}".rstrip("0")) if isinstance(value, float) else 0)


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


def _copy(value: object, depth: int) -> Value:
    if isinstance(value, str):
        if not is_text(value):
            raise Unencodable("a string with a control character")
        return str.__str__(value)
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        if int(value) not in INTS:
            raise Unencodable("an int of more than 32 bits")
        return int(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise Unencodable("a float that is not finite")
        return float(value)
    if not depth:
        raise Unencodable(f"a value nested more than {MAX_DEPTH} deep")
    if isinstance(value, list | tuple):
        return [_copy(each, depth - 1) for each in value]
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise Unencodable("a dict with a key that is not a string")
        return {_copy(key, 0): _copy(each, depth - 1) for key, each in value.items()}
    raise Unencodable(f"a value of type {type(value).__name__}")
