"""A game's state as plain facts, so that two moments can be compared without `__eq__`."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType

from frivolity.game import Game
from frivolity.game.game import Context

_ATOMS = (str, bytes, int, float, type(None), Enum, type, range, ModuleType)
_CODE = (FunctionType, BuiltinFunctionType, MethodType)

CALLS_TOLD = "the number of calls told"

Facts = dict[str, str]
"""From a path such as `self.hands['x'][0]` to the value there."""


def facts_of(game: Game, context: Context) -> Facts:
    asked = {
        CALLS_TOLD: len(context.told),
        "self.eliminated": context.eliminated,
        "self.options": context.options,
        "the timers": context.timers,
        "the result": context.result,
    }
    facts = dict(_facts(game, "self", frozenset({id(context)})))
    return facts | {name: repr(value) for name, value in asked.items()}


def changed_facts(before: Facts, after: Facts) -> list[str]:
    return [path for path in before | after if before.get(path) != after.get(path)]


def differences(before: Facts, after: Facts) -> list[str]:
    return [
        f"{path}: {before.get(path, 'absent')} became {after.get(path, 'absent')}"
        for path in changed_facts(before, after)
    ]


def _facts(value: object, path: str, above: frozenset[int]) -> Iterator[tuple[str, str]]:
    if isinstance(value, _ATOMS + _CODE):
        yield path, repr(value)
    elif isinstance(value, Set):
        yield path, "{" + ", ".join(sorted(map(repr, value))) + "}"
        yield f"len({path})", str(len(value))
    elif id(value) not in above:
        above |= {id(value)}
        yield path, type(value).__name__
        for suffix, part in _parts(value):
            yield from _facts(part, path + suffix, above)


def _parts(value: object) -> Iterable[tuple[str, object]]:
    if isinstance(value, Mapping):
        return ((f"[{key!r}]", each) for key, each in value.items())
    if isinstance(value, list | tuple | deque):
        return ((f"[{index}]", each) for index, each in enumerate(value))
    if attributes := getattr(value, "__dict__", None):
        return ((f".{name}", each) for name, each in attributes.items())
    try:
        # The pickle protocol knows how to reach what slots and C types hold.
        return [(".<contents>", value.__reduce_ex__(2)[1:3])]
    except Exception:
        return []
