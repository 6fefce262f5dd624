"""Reading YAML into dataclasses by their annotations, gathering every problem on the way.

It works on YAML's syntax tree, where each value is still the text that was typed and knows its
line. So `password: 012345` and `password: no` are strings, because the field is one.
"""

import dataclasses
import difflib
import math
import re
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml

from frivolity.protocol.values import is_text

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

MAX_FILE_BYTES = 1 << 20
MAX_VALUES = 200_000
"""Aliases can make a small file stand for any number of values."""
INHERITED = {"inherited": True}
"""Field metadata: unless given, the value is that of the same key one level up."""

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHAPES: dict[type[yaml.Node], str] = {
    yaml.MappingNode: "keys and values",
    yaml.SequenceNode: "a list, such as [a, b]",
    yaml.ScalarNode: "a single value",
}
_FAILED: Any = object()


class ConfigError(Exception):
    """Every problem in a file, one to a line."""


class Section:
    """A mapping in the file. Subclasses are dataclasses, whose required fields are all strings."""

    merges: typing.ClassVar[bool] = False
    """Whether the keys that an override leaves out keep their inherited values."""

    def problems(self) -> Iterator[tuple[str, str]]:
        """Keys that are each well formed but wrong together, and why."""
        return iter(())

    def fetch_secrets(self) -> Iterator[tuple[str, str]]:
        """Read those that are kept in files or variables. Yields the keys that fail, and why."""
        return iter(())


class Reader:
    def __init__(self, path: Path, secrets: bool = True) -> None:
        self.path = path
        self._secrets = secrets
        self._lines: dict[KeyPath, int] = {(): 1}
        self._problems: dict[KeyPath, list[tuple[int, str]]] = {}
        self._values_read = 0

    def read(self, kind: type[T]) -> T:
        """A value that could not be read is left at its default, or empty, and is complained of."""
        root = self._parse()
        if not isinstance(root, yaml.MappingNode):
            raise ConfigError(f"{self.path}:1: expected keys and values, such as `parlors:`")
        return typing.cast(T, self._section(kind, root, (), {}))

    def complain(self, where: KeyPath, message: str) -> None:
        """Only a key's first problem is kept, as any other would follow from it."""
        if where not in self._problems:
            line = next(
                self._lines[where[:n]]
                for n in range(len(where), -1, -1)
                if where[:n] in self._lines
            )
            self._problems[where] = [(line, message)]

    def has_complained(self, where: KeyPath) -> bool:
        """Whether the key's value is wrong, or its name seems to be misspelled."""
        return where in self._problems

    def finish(self) -> None:
        found = [
            (line, f"{self.path}:{line}: {_spell(where)}: {message}")
            for where, problems in self._problems.items()
            for line, message in problems
        ]
        if found:
            raise ConfigError("\n".join(text for _, text in sorted(found)))

    def _parse(self) -> yaml.Node | None:
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise ConfigError(f"{self.path}: the file is over {MAX_FILE_BYTES} bytes")
            return yaml.compose(data, yaml.BaseLoader)
        except OSError as error:
            raise ConfigError(f"{self.path}: {error.strerror}") from None
        except RecursionError:
            raise ConfigError(f"{self.path}: the file is nested too deeply") from None
        except yaml.reader.ReaderError as error:
            raise ConfigError(
                f"{self.path}: not UTF-8 text at byte {error.position}: {error.reason}"
            ) from None
        except yaml.MarkedYAMLError as error:
            # PyYAML quotes the source, which may be a password.
            problem = re.sub(r"(alias|anchor|handle) '.*", r"\1", error.problem or "")
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            message = f"{self.path}:{line}: not valid YAML: {problem}{_about_spaces(data)}"
            raise ConfigError(message) from None

    def _section(
        self, kind: Any, node: yaml.Node, where: KeyPath, above: Mapping[str, Any], base: Any = None
    ) -> Any:
        fields = {each.name: each for each in dataclasses.fields(kind)}
        hints = typing.get_type_hints(kind, include_extras=True)
        given = self._keys(node, where, list(fields))
        values = dict(vars(base)) if kind.merges and base else {}
        for name, field in fields.items():
            if field.metadata.get("inherited") and name in above:
                values[name] = above[name]
            if name in given:
                value = self._value(hints[name], given[name], (*where, name), values)
                if value is not _FAILED:
                    values[name] = value
            if name not in values and field.default is field.default_factory:
                self.complain((*where, name), "this key is required")
                values[name] = ""
        section = kind(**values)
        unfetched = list(section.fetch_secrets()) if self._secrets else []
        for name, message in (*unfetched, *section.problems()):
            self.complain((*where, *name.split(".", 1)), message)
        return section

    def _keys(
        self, node: yaml.Node, where: KeyPath, known: list[str] | None
    ) -> dict[str, yaml.Node]:
        given = {}
        meant: list[str] = []
        for key, value in node.value:
            typed = key.value if isinstance(key, yaml.ScalarNode) else "?"
            name, line = typed.strip().lower().replace("-", "_"), key.start_mark.line + 1
            if name in given:
                first = self._lines[(*where, name)]
                message = f"duplicate key; it is already on line {first}"
                self._problems.setdefault((*where, name), []).append((line, message))
                continue
            # In `{password:secret}`, the missing space makes the secret part of the key.
            name = name.partition(":")[0] + ":..." if ":" in name else name
            self._lines[(*where, name)] = line
            if known is None or name in known:
                given[name] = value
            else:
                (nearest,) = difflib.get_close_matches(name, known, 1, cutoff=0)
                self.complain((*where, name), f"unknown key; the nearest known one is `{nearest}`")
                meant += difflib.get_close_matches(name, known, 1, cutoff=0.75)
        for name in set(meant) - given.keys():
            self._problems.setdefault((*where, name), [])
        return given

    def _value(
        self, hint: Any, node: yaml.Node, where: KeyPath, siblings: Mapping[str, Any]
    ) -> Any:
        self._values_read += 1
        if self._values_read > MAX_VALUES:
            raise ConfigError(f"{self.path}: the file has more than {MAX_VALUES} values")
        try:
            hint = _alternative_for(hint, node)
            if typing.get_origin(hint) is dict:
                return self._dict(typing.get_args(hint)[1], node, where, siblings)
            if _shape(hint) is yaml.MappingNode:
                return self._section(hint, node, where, siblings, siblings.get(str(where[-1])))
            if _shape(hint) is yaml.SequenceNode:
                return self._list(typing.get_args(hint)[0], node, where, siblings)
            if node.tag.startswith("!"):
                raise ValueError("put quotes around a value that starts with `!`")
            return self._scalar(hint, node.value)
        except ValueError as error:
            self.complain(where, str(error))
            return _FAILED

    def _list(self, hint: Any, node: yaml.Node, where: KeyPath, siblings: Mapping[str, Any]) -> Any:
        values = []
        for index, item in enumerate(node.value):
            self._lines[(*where, index)] = item.start_mark.line + 1
            values.append(self._value(hint, item, (*where, index), siblings))
        return _FAILED if _FAILED in values else values

    def _dict(self, hint: Any, node: yaml.Node, where: KeyPath, siblings: Mapping[str, Any]) -> Any:
        """Its section says which keys there can be."""
        values = {
            name: self._value(hint, value, (*where, name), siblings)
            for name, value in self._keys(node, where, None).items()
        }
        return {name: value for name, value in values.items() if value is not _FAILED}

    def _scalar(self, hint: Any, text: str) -> Any:
        if typing.get_origin(hint) is Annotated:
            hint, check = typing.get_args(hint)
            return check(self._scalar(hint, text))
        if not text:
            raise ValueError("a value is missing")
        if not is_text(text):
            raise ValueError("control characters are not allowed")
        if hint is str:
            return text
        if hint is Path:
            return (self.path.parent / Path(text.strip()).expanduser()).absolute()
        return read_word(hint, text)


