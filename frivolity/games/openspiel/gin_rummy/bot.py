"""Games that are played out at random seldom reach a knock, so a search learns nothing here."""

from collections.abc import Sequence

from frivolity.game import Bot, Move
from frivolity.games.openspiel.gin_rummy.melds import best_melds
from frivolity.games.openspiel.hands import place


class Melder(Bot):
    """It keeps its deadwood low, and knocks as soon as it can."""

    name = "Medium"

    def choose(self, moves: Sequence[Move]) -> Move | None:
        offered = {str(move.args[0]): move for move in moves}
        return offered[self._best(list(offered))] if offered else None

    def _best(self, texts: list[str]) -> str:
        hand = frozenset(self.view["hand"])
        if "Knock" in texts:
            return "Knock"
        if "Draw upcard" in texts:
            upcard = self.view["upcard"]
            is_melded = any(upcard in meld for meld in best_melds(hand | {upcard})[1])
            gains = min(best_melds(hand - {card} | {upcard})[0] for card in hand)
            if is_melded and gains < best_melds(hand)[0]:
                return "Draw upcard"
            texts.remove("Draw upcard")
        if len(texts) == 1:
            return texts[0]

        def cost(text: str) -> tuple[int, int]:
            """What is left, and then a liking for putting cards down, the highest first."""
            laid = [] if text == "Pass" else text.split()
            return best_melds(hand.difference(laid))[0], -sum(place(it)[0] + 1 for it in laid)

        return min(texts, key=cost)
