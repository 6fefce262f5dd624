"""What a `Game` class declares, read once."""

import difflib
import functools
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from frivolity.game.bot import RandomBot
from frivolity.game.declarations import HOOKS, OUT_OF_TURN, Option, Revision
from frivolity.game.errors import BadValue
from frivolity.game.game import FIRST_REVISION, GAME_KINDS, HISTORY_FORMATS, KIND, Bot, Game
from frivolity.game.search import LEVELS, NO_SECRETS
from frivolity.protocol.calls import Parameter, Signature, type_name
from frivolity.protocol.values import Value, sendable
from frivolity.protocol.versions import Version

ENTRY_POINTS = "frivolity.games"
FAMILIES = "frivolity.game_families"
"""Each is a module with `names()` and `load(name)`, whose games are called `FAMILY:NAME`."""


class UnusableGame(Exception):
    """No ruleset can be had under that name. The message says why."""


@dataclass(frozen=True)
class Handler:
    function: Callable[..., Any]
    signature: Signature


class Ruleset:
    def __init__(self, game: type[Game]) -> None:
        _check(game)
        self.game = game
        self.name = game.name
        self.uri = game.uri
        self.seats = tuple(game.seats)
        self.description = inspect.cleandoc(game.__doc__ or game.name).splitlines()[0]
        self.website = game.website or game.uri
        self.lists_moves = game.legal_moves is not Game.legal_moves
        self.describes_itself = game.describe is not Game.describe

        members = _members(game)
        self.options: dict[str, Option[Any]] = {
            each.key: each for each in members.values() if isinstance(each, Option)
        }
        self.revision = max(
            (each.latest for each in members.values() if isinstance(each, Revision)),
            default=FIRST_REVISION,
        )
        self.hooks = _hooks(game, members)
        self.knows_turns = self.lists_moves or "waiting_for" in self.hooks
        self.has_view = "view" in self.hooks
        self.sends_view = self.has_view and not self.describes_itself
        """Whether clients follow the game by `game.view` calls, rather than calls of its own."""
        self.moves = _handlers(members, "move", skip=2)
        self.turn_bound = {
            name
            for name, each in self.moves.items()
            if "waiting_for" in self.hooks and not getattr(each.function, OUT_OF_TURN)
        }
        """The moves that only a seat which the game is waiting for can make."""
        self.has_only_turn_bound_moves = 0 < len(self.turn_bound) == len(self.moves)
        self.queries = _handlers(members, "query", skip=2)
        self.settings = {
            key: _setter(option) for key, option in self.options.items() if option.set_by == (key,)
        } | _handlers(members, "setting", skip=1)

        self.has_no_secrets = NO_SECRETS in vars(game)
        levels = LEVELS if self.has_no_secrets and self.lists_moves else ()
        searchers = [bot for bot in levels if all(bot.name != own.name for own in game.bots)]
        free = (RandomBot,) if self.lists_moves and not game.bots else ()
        bots = (*game.bots, *searchers, *free)
        self.bots: dict[str, type[Bot]] = {
            bot.uri or f"{game.uri.rstrip('/')}/bots/{quote(bot.name.lower())}": bot for bot in bots
        }
        sendable(self.declaration())

    @property
    def folder(self) -> Path:
        """Of the module that defines the game."""
        return Path(inspect.getfile(self.game)).parent

    def side_of(self, seat: str) -> Sequence[str]:
        """The seat and its partners."""
        return next((side for side in self.game.partner_seats if seat in side), (seat,))

    def with_defaults(self, chosen: Mapping[str, Value]) -> dict[str, Value]:
        """A value for every option, in order, whichever version of the game chose these."""
        return {key: chosen.get(key, option.default) for key, option in self.options.items()}

    def full_uri(self, options: Mapping[str, Value]) -> str:
        query = "&".join(
            f"{key}={quote(str(int(value) if isinstance(value, bool) else value), safe='')}"
            for key, value in options.items()
        )
        return f"{self.uri}?{query}" if query else self.uri

    def declaration(self) -> dict[str, Value]:
        """Enough for a client that has never heard of the game to offer it."""
        sides = [list(side) for side in self.game.partner_seats]
        return {
            "name": self.name,
            "description": self.description,
            "uri": self.uri,
            "version": self.game.version,
            "website": self.website,
            "seats": list(self.seats),
            **({"partner_seats": sides} if sides else {}),
            "options": [_declare(option) for option in self.options.values()],
            "moves": {
                name: [each.declaration() for each in handler.signature.parameters]
                for name, handler in self.moves.items()
            },
            "kind": self.game.game_kind,
            "usual_minutes": self.game.usual_minutes,
            "lists_moves": self.lists_moves,
            "has_view": self.has_view,
            "sentences": dict(self.game.sentences),
        }


def installed_games() -> list[str]:
    return sorted(_installed().names)


def all_games() -> list[str]:
    """With those of the families."""
    families = sorted(_families().items())
    members = (f"{family}:{name}" for family, entry in families for name in entry.load().names())
    return [*installed_games(), *members]


def usual_spelling(name: str) -> str:
    """Letter case matters only in `package.module:Class`."""
    lower = name.lower()
    return lower if lower.partition(":")[0] in _families() or lower in installed_games() else name