def read_word(hint: Any, text: str) -> Any:
    """A number, a bool or one of a `Literal`'s choices."""
    word = text.strip().lower()
    if hint is int or hint is float:
        if not re.fullmatch(r"-?[0-9]{1,15}" + (r"(\.[0-9]+)?" if hint is float else ""), word):
            raise ValueError(f"expected a {'whole ' * (hint is int)}number, not {text[:40]!r}")
        return hint(word)
    choices = _TRUTH if hint is bool else {each: each for each in typing.get_args(hint)}
    if word not in choices:
        raise ValueError(f"expected {' or '.join(choices)}, not {text[:40]!r}")
    return choices[word]


def _about_spaces(data: bytes) -> str:
    """YAML's own error for these is obscure, and may be on a later line."""
    for number, line in enumerate(data.decode(errors="replace").splitlines(), start=1):
        if re.match(r"[ -]*(\w+:)?[\t\xa0]", line):
            return f"; line {number} has a tab or a no-break space where a space is needed"
    return ""


def between(low: float, high: float = math.inf) -> Callable[[float], float]:
    def check(number: float) -> float:
        if not low <= number <= high:
            raise ValueError(
                f"must be at least {low}" if number < low else f"must be at most {high}"
            )
        return number

    return check


def _shape(hint: Any) -> type[yaml.Node]:
    if dataclasses.is_dataclass(hint) or typing.get_origin(hint) is dict:
        return yaml.MappingNode
    return yaml.SequenceNode if typing.get_origin(hint) is list else yaml.ScalarNode


def _alternative_for(hint: Any, node: yaml.Node) -> Any:
    """The type, of those that the hint allows, that is written the way this node is."""
    is_union = typing.get_origin(hint) in (types.UnionType, typing.Union)
    allowed = [
        h for h in (typing.get_args(hint) if is_union else [hint]) if h is not types.NoneType
    ]
    for each in allowed:
        if isinstance(node, _shape(each)):
            return each
    raise ValueError(f"expected {' or '.join(_SHAPES[_shape(each)] for each in allowed)}")


def _spell(where: KeyPath) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in where)
    return "".join(steps).lstrip(".").encode("unicode_escape").decode() or "(top)"
