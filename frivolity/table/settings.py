"""What the operator decides for all tables, and what the players decide for theirs."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Literal

from frivolity.protocol.values import Value
from frivolity.table.containment import Guard
from frivolity.table.terms import Terms

Reaction = Literal["throw", "suspend", "bot"]


def is_language(code: str) -> bool:
    return len(code) == 2 and code.isascii() and code.isalpha()


@dataclass(frozen=True)
class Policy:
    parlor: str = ""
    visible: bool = True
    language: str = "en"
    timeout: int = 180
    timeout_reaction: Reaction = "suspend"
    max_timeout: int = 86400
    cleanup_timeout: float = 90
    suspended_timeout: float = 604800
    new_table_timeout: float = 43200
    terms: Terms = field(default_factory=Terms)
    bots_per_table: int = 30
    invitations_per_table: int = 100
    guard: Guard = nullcontext
    is_guest: Callable[[str], bool] = lambda account: False
    """Whether a bare JID is a guest's, who can play no rated game."""
    is_own_factory: Callable[[str], bool] = lambda account: False
    """Whether a bare JID is that of a factory that the parlor recommends."""


@dataclass(slots=True)
class Settings:
    language: str = Policy.language
    show_table: bool = True
    record_games: bool = True
    timeout: int = Policy.timeout
    timeout_reaction: Reaction = Policy.timeout_reaction
    kill_game: bool = False

    def announced(self) -> dict[str, Value]:
        """Each under the name of the call that announces it, in a burst's order."""
        return {
            "language": self.language,
            "show_table": self.show_table,
            "record_games": self.record_games,
            "timeout": self.timeout,
            "timeout_reaction": self.timeout_reaction,
            "kill_game": self.kill_game,
        }
