"""Declaring a call. Its handler's annotations check its arguments: faults 604, 605 and 606."""

import functools
import inspect
import operator
import types
import typing
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.states import ALWAYS, State
from frivolity.protocol.values import INTS, Value

_NAMES = {
    bool: "boolean",
    int: "int",
    float: "double",
    str: "string",
    list: "array",
    dict: "struct",
}


@dataclass(frozen=True)
class Parameter:
    name: str
    hint: Any
    required: bool = True

    def declaration(self) -> dict[str, Value]:
        """Enough for a client to build a form field."""
        declared = {"name": self.name, "type": type_name(self.hint), "required": self.required}
        if typing.get_origin(self.hint) is Literal:
            declared["choices"] = list(typing.get_args(self.hint))
        return declared


class Signature:
    def __init__(self, *parameters: Parameter) -> None:
        self.parameters = parameters
        self._counts = range(sum(each.required for each in parameters), len(parameters) + 1)
        self._checks = [_checker(each.hint, each.name) for each in parameters]

    @staticmethod
    def of(handler: Callable[..., object], skip: int) -> "Signature":
        """The signature of a handler whose first `skip` parameters do not come from the wire."""
        hints = typing.get_type_hints(handler)
        parameters = list(inspect.signature(handler).parameters.values())[skip:]
        for each in parameters:
            if each.name not in hints or each.kind is not each.POSITIONAL_OR_KEYWORD:
                raise TypeError(f"{handler.__qualname__}: {each} must be positional and annotated")
        return Signature(
            *(Parameter(p.name, hints[p.name], p.default is p.empty) for p in parameters)
        )

    def accept(self, args: Sequence[Value]) -> list[Value]:
        """The arguments in their declared types."""
        if len(args) not in self._counts:
            wanted = " or ".join(map(str, self._counts))
            raise Fault.of("argument_count", wanted=wanted, given=len(args))
        return list(map(operator.call, self._checks, args)) if args else []


def type_name(hint: Any) -> str:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin is Literal:
        return type_name(type(members[0]))
    if origin in (types.UnionType, typing.Union):
        return " or ".join(type_name(each) for each in members if each is not types.NoneType)
    return _NAMES.get(origin or hint, "value")


def _checker(hint: Any, name: str) -> Callable[[Value], Value]:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if hint is Any:
        return lambda value: value
    if hint in _NAMES:
        return lambda value: _convert(value, hint, name)
    if origin is list:
        item = _checker(members[0], f"each member of {name}")
        return lambda value: [item(each) for each in _convert(value, list, name)]
    if origin is dict:
        item = _checker(members[1], f"each member of {name}")
        return lambda value: {key: item(each) for key, each in _convert(value, dict, name).items()}
    if origin is Literal:
        return lambda value: _choose(_convert(value, type(members[0]), name), members, name)
    if origin in (types.UnionType, typing.Union):
        checks = [_checker(each, name) for each in members if each is not types.NoneType]
        return lambda value: _first(checks, value, name, type_name(hint))
    raise TypeError(f"{name}: an RPC cannot carry {hint}")


def _convert(value: Value, kind: type, name: str) -> Value:
    """Gamut's scripts send ints as doubles, and the Perl programs send booleans as ints."""
    given = type(value)
    if given is kind:
        return value
    if given in (int, float):
        if kind is bool:
            return bool(_choose(value, (0, 1), name))
        if kind is float:
            return float(value)
        if kind is int and value.is_integer() and int(value) in INTS:
            return int(value)
    raise Fault.of("argument_type", name=name, type=_NAMES[kind])


def _choose(value: Value, choices: Sequence[Value], name: str) -> Value:
    if value not in choices:
        raise Fault.of("argument_choice", name=name, choices=", ".join(map(str, choices)))
    return value


def _first(
    checks: Sequence[Callable[[Value], Value]], value: Value, name: str, wanted: str
) -> Value:
    code = "argument_type"
    for check in checks:
        try:
            return check(value)
        except Fault as fault:
            if fault.code == Code.ARGUMENT_VALUE:
                code = "argument_value"
    raise Fault.of(code, name=name, type=wanted)


Handler = TypeVar("Handler", bound=Callable[..., object])


@dataclass(frozen=True)
class Declaration:
    handler: Callable[..., Value]
    """Takes what is called, the caller, and the arguments."""
    signature: Signature
    states: Set[State] = ALWAYS
    seated: bool = False


def rpc(
    method: str, states: Set[State] = ALWAYS, *, seated: bool = False
) -> Callable[[Handler], Handler]:
    """Declare `handler(target, caller, *args)` as a call. Its annotations check the arguments.

    `states` and `seated` are for a table's calls: when they can be made, and by whom.
    """

    def declare(handler: Handler) -> Handler:
        handler.__dict__["rpc"] = method, states, seated
        return handler

    return declare


@functools.cache
def declared_in(*namespaces: object) -> dict[str, Declaration]:
    """The calls of some modules or classes, by name. An overriding method takes over its call."""
    declared = {}
    for namespace in namespaces:
        for owner in reversed(getattr(namespace, "__mro__", [namespace])):
            for name, member in vars(owner).items():
                if inspect.isfunction(member) and hasattr(member, "rpc"):
                    method, *conditions = member.rpc
                    signature = Signature.of(member, skip=2)
                    declared[method] = Declaration(getattr(namespace, name), signature, *conditions)
    return declared


def find(declared: Mapping[str, Declaration], method: str) -> Declaration:
    if method not in declared:
        raise Fault.of("unknown_method")
    return declared[method]
