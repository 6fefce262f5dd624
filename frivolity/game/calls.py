"""What a game says to its players, and what they say to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from frivolity.protocol.values import Value

KIND = "call_kind"
"""The attribute in which a decorator says what a method is."""


@dataclass(init=False, slots=True)
class Call:
    """`Call("mark", "x", 4)` reaches players as `game.mark("x", 4)`."""

    name: str
    args: tuple[Value, ...]

    def __init__(self, name: str, *args: Value) -> None:
        self.name = name
        self.args = args

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.args))})"


@dataclass(init=False, repr=False, slots=True)
class Move(Call):
    """A call that a seat may make.

    An `optional` move is allowed, but the game is not waiting for it: resigning, or changing a
    choice already made. It does not make it that seat's turn, and the random bot leaves it alone.
    An `example` stands for all the moves of its name, whose arguments are too many to list.
    """

    optional: bool = field(compare=False)
    example: bool = field(compare=False)

    def __init__(
        self, name: str, *args: Value, optional: bool = False, example: bool = False
    ) -> None:
        Call.__init__(self, name, *args)
        self.optional = optional
        self.example = example


def moves_in(listing: Mapping[str, Value]) -> list[Move]:
    """The moves in a reply to `frivolity.get_moves`."""
    return [
        Move(*move, optional=kind == "optional", example=move[0] in listing.get("examples", ()))
        for kind in ("expected", "optional")
        for move in listing[kind]
    ]
