"""The parts of a game's state that its hook `hidden_from` names, and how to change them."""

import copy
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from frivolity.game.game import Viewer
from frivolity.table.match import Match, contained

Path = tuple[Any, ...]
"""The name of an attribute of the game, then keys, indexes or names of attributes within it."""

Stock = Mapping[tuple[str, type], Sequence[Any]]
"""Values that a secret could have, by the game's attribute that holds it and by its type."""

_COLLECTIONS = (list, set, frozenset, deque)


class HiddenState:
    """The secrets at a path are the values there. Keys, lengths and blanks are public."""

    def __init__(self, match: Match, viewer: Viewer) -> None:
        self._game = match.game
        hook = match.ruleset.hooks.get("hidden_from")
        self.paths: dict[str, Path] = {}
        """By the way that `facts_of` writes them."""
        if hook:
            contained(match.guard, lambda: self._locate(hook(self._game, viewer)))

    def covers(self, fact: str) -> bool:
        return any(fact == path or fact.startswith((f"{path}[", f"{path}.")) for path in self.paths)

    def secrets(self) -> dict[tuple[str, type], list[Any]]:
        found = defaultdict(list)
        for path in self.paths.values():
            for secret in secrets_in(_get(self._game, path)):
                found[path[0], type(secret)].append(secret)
        return found

    def change(self, stock: Stock, random: Random) -> None:
        """Draw each secret from the stock or, if that has none like it, shuffle those of a kind."""
        changed = self.secrets()
        for kind, secrets in changed.items():
            random.shuffle(secrets)
            if choices := stock.get(kind):
                secrets[:] = random.choices(choices, k=len(secrets))
        for path in self.paths.values():

            def another(secret: Any, attribute: str = path[0]) -> Any:
                return changed[attribute, type(secret)].pop()

            value = _with_secrets(_get(self._game, path), another)
            setattr(self._game, path[0], _replaced(getattr(self._game, path[0]), path[1:], value))

    def _locate(self, named: Iterable[str | Sequence[Any]]) -> None:
        for each in [named] if isinstance(named, str) else named:
            path = (each,) if isinstance(each, str) else tuple(each)
            if path[0] not in vars(self._game):
                raise AttributeError(f"hidden_from names {path[0]!r}, which the game has not set")
            value, written = getattr(self._game, path[0]), f"self.{path[0]}"
            try:
                for key in path[1:]:
                    written += f"[{key!r}]" if _is_indexed(value) else f".{key}"
                    value = _get(value, (key,))
            except LookupError:
                continue
            if not self.covers(written):
                inner = (f"{written}[", f"{written}.")
                self.paths = {k: v for k, v in self.paths.items() if not k.startswith(inner)}
                self.paths[written] = path


def secrets_in(value: Any) -> list[Any]:
    found: list[Any] = []

    def note(secret: Any) -> Any:
        found.append(secret)
        return secret

    _with_secrets(value, note)
    return found


def _with_secrets(value: Any, change: Callable[[Any], Any], is_member: bool = False) -> Any:
    """A tuple in a hand is one card, but a tuple by itself is a hand."""
    if value is None or (isinstance(value, str) and not value):
        return value
    if isinstance(value, dict):
        changed = copy.copy(value)
        changed.update((key, _with_secrets(each, change)) for key, each in value.items())
        return changed
    if type(value) in _COLLECTIONS or (type(value) is tuple and not is_member):
        members = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        return type(value)(_with_secrets(each, change, True) for each in members)
    return change(value)


def _is_indexed(value: Any) -> bool:
    return isinstance(value, Mapping | Sequence)


def _get(value: Any, path: Path) -> Any:
    for key in path:
        if isinstance(value, Mapping) and key not in value:
            raise KeyError(key)  # A defaultdict must not gain it.
        value = value[key] if _is_indexed(value) else getattr(value, key)
    return value


def _replaced(whole: Any, path: Path, part: Any) -> Any:
    if not path:
        return part
    key, part = path[0], _replaced(_get(whole, path[:1]), path[1:], part)
    if isinstance(whole, tuple):
        members = [*whole]
        members[key] = part
        return getattr(whole, "_make", tuple)(members)
    if _is_indexed(whole):
        whole[key] = part
    else:
        object.__setattr__(whole, key, part)
    return whole
