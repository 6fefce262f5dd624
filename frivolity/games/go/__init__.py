from frivolity.games.go.rules import Go

__all__ = ["Go"]
