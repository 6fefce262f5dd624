"""How a ruleset declares its options and the calls that it takes."""

from collections.abc import Callable, Sequence
from typing import Generic, Self, TypeVar, cast, overload

from frivolity.game.game import Game

T = TypeVar("T", bool, int, str)
Handler = TypeVar("Handler", bound=Callable[..., object])

KIND = "call_kind"


def move(method: Handler) -> Handler:
    """`def mark(self, seat: str, cell: int)` answers `game.mark(int)` from a seated player."""
    setattr(method, KIND, "move")
    return method


def query(method: Handler) -> Handler:
    """Like a move, but it changes nothing, and observers (as seat `None`) may make it too.

    The calls that it returns go to the caller's seat, or to the observer.
    """
    setattr(method, KIND, "query")
    return method


def setting(method: Handler) -> Handler:
    """A configuration call that assigns to options, where an option's own call will not do."""
    setattr(method, KIND, "setting")
    return method


class Option(Generic[T]):
    """A rule that the players choose before a game, and the game reads as an attribute.

    Players set it with `game.KEY(value)`. If the game has a `@setting` of that name, or `set_by`
    names another with its leading arguments, that method takes the call instead.
    """

    def __init__(
        self,
        default: T,
        label: str,
        *,
        choices: Sequence[T] | None = None,
        key: str = "",
        set_by: Sequence[str] = (),
    ) -> None:
        self.default: T = default
        self.label = label
        self.choices: Sequence[T] | None = choices
        self.key = key
        self.set_by = tuple(set_by)

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = self.key or name.removesuffix("_")
        self.set_by = self.set_by or (self.key,)

    @overload
    def __get__(self, game: None, owner: type) -> Self: ...
    @overload
    def __get__(self, game: Game, owner: type) -> T: ...
    def __get__(self, game: Game | None, owner: type) -> T | Self:
        return self if game is None else cast(T, game.options[self.key])

    def __set__(self, game: Game, value: T) -> None:
        game.options[self.key] = value

    def allows(self, value: object) -> bool:
        return type(value) is type(self.default) and (self.choices is None or value in self.choices)
