from frivolity.games.backgammon.rules import Backgammon

__all__ = ["Backgammon"]
