from frivolity.games.werewolf.rules import Werewolf

__all__ = ["Werewolf"]
