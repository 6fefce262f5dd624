from collections.abc import Iterable

from frivolity.game.cards import RANKS, in_order
from frivolity.games.openspiel.hands import CardTableGame
from frivolity.games.openspiel.plain import cards
from frivolity.protocol.values import Value

UPCARD = 21
"""The number of the step that turns it up."""
SUITS = {"Clubs": "C", "Diamonds": "D", "Hearts": "H", "Spades": "S"}
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}


class Euchre(cards.Euchre, CardTableGame):
    def picked_up(self, number: int) -> Iterable[tuple[int, str]]:
        if number <= UPCARD + 4 and self.steps[number].text in SUITS:
            return [(self.steps[0].action, self.face_up()[0])]
        return super().picked_up(number)

    def open_players(self) -> Iterable[int]:
        return ()

    def arrange(self, hand: Iterable[str]) -> list[str]:
        """The bowers go with the trumps."""
        counted = {_powers(self._trumps()).get(card, card): card for card in hand}
        return [counted[each] for each in in_order(counted)]

    def show_table(self) -> dict[str, Value]:
        moves = [(self.players[step.player], step) for step in self.moves_made()]
        seen = [(seat, step) for seat, step in moves if step.audience is None]
        plays = [(seat, step.text) for seat, step in seen if self.cards_of(step)]
        alone = [seat for seat, step in seen if step.text == "Alone"]
        trumps = self._trumps()
        answers = sum(step.text in ("Alone", "Partner") for _, step in seen)
        legal = {text for each in self.position.legal.values() for text in each.values()}
        phase = "bid" if not trumps else "alone" if "Alone" in legal else "discard"
        return {
            "phase": "play" if answers and phase == "discard" else phase,
            "dealer": self.players[self.steps[0].action],
            "upcard": self.face_up()[0],
            "passes": sum(step.text == "Pass" for _, step in seen),
            "trumps": trumps,
            "maker": next((seat for seat, step in seen if step.text in SUITS), ""),
            "alone": alone,
            **self.show_tricks(plays, 4 - len(alone), trumps, _powers(trumps)),
        }

    def _trumps(self) -> str:
        return next((SUITS[step.text] for step in self.steps if step.text in SUITS), "")


def _powers(trumps: str) -> dict[str, str]:
    """Each trump, as the card that would rank so in an ordinary suit."""
    if not trumps:
        return {}
    lowest_first = [each + trumps for each in ("9", "10", "Q", "K", "A")]
    lowest_first += ["J" + SAME_COLOUR[trumps], "J" + trumps]
    return {card: each + trumps for card, each in zip(lowest_first, RANKS, strict=False)}
