"""The table's own account of the game in progress, and the record that it ends in."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from frivolity.game.game import Result
from frivolity.protocol.values import Value
from frivolity.table.clocks import Clocks

Reason = Literal["time", "resigned", "absent"]

_DEEDS = {"time": "ran out of time", "resigned": "resigned", "absent": "stayed away too long"}


class Forfeit(NamedTuple):
    seats: list[str]
    """Those that forfeit at the same moment tie."""
    reason: Reason

    def in_words(self) -> str:
        return f"{' and '.join(self.seats)} {_DEEDS[self.reason]}."


@dataclass(slots=True)
class CurrentGame:
    id: str
    history: dict[str, list[str]]
    """For each game seat, in order, the bare JIDs that have held it."""
    epoch: float
    """The table's time minus the game's, which falls behind while play stands still."""
    paused_at: float = 0.0
    confirmed: bool = False
    reacted: bool = False
    """Whether bots have been called for everyone who is missing."""
    hidden: bool = False
    """Whether the table was private at the start. Making it so later hides no result."""
    clocks: Clocks | None = None
    yet_to_play: list[str] = field(default_factory=list)
    """The seats that have taken no part so far. While there is one, the game does not count."""
    forfeits: list[Forfeit] = field(default_factory=list)
    asking_to_suspend: list[str] = field(default_factory=list)
    suspension_agreed: bool = False
    was_held: bool = False
    """From a hold until the players have been told that it is over."""
    stopped_by_hold: bool = False
    """If so, nobody chose the suspension, and it ends by itself."""
    unattended: int = 0
    """How many steps in a row the game has taken with no person in any seat."""
    returning: dict[str, float] = field(default_factory=dict)
    """After an outage, the seats not yet heard from, and until when each is waited for."""
    returning_checked: float = 0.0
    """The time up to which the wait for them has been given back."""

    @property
    def forfeited(self) -> list[str]:
        return [seat for forfeit in self.forfeits for seat in forfeit.seats]

    def listed_forfeits(self) -> list[dict[str, str]]:
        return [{"seat": s, "reason": each.reason} for each in self.forfeits for s in each.seats]

    def is_aborted(self, result: Result | None) -> bool:
        """Whether to end now is to abort. An open game that is merely cut short is only that."""
        return bool(self.yet_to_play and (self.clocks or result or self.forfeits))

    def outcome(self, result: Result | None, ending: str) -> dict[str, Value]:
        """The members of a record that say how the game went.

        With no result it was cut short and its seats tie, but whoever has forfeited still loses.
        An aborted game is unfinished, and under terms its seats tie.
        """
        places = result.places if result else []
        unplaced = [seat for seat in self.history if not any(seat in place for place in places)]
        places = [*places, unplaced] if unplaced else places
        losers = [each.seats for each in reversed(self.forfeits)]
        aborted = self.is_aborted(result)
        finished = bool(result or losers) and not aborted
        if ending == "forfeit" and result and len(places) == 1:
            del losers[0]  # The rules have called it a draw.
        stayed = [[s for s in place if not any(s in each for each in losers)] for place in places]
        outcome = {"winners": [*filter(None, stayed), *losers], "finished": finished}
        if aborted and self.clocks:
            outcome["winners"] = [list(self.history)]
        if aborted or self.clocks:
            outcome["aborted"] = aborted
        if self.forfeits:
            outcome["notes"] = " ".join(each.in_words() for each in self.forfeits)
        return outcome | (result.extras if result else {})
