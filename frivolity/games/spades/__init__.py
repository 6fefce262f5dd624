from frivolity.games.spades.rules import Spades

__all__ = ["Spades"]
