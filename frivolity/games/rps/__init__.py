from frivolity.games.rps.rules import RockPaperScissors

__all__ = ["RockPaperScissors"]
