"""Tools for a game's author. The names here are public; the modules are not."""

from frivolity.game.ruleset import UnusableGame
from frivolity.kit.check.findings import CheckReport, Finding
from frivolity.kit.check.run import check_game
from frivolity.kit.practice import PracticePlayer, PracticeTable

__all__ = [
    "CheckReport",
    "Finding",
    "PracticePlayer",
    "PracticeTable",
    "UnusableGame",
    "check_game",
]
