"""Tools for a game's author. The names here are public; the modules are not."""

from frivolity.kit.practice import PracticePlayer, PracticeTable

__all__ = ["PracticePlayer", "PracticeTable"]
