"""Telling an author which hook gave a value that cannot be sent, and where in it that is."""

import inspect
import traceback
from collections.abc import Mapping
from types import CodeType

from frivolity.protocol.values import MAX_DEPTH, Unencodable, sendable
from frivolity.table.match import Match

_HOOKS = ("view", "legal_moves", "describe")
"""`Match` checks what each gives, in a method of the same name, after the hook has returned."""


def hook_behind(error: Unencodable) -> CodeType | None:
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        match, name = frame.f_locals.get("self"), frame.f_code.co_qualname
        name = name.removeprefix("Match.").partition(".")[0]
        if isinstance(match, Match) and name in _HOOKS:
            hook = match.ruleset.hooks.get(name) or getattr(match.game, name)
            code: CodeType = inspect.unwrap(hook).__code__
            return code
    return None


def explain(error: Unencodable) -> str:
    hook, keys = hook_behind(error), "".join(f"[{key!r}]" for key in _keys_to_fault(error.within))
    if not hook:
        return f"What was sent has {error} at {keys or 'its top'}."
    where = f"{hook.co_name}(), at line {hook.co_firstlineno} of {hook.co_filename},"
    whole = "view" if hook.co_name == "view" else "args"
    return f"{where} gave what cannot be sent: {whole}{keys} is {error}."


def _keys_to_fault(value: object, depth: int = MAX_DEPTH) -> list[object]:
    if depth and isinstance(value, Mapping | list | tuple):
        for key, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            try:
                sendable(part)
            except Unencodable:
                return [key, *_keys_to_fault(part, depth - 1)]
    return []
