from frivolity.game.cards import DECK
from frivolity.games.openspiel.adapter import numbered
from frivolity.games.openspiel.hands import CardTableGame
from frivolity.games.openspiel.messages import CHANCE
from frivolity.games.openspiel.plain import cards
from frivolity.protocol.values import Value


class CrazyEights(cards.CrazyEights, CardTableGame):
    # A sixth player brings a second deck, and the card table knows a card by its name.
    seats, seat_counts = numbered(5), range(2, 6)

    def show_table(self) -> dict[str, Value]:
        # An eight that is turned up at the start goes back, so the stock is what was never dealt.
        dealt = sum(step.player == CHANCE and bool(step.audience) for step in self.steps)
        top = self.face_up()[-1]
        choices = (it.text for it in self.moves_made() if it.text not in ("Draw", "Pass"))
        *_, latest = top, *choices
        return {"stock": len(DECK) - dealt - 1, "top": top, "suit": latest[-1]}
