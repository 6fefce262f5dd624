"""What the engine's process is asked, and what it answers."""

from typing import NamedTuple

CHANCE = -1
"""Stands for the player at a deal, a draw or a roll."""
UNSEEN = -1
"""Stands for an action that a player has not seen."""

STEP_SECONDS = 1.0
"""Of processor time, for one action and a look at its position. The host waits for this."""
RAISED = 3
"""The status with which the engine ends when OpenSpiel raises an error."""


class Position(NamedTuple):
    """A game after some actions. It holds every secret. Players are numbered from 0."""

    legal: dict[int, dict[int, str]]
    """For each player who is to move, OpenSpiel's text for each of their actions."""
    odds: dict[int, float]
    """If chance is to move, the probability of each outcome."""
    last: tuple[str, ...]
    """The text of each action that led here from the position before."""
    observations: tuple[str, ...] = ()
    """What each player sees. Empty while chance is to move."""
    state: str = ""
    returns: tuple[float, ...] = ()
    """Empty until the game is over."""


class Look(NamedTuple):
    """Asks for a `Position`."""

    game: str
    """With its parameters, such as `hex(board_size=9)`."""
    recalls: bool
    """Whether players see their information states, rather than their observations."""
    before: tuple[int, ...]
    latest: tuple[int, ...]
    """One action, or one for each mover in a simultaneous turn. None for the opening."""


class Effort(NamedTuple):
    playouts: int
    seconds: float
    seed: int


class Search(NamedTuple):
    """Asks for a good action, in a game whose actions are all known."""

    game: str
    actions: tuple[int, ...]
    player: int
    effort: Effort


class Guess(NamedTuple):
    """Asks the same in a game with secrets, from what one player knows."""

    game: str
    recalls: bool
    player: int
    observation: str
    steps: tuple[tuple[int, int], ...]
    """The player and action of each step that this player knows of, in order."""
    legal: tuple[int, ...]
    effort: Effort


Request = Look | Search | Guess
