from frivolity.games.checkers.rules import Checkers

__all__ = ["Checkers"]
