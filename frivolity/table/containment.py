"""The boundary around a ruleset's code."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeVar

from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import sendable

T = TypeVar("T")
Guard = Callable[[], AbstractContextManager[object]]
"""Makes the context in which a ruleset runs. The host's interrupts one that runs too long."""


class RulesetError(Exception):
    """A bug in a ruleset, which is this exception's cause."""


def contained(guard: Guard, action: Callable[[], T], *, may_refuse: bool = False) -> T:
    """Run a ruleset's code. What comes out is its result, its refusal, or a `RulesetError`."""
    try:
        with guard():
            try:
                return action()
            except (Refusal, Fault) as error:
                if not may_refuse:
                    raise
                sendable(error.args if isinstance(error, Refusal) else [error.code, error.text])
                refusal = error
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise RulesetError(type(error).__name__) from error
    raise refusal
