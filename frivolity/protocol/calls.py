"""Declaring a call. Services, tables and browser sockets all do it this way."""

import functools
import inspect
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import TypeVar

from frivolity.protocol.errors import Fault
from frivolity.protocol.signature import Signature
from frivolity.protocol.states import ALWAYS, State
from frivolity.protocol.values import Value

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
