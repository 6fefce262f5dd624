import re
from collections.abc import Iterable, Sequence

from frivolity.games.openspiel.adapter import Step
from frivolity.games.openspiel.hands import CardTableGame, place
from frivolity.games.openspiel.messages import CHANCE
from frivolity.games.openspiel.plain import cards
from frivolity.protocol.values import Value


class Cribbage(cards.Cribbage, CardTableGame):
    card_pattern = "(?P<rank>[2-9TJQKA])(?P<suit>[CDHS])"
    public_moves = r"\w+"

    def reset(self) -> None:
        super().reset()
        self.pegs = ((0, 0), (0, 0))
        """Each player's score before it last rose, and now."""
        self.deal = 0
        self.last_show: dict[str, Value] = {}
        """The cards that were counted at the end of the deal before."""

    def advance(self, actions: Sequence[int]) -> None:
        super().advance(actions)
        if self.position.observations:
            scores = zip(self.pegs, map(int, self._line("Scores").split()), strict=True)
            first, second = ((old[1], new) if new > old[1] else old for old, new in scores)
            self.pegs = first, second
            if (deal := int(self._line("Round"))) > self.deal:
                self.deal, self.last_show = deal, self._show_of(self.deal)

    def open_players(self) -> Iterable[int]:
        return ()

    def arrange(self, hand: Iterable[str]) -> list[str]:
        return sorted(hand, key=place)

    def may_know(self, seat: str) -> Value:
        return [super().may_know(seat), self.last_show]

    def show_table(self) -> dict[str, Value]:
        starter, played = (
            self.cards_of(Step(CHANCE, 0, self._line(name), None))
            for name in ("Starter", "Played cards")
        )
        return {
            "deal": self.deal,
            "dealer": self.players[int(self._line("Dealer"))],
            "pegs": dict(zip(self.players, self.pegs, strict=True)),
            "starter": "".join(starter),
            "played": played,
            "total": int(self._line("Running total")),
            "last_show": self.last_show,
        }

    def _line(self, name: str) -> str:
        """Of those that are the same in both players' observations."""
        found = re.search(f"^{name}:(.*)", self.position.observations[0], re.MULTILINE)
        return found[1] if found else ""

    def _show_of(self, deal: int) -> dict[str, Value]:
        """Eleven steps show a deal's cards: two for the crib, the starter, and eight plays."""
        steps = [step for step in self.steps if step.player != CHANCE or step.audience is None]
        steps = [step for step in steps if self.cards_of(step)]
        one, other, starter, *plays = steps[11 * deal : 11 * (deal + 1)]
        return {
            "starter": self.cards_of(starter)[0],
            "crib": self.arrange([*self.cards_of(one), *self.cards_of(other)]),
            "hands": {
                seat: self.arrange(step.text for step in plays if step.player == player)
                for player, seat in enumerate(self.players)
            },
        }
