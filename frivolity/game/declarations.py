"""How a ruleset declares its options, its hooks and the calls that it takes."""

from collections.abc import Callable, Sequence
from typing import Generic, Self, TypeVar, cast, overload

from frivolity.game.game import FIRST_REVISION, KIND, Game, context_of

T = TypeVar("T", bool, int, str)
Handler = TypeVar("Handler", bound=Callable[..., object])

OUT_OF_TURN = "call_out_of_turn"

HOOKS = {
    "view": ("viewer",),
    "waiting_for": (),
    "turn_is_secret": (),
    "seat_forfeited": ("seat", "reason"),
    "hidden_from": ("viewer",),
    "change_secrets": ("viewer", "random"),
    "search_evaluation": (),
    "search_playout": ("random",),
}
"""The hooks for which `Game` has no default, with their parameters."""


def hook(method: Handler) -> Handler:
    """A hook works by its name. With this, a game in which the name is misspelt does not load."""
    setattr(method, KIND, "hook")
    return method


@overload
def move(method: Handler) -> Handler: ...
@overload
def move(*, out_of_turn: bool) -> Callable[[Handler], Handler]: ...
def move(
    method: Handler | None = None, *, out_of_turn: bool = False
) -> Handler | Callable[[Handler], Handler]:
    """`def mark(self, seat: str, cell: int)` answers `game.mark(int)` from a seated player.

    A seat that the hook `waiting_for` does not name is refused, unless the move is `out_of_turn`.
    """

    def declare(method: Handler) -> Handler:
        setattr(method, KIND, "move")
        setattr(method, OUT_OF_TURN, out_of_turn)
        return method

    return declare(method) if method else declare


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

    A `clock` option belongs to a clock of the game's own, which must be off at its default: a table
    with terms keeps it there.
    """

    def __init__(
        self,
        default: T,
        label: str,
        *,
        choices: Sequence[T] | None = None,
        key: str = "",
        set_by: str | Sequence[str] = (),
        clock: bool = False,
    ) -> None:
        self.default: T = default
        self.label = label
        self.choices: Sequence[T] | None = choices
        self.key = key
        self.clock = clock
        self.set_by = (set_by,) if set_by and isinstance(set_by, str) else tuple(set_by)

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


class Revision:
    """`revision = Revision(2)`: new games begin with 2, and `self.revision` is this game's."""

    def __init__(self, latest: int) -> None:
        if type(latest) is not int or latest < FIRST_REVISION:
            raise TypeError(f"a revision is a whole number, from {FIRST_REVISION} up")
        self.latest = latest

    @overload
    def __get__(self, game: None, owner: type) -> Self: ...
    @overload
    def __get__(self, game: Game, owner: type) -> int: ...
    def __get__(self, game: Game | None, owner: type) -> int | Self:
        return self if game is None else context_of(game).revision
