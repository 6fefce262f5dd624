from frivolity.games.liarsdice.rules import LiarsDice

__all__ = ["LiarsDice"]
