"""Choosing a target, and who should give way when the choosers disagree.

The rules let anyone hold out for ever. What a ballot expects of a seat binds nobody: it tells
players that the game is waiting for them, and brings bots to an agreement.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Ballot:
    voters: list[str]
    audience: list[str] | None
    """The seats that see the selections. `None` is everyone at the table."""
    selections: dict[str, str] = field(default_factory=dict)
    proposals: list[str] = field(default_factory=list)
    """The targets that someone has selected at present, in the order that they were put forward."""

    def select(self, seat: str, target: str) -> None:
        """An empty target withdraws the seat's selection. Repeating one proposes it anew."""
        if self.selections.pop(seat, None) == target:
            self.proposals.remove(target)
        if target:
            self.selections[seat] = target
            if target not in self.proposals:
                self.proposals.append(target)
        self.proposals = [each for each in self.proposals if each in self.selections.values()]

    def decision(self) -> str | None:
        raise NotImplementedError

    def expected(self, seat: str, allowed: Sequence[str]) -> Sequence[str]:
        """The targets, among those allowed to it, by which this seat would help to decide."""
        raise NotImplementedError


class Vote(Ballot):
    """Decided by more than half of the voters."""

    def decision(self) -> str | None:
        votes = Counter(self.selections.values())
        return next((each for each in votes if 2 * votes[each] > len(self.voters)), None)

    def expected(self, seat: str, allowed: Sequence[str]) -> Sequence[str]:
        """Once all have voted, join the strongest other camp unless your own is stronger.

        Each such step raises the sum of the squares of the camps' sizes, so it cannot go in
        circles. It cannot stop short of a majority either, even if one voter never gives way.
        """
        if seat not in self.selections:
            return allowed
        if len(self.selections) < len(self.voters):
            return []
        votes, mine = Counter(self.selections.values()), self.selections[seat]
        most = max(votes[each] for each in allowed)
        return [each for each in allowed if each != mine and votes[each] == most]


class Agreement(Ballot):
    """Decided by all of the voters, of whom there may be just one."""

    def decision(self) -> str | None:
        unanimous = len(self.selections) == len(self.voters) and len(self.proposals) == 1
        return self.proposals[0] if unanimous else None

    def expected(self, seat: str, allowed: Sequence[str]) -> Sequence[str]:
        """Join the newest proposal, so that bots follow a person rather than outnumber them."""
        if not self.proposals:
            return allowed
        newest = self.proposals[-1]
        return [] if self.selections.get(seat) == newest else [newest]
