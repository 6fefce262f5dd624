"""What the games that are drawn on a card table share: cards' names, hands and tricks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from frivolity.game import cards
from frivolity.games.openspiel.adapter import Step
from frivolity.games.openspiel.messages import CHANCE
from frivolity.games.openspiel.secrets import SecretGame
from frivolity.protocol.values import Value

ACE_LOW = ("A", *cards.RANKS[:-1])
SUIT_LETTERS = str.maketrans("♣♦♥♠", "CDHS")

Play = tuple[str, str]
"""A seat and its card."""


class CardTableGame(SecretGame):
    """A move that takes cards is named by them, as `5S 10H`."""

    card_pattern: ClassVar[str] = "(?P<suit>[CDHS♣♦♥♠])(?P<rank>10|[2-9TJQKA])"
    """How OpenSpiel writes a card."""

    # What a game's own class may change.

    def show_table(self) -> dict[str, Value]:
        """The view's keys that are the same for everyone."""
        return {}

    def open_players(self) -> Iterable[int]:
        """Those whose hands everyone sees."""
        return range(len(self.players)) if self.position.returns else ()

    def arrange(self, hand: Iterable[str]) -> list[str]:
        return cards.in_order(hand)

    def picked_up(self, number: int) -> Iterable[tuple[int, str]]:
        """Each card that joins a hand by that step, after its player."""
        step = self.steps[number]
        if step.player != CHANCE or not step.audience:
            return ()
        return [(step.audience[0], card) for card in self.cards_of(step)]

    # What it may use.

    def cards_of(self, step: Step) -> Sequence[str]:
        if step.player == CHANCE:
            return _cards_in(self.card_pattern, step.text)
        return [word for word in step.text.split() if word in cards.DECK]

    def moves_made(self) -> list[Step]:
        return [step for step in self.steps if step.player != CHANCE]

    def face_up(self) -> list[str]:
        """The cards that were turned up or played in the open, in order."""
        return [card for step in self.steps_seen_by(None) for card in self.cards_of(step)]

    def show_tricks(
        self, plays: Sequence[Play], size: int, trumps: str, powers: Mapping[str, str]
    ) -> dict[str, Value]:
        """`powers` has the cards that count as other cards."""
        whole = len(plays) - len(plays) % size
        tricks = [plays[start : start + size] for start in range(0, whole, size)]
        takers = [cards.taker({s: powers.get(c, c) for s, c in each}, trumps) for each in tricks]
        shown = {"trick": plays[whole:], "won": {seat: takers.count(seat) for seat in self.players}}
        last = {"last_trick": {"plays": tricks[-1], "winner": takers[-1]}} if tricks else {}
        return {**shown, **last}

    # The game.

    def reset(self) -> None:
        super().reset()
        self.hands: list[list[str]] = [[] for _ in self.players]

    def advance(self, actions: Sequence[int]) -> None:
        super().advance(actions)
        if (step := self.steps[-1]).player != CHANCE:
            gone = self.cards_of(step)
            self.hands = [[card for card in hand if card not in gone] for hand in self.hands]
        for player, card in self.picked_up(len(self.steps) - 1):
            self.hands[player].append(card)

    def name_move(self, player: int, action: int, text: str) -> str:
        name = super().name_move(player, action, text)
        return " ".join(_cards_in(self.card_pattern, name)) or name

    def may_know(self, seat: str) -> Value:
        return [super().may_know(seat), self._open_hands()]

    def show(self, viewer: str | None) -> dict[str, Value]:
        hands = self.hands
        counts = dict(zip(self.players, map(len, hands), strict=True))
        own = {"hand": self.arrange(hands[self.players.index(viewer)])} if viewer else {}
        return {"counts": counts, "open": self._open_hands(), **own, **self.show_table()}

    def _open_hands(self) -> dict[str, list[str]]:
        return {self.players[each]: self.arrange(self.hands[each]) for each in self.open_players()}


def place(card: str) -> tuple[int, str]:
    """Its rank, from 0 for an ace, and its suit."""
    return ACE_LOW.index(card[:-1]), card[-1]


@lru_cache(maxsize=4096)
def _cards_in(pattern: str, text: str) -> tuple[str, ...]:
    return tuple(
        each["rank"].replace("T", "10") + each["suit"].translate(SUIT_LETTERS).upper()
        for each in re.finditer(pattern, text)
    )
