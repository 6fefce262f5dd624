try:
    from frivolity.games.chess.rules import Chess
except ModuleNotFoundError as error:
    raise ImportError(f"{error}: to host Chess, install the frivolity[chess] extra") from error

__all__ = ["Chess"]
