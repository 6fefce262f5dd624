"""An auction that is played out at random ends at the seventh level, so the bots bid by points."""

from collections.abc import Sequence

from frivolity.game import Move, cards
from frivolity.games.openspiel import bots

SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
OPENING, ANSWER, GAME = 12, 6, 13
"""The high-card points that it takes to open, to answer, and to raise an opening to game."""


class Bidder(bots.EngineBot):
    """It bids once: its longest suit, or an answer to its partner's."""

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if self.view["declarer"] or not moves:
            return super().choose(moves)
        offered = {move.args[0]: move for move in moves}
        return next(offered[call] for call in [*self._wishes(), "Pass"] if call in offered)

    def _wishes(self) -> list[str]:
        hand, calls = self.view["hand"], self.view["calls"]
        points = sum(max(cards.rank(card) - 8, 0) for card in hand)
        lengths = {sign: len(cards.of_suit(suit, hand)) for suit, sign in SIGNS.items()}
        own, partners = ([it for it in calls[-n::-4] if it[0].isdigit()] for n in (4, 2))
        if own or points < (ANSWER if partners else OPENING):
            return []
        if not partners:
            longest = max(reversed(lengths), key=lengths.__getitem__)
            return [f"{level}{longest}" for level in (1, 2)]
        strain = partners[0][1:]
        has_fit = lengths.get(strain, 0) >= 3
        if points >= GAME:
            return [f"4{strain}" if has_fit and strain in "♥♠" else "3NT"]
        return [f"2{strain}" if has_fit else "1NT"]


class Easy(Bidder, bots.Easy):
    pass


class Medium(Bidder, bots.Medium):
    pass


class Hard(Bidder, bots.Hard):
    pass
