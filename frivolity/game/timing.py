"""What a ruleset may ask of the table's clocks, and tell them."""

from frivolity.game.game import Game, context_of
from frivolity.protocol.values import Value


def terms_of(game: Game) -> dict[str, Value]:
    """The table's terms, as `frivolity.get_terms` gave them when the game began."""
    return dict(context_of(game).terms)


def end_turn(game: Game) -> None:
    """This move ends its seat's turn, even if the next turn is that seat's too."""
    context_of(game).ends_turn = True


def continue_turn(game: Game) -> None:
    """This move does not end its seat's turn, even if another seat must answer it first."""
    context_of(game).ends_turn = False
