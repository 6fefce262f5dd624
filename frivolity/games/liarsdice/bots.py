from collections.abc import Sequence
from math import comb

from frivolity.game import Bot, Move
from frivolity.games.liarsdice.dice import FACES, matching

TRUST = 0.5
"""The chance that a bid stands for a die which its bidder holds, and is not a bluff."""
BLUFF = 0.25
"""How much a whim can add to the odds of a bid, so that bids do not give the cup away."""


class Gambler(Bot):
    """Challenges when that is likelier to be right than its safest bid, and bluffs a little."""

    name = "Gambler"

    def choose(self, moves: Sequence[Move]) -> Move | None:
        odds = [(self.odds(*move.args), move) for move in moves if move.name == "bid"]
        if bids := self.view["bids"]:
            doubt = 1 - self.odds(bids[-1]["count"], bids[-1]["face"])
            if all(chance <= doubt for chance, _ in odds):
                return Move("challenge")
        return max(odds, key=lambda each: each[0] * (1 + BLUFF * self.random.random()))[1]

    def odds(self, count: int, face: int) -> float:
        """The chance that a bid is true, going by its own cup and the others' bids."""
        cup, wild_ones = self.view["cup"], self.view["wild_ones"]
        needed = count - matching(cup, face, wild_ones)
        unseen = sum(self.view["dice_left"].values()) - len(cup)
        each = matching(FACES, face, wild_ones) / len(FACES)
        backers = sum(b["face"] == face and b["seat"] != self.seat for b in self.view["bids"])
        return sum(
            exactly(held, backers, TRUST) * at_least(needed - held, unseen - held, each)
            for held in range(backers + 1)
        )


def exactly(hits: int, tries: int, chance: float) -> float:
    return comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits)


def at_least(hits: int, tries: int, chance: float) -> float:
    return sum(exactly(each, tries, chance) for each in range(max(hits, 0), tries + 1))
