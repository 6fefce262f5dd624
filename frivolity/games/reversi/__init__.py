from frivolity.games.reversi.rules import Reversi

__all__ = ["Reversi"]
