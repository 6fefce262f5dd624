import re
from collections.abc import Iterable

from frivolity.games.openspiel.gin_rummy.bot import Melder
from frivolity.games.openspiel.gin_rummy.melds import best_melds
from frivolity.games.openspiel.hands import CardTableGame, place
from frivolity.games.openspiel.plain import cards
from frivolity.protocol.values import Value


class GinRummy(cards.GinRummy, CardTableGame):
    card_pattern = "(?P<rank>[2-9TJQKA])(?P<suit>[cdhs])"
    bots = (Melder,)

    def picked_up(self, number: int) -> Iterable[tuple[int, str]]:
        """A knock that follows a discard, when the stock has run out, takes that card too."""
        step = self.steps[number]
        is_late_knock = step.text == "Knock" and self.steps[number - 1].player == 1 - step.player
        if step.text != "Draw upcard" and not is_late_knock:
            return super().picked_up(number)
        earlier = (self.cards_of(self.steps[each]) for each in reversed(range(number)))
        return [(step.player, next(filter(None, earlier))[0])]

    def open_players(self) -> Iterable[int]:
        knockers = [step.player for step in self.steps if step.text == "Knock"]
        return super().open_players() or knockers

    def arrange(self, hand: Iterable[str]) -> list[str]:
        """Melds first."""
        held = frozenset(hand)
        melded = [card for meld in best_melds(held)[1] for card in meld]
        return melded + sorted(held.difference(melded), key=place)

    def show(self, viewer: str | None) -> dict[str, Value]:
        shown = super().show(viewer)
        return shown | {"deadwood": best_melds(frozenset(shown["hand"]))[0]} if viewer else shown

    def show_table(self) -> dict[str, Value]:
        def read(name: str) -> str:
            return str(re.findall(rf"{name}: (\w+)", self.position.observations[0])[0])

        moves = self.moves_made()
        knock = next((n for n, step in enumerate(moves) if step.text == "Knock"), len(moves))
        laid = [step for step in moves[knock + 2 :] if self.cards_of(step)]
        passes = sum(step.text == "Pass" for step in moves[knock:])
        upcard = self.name_move(0, 0, read("Upcard"))
        return {
            "phase": read("Phase"),
            "limit": int(read("Knock card")),
            "stock": int(read("Stock size")),
            "upcard": "" if upcard == "XX" else upcard,
            "knocker": "".join(self.players[step.player] for step in moves[knock : knock + 1]),
            "has_laid_off": passes > 1 or not all(self.hands),
            "laid": [[self.players[step.player], self.cards_of(step)] for step in laid],
        }