@functools.cache
def load_ruleset(name: str) -> Ruleset:
    """The ruleset of an entry point, of a family's member, or of `package.module:Class`."""
    try:
        return Ruleset(_game_class(name))
    except UnusableGame:
        raise
    except Exception as error:
        raise UnusableGame(f"game {name!r} does not load: {error}") from error


def _game_class(name: str) -> Any:
    family, is_member, member = name.partition(":")
    if is_member and family in _families():
        return _families()[family].load().load(member.strip())
    if re.fullmatch(r"[\w.]+:[\w.]+", name):
        return metadata.EntryPoint(name, name, ENTRY_POINTS).load()
    if found := _installed().select(name=name):
        return found[name].load()
    by_last_part = {each.rpartition(":")[2]: each for each in reversed(all_games())}
    nearest = difflib.get_close_matches(name.lower(), by_last_part, 1)
    guess = f"did you mean {by_last_part[nearest[0]]}? " if nearest else ""
    raise UnusableGame(f"unknown game {name!r}; {guess}`frivolity game list` shows those installed")


@functools.cache
def _installed() -> metadata.EntryPoints:
    return metadata.entry_points(group=ENTRY_POINTS)


@functools.cache
def _families() -> dict[str, metadata.EntryPoint]:
    return {each.name: each for each in metadata.entry_points(group=FAMILIES)}


def _check(game: type[Game]) -> None:
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise TypeError("it is not a subclass of frivolity.game.Game")
    for attribute in ("name", "uri", "seats"):
        if not getattr(game, attribute, None):
            raise TypeError(f"{game.__name__} needs a class attribute `{attribute}`")
    seats = game.seats
    named = not isinstance(seats, str) and all(seat and isinstance(seat, str) for seat in seats)
    if not named or len(set(seats)) < len(seats):
        raise TypeError(f"{game.__name__}.seats must be a sequence of different, non-empty strings")
    for name in vars(Game):
        member = inspect.getattr_static(game, name)
        if isinstance(member, Option) or getattr(member, KIND, "hook") != "hook":
            raise TypeError(f"{game.__name__}.{name} hides Game.{name}: call it `{name}_`")
    if game.game_kind not in GAME_KINDS:
        raise TypeError(f"{game.__name__}.game_kind must be one of {', '.join(GAME_KINDS)}")
    if type(game.usual_minutes) is not int or game.usual_minutes < 0:
        raise TypeError(f"{game.__name__}.usual_minutes must be a whole number of minutes")
    if game.history_format not in ("", *HISTORY_FORMATS):
        raise TypeError(f"{game.__name__}.history_format must be {' or '.join(HISTORY_FORMATS)}")
    partnered = [seat for side in game.partner_seats for seat in side]
    if partnered and sorted(partnered) != sorted(seats):
        raise TypeError(f"{game.__name__}.partner_seats must have each seat on one side")
    Version.parse(game.version)
    if "?" in game.uri:
        raise TypeError(f"{game.__name__}.uri must have no query string")


def _members(owner: type) -> dict[str, Any]:
    return {name: each for base in owner.__mro__[::-1] for name, each in vars(base).items()}


def _declared(members: Mapping[str, Any], kind: str) -> dict[str, Callable[..., Any]]:
    """A trailing underscore is dropped, so that a move can be called `pass`."""
    return {
        name.removesuffix("_"): member
        for name, member in members.items()
        if getattr(member, KIND, None) == kind
    }


def _handlers(members: Mapping[str, Any], kind: str, skip: int) -> dict[str, Handler]:
    declared = _declared(members, kind)
    return {name: Handler(each, Signature.of(each, skip)) for name, each in declared.items()}


def _hooks(game: type[Game], members: Mapping[str, Any]) -> dict[str, Callable[..., Any]]:
    """A member that could be meant as a hook is one or is refused, and is never passed over."""
    marked = _declared(members, "hook")
    for name in marked:
        if name not in HOOKS and name not in vars(Game):
            raise TypeError(f"@hook is for a hook, such as {', '.join(HOOKS)}, and not for {name}")
    hooks = {}
    for name, parameters in HOOKS.items():
        member = members.get(name)
        if isinstance(member, Option) or getattr(member, KIND, "hook") != "hook":
            member = None
        if member is None and (member := marked.get(name)) is None:
            continue
        try:
            inspect.signature(member).bind(game, *parameters)
        except (TypeError, ValueError):
            method = f"{name}({', '.join(['self', *parameters])})"
            raise TypeError(
                f"{game.__name__}.{name} is a hook: make it a method {method}, or rename it"
            ) from None
        hooks[name] = member
    return hooks


def _setter(option: Option[Any]) -> Handler:
    def assign(game: Game, value: Value) -> None:
        if not option.allows(value):
            raise BadValue(f"{option.key} cannot have that value")
        game.options[option.key] = value

    return Handler(assign, Signature(Parameter(option.key, type(option.default))))


def _declare(option: Option[Any]) -> dict[str, Value]:
    declared = {
        "key": option.key,
        "label": option.label,
        "type": type_name(type(option.default)),
        "default": option.default,
        "set_by": list(option.set_by),
    }
    if option.clock:
        declared["clock"] = True
    if isinstance(choices := option.choices, range):
        declared |= {"min": choices[0], "max": choices[-1], "step": choices.step}
    elif choices is not None:
        declared["choices"] = list(choices)
    return declared
