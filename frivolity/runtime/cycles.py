"""Freeing one dead group of objects that refer to each other, without reading the whole heap.

It reasons as the cycle collector does. A member whose references are not all from other members is
in use, and so is whatever it refers to. So leaving an object out of the group can only free less.
"""

import gc
import sys
from collections import Counter
from itertools import chain
from types import FunctionType, ModuleType
from typing import Any
from weakref import ref

MOST_MEMBERS = 500
MOST_HOLDERS, MOST_PARTS = 30, 100
"""An object with more is taken to be shared, or to hold mere data."""


def free_if_dead(root: ref[Any]) -> None:
    """If nothing but its own parts refers to it, empty them, and reference counts do the rest."""
    members = _group_around(root)
    for each in _unreachable(members):
        if type(each).__module__.startswith("frivolity.") and hasattr(each, "__dict__"):
            vars(each).clear()


def _group_around(root: ref[Any]) -> list[object]:
    members, seen = [root()], {id(root())}
    for member in members:
        if len(members) >= MOST_MEMBERS:
            break
        parts = (
            [member.__closure__] if isinstance(member, FunctionType) else gc.get_referents(member)
        )
        for part in filter(gc.is_tracked, parts if len(parts) <= MOST_PARTS else ()):
            is_shared = isinstance(part, type | ModuleType) or sys.getrefcount(part) > MOST_HOLDERS
            if not (is_shared or id(part) in seen):
                seen.add(id(part))
                members.append(part)
    return members


def _unreachable(members: list[object]) -> list[object]:
    """Nothing but `members` may hold one of them on the caller's behalf."""
    members.append(object())  # Its count is that of an object to which nothing else refers.
    *counts, unreferred = map(sys.getrefcount, members)
    members.pop()
    parts = {id(each): list(map(id, gc.get_referents(each))) for each in members}
    inside = Counter(chain.from_iterable(parts.values()))
    in_use = [key for key, n in zip(parts, counts, strict=True) if n - unreferred > inside[key]]
    for key in in_use:
        in_use += parts.pop(key, ())
    return [each for each in members if id(each) in parts]
