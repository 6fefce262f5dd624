from frivolity.games.fourinarow.rules import FourInARow

__all__ = ["FourInARow"]
