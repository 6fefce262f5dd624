from frivolity.games.hearts.rules import Hearts

__all__ = ["Hearts"]
