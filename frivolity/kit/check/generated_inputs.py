"""Values made up from what a ruleset declares: setups to start, and moves to be refused."""

import types
import typing
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, Literal

from frivolity.game import Move, Option
from frivolity.game.ruleset import Ruleset
from frivolity.kit.check.script import Script
from frivolity.protocol.values import INTS, Value

CLOCK_SECONDS = 600

_TERMS: list[dict[str, Value]] = [{}] * 6 + [{"bank": CLOCK_SECONDS}, {"per_move": CLOCK_SECONDS}]
_FEW = 4
_EDGE_VALUES: dict[type, list[Value]] = {
    bool: [False, True],
    int: [-1, 0, 1, 2, 3, 9, 100, -100, INTS[0], INTS[-1]],
    float: [-1.0, 0.0, 0.5, 1e9, -1e300, 1e300],
    str: ["", " ", "?", "0", "-1", "no such thing", "²", "é\n", "a" * 300],
}


def random_setup(ruleset: Ruleset, seed: int, random: Random) -> Script:
    count = random.randint(1, len(ruleset.seats))
    seats = random.choice([list(ruleset.seats[:count]), random.sample(ruleset.seats, count)])
    share = random.random()
    options = {
        key: value
        for key, option in ruleset.options.items()
        if random.random() < share
        and (value := random.choice(option_values(option))) != option.default
    }
    return Script(seed, seats, options, terms=random.choice(_TERMS))


def option_values(option: Option[Any]) -> Sequence[Value]:
    """Of many choices only the first few, since a large value often means a long game."""
    if option.choices is not None:
        return option.choices if len(option.choices) <= 3 * _FEW else option.choices[:_FEW]
    if isinstance(option.default, bool):
        return False, True
    return range(_FEW) if isinstance(option.default, int) else [option.default]


class UnlistedMoves:
    """Makes moves that are nearly right, because those get furthest before they are refused."""

    def __init__(self, ruleset: Ruleset, random: Random) -> None:
        self._handlers = ruleset.moves | ruleset.queries
        self._seats = ruleset.seats
        self._random = random
        self._seen: deque[Move] = deque(maxlen=30)

    def learn(self, listed: Sequence[Move]) -> None:
        self._seen += self._random.sample(listed, min(len(listed), 3))

    def any_move(self) -> Move | None:
        """A move that was lately listed for someone, or one of the right types."""
        if self._seen and self._random.random() < 0.4:
            return self._random.choice(self._seen)
        if not self._handlers:
            return None
        name = self._random.choice(list(self._handlers))
        parameters = self._handlers[name].signature.parameters
        return Move(name, *(self._value(each.hint) for each in parameters))

    def _value(self, hint: Any) -> Value:
        random = self._random
        origin, members = typing.get_origin(hint) or hint, typing.get_args(hint) or (Any, Any)
        if origin is Literal:
            return random.choice(members)
        if origin in (types.UnionType, typing.Union):
            return self._value(random.choice([m for m in members if m is not types.NoneType]))
        if origin is list:
            return [self._value(members[0]) for _ in range(random.randrange(5))]
        if origin is dict:
            return {self._value(str): self._value(members[1]) for _ in range(random.randrange(3))}
        kind = origin if origin in _EDGE_VALUES else random.choice(list(_EDGE_VALUES))
        familiar = [*scalars(move.args for move in self._seen), *self._seats]
        fitting = [each for each in familiar if type(each) is kind]
        return random.choice(fitting if fitting and random.random() < 0.7 else _EDGE_VALUES[kind])


def variants(move: Move) -> list[Move]:
    """The move with one argument changed, in every way that tends to be overlooked."""
    name, args = move.name, move.args
    shorter = [Move(name, *args[:-1])] if args else []
    return shorter + [
        Move(name, *args[:place], changed, *args[place + 1 :])
        for place, arg in enumerate(args)
        for changed in _near(arg)
    ]


def _near(value: Value) -> list[Value]:
    if isinstance(value, list):
        first = [[each, *value[1:]] for member in value[:1] for each in _near(member)]
        return [[], value[:-1], value + value[:1], value[:1] * len(value), value * 2, *first]
    if isinstance(value, dict):
        altered = [value | {key: each} for key in list(value)[:1] for each in _near(value[key])]
        return [{}, value | {"?": next(iter(value.values()), "")}, *altered]
    edges = _EDGE_VALUES[type(value)]
    if isinstance(value, str):
        ends = [value[:-1] + end for end in "z09?"] + [end + value[1:] for end in "z09?"]
        return [*edges, *ends, value[:-1], value[1:], value[::-1], value * 2, value.swapcase()]
    if type(value) is int:
        return [*edges, *(each for each in (value - 1, value + 1, *range(4, 13)) if each in INTS)]
    return edges


def scalars(values: Iterable[Value]) -> Iterator[Value]:
    """The strings and numbers within these values."""
    for value in values:
        if isinstance(value, dict):
            yield from scalars(value.items())
        elif isinstance(value, list | tuple):
            yield from scalars(value)
        elif isinstance(value, str | int | float):
            yield value
