"""What a ruleset may ask of the table's clocks, and tell them."""

from typing import Literal

from frivolity.game.declarations import Option
from frivolity.game.game import Game, context_of
from frivolity.protocol.values import Value

CLOCKS: dict[str, Value] = {"frivolity.clocks": True}
"""In a call or a view, the table replaces this with each seat's seconds on its clock."""


class ClockOption(Option[int]):
    """An option by which players set the table's clock. It is 0, and so off, by default."""

    def __init__(
        self, label: str, *, sets: Literal["bank", "increment"], most: int, unit: int = 1
    ) -> None:
        super().__init__(0, label, choices=range(most + 1), clock=True)
        self.sets = sets
        self.unit = unit


def terms_of(game: Game) -> dict[str, Value]:
    """The table's terms, as `frivolity.get_terms` gave them when the game began."""
    return dict(context_of(game).terms)


def end_turn(game: Game) -> None:
    """This move ends its seat's turn, even if the next turn is that seat's too."""
    context_of(game).ends_turn = True


def continue_turn(game: Game) -> None:
    """This move does not end its seat's turn, even if another seat must answer it first."""
    context_of(game).ends_turn = False
