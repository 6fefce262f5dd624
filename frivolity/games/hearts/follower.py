"""Keeping track of a deal from its calls alone, so that a bot can play at any Volity parlor."""

from collections.abc import Mapping, Sequence

from frivolity.game import Bot, Move, cards, to_the_left
from frivolity.games.hearts.penalties import SEATS, playable


class Follower(Bot):
    """Knows when to act and which cards are allowed. A subclass says which of them is best."""

    def cards_to_pass(self) -> list[str]:
        """The hand, starting with the card that is most worth losing."""
        raise NotImplementedError

    def card_to_play(self, allowed: list[str]) -> str:
        raise NotImplementedError

    def start(self) -> None:
        self.omnibus = False
        self.hand: list[str] = []
        self.on_must_pass("hold", 0)

    def on_variant(self, name: str) -> None:
        self.omnibus = name == "omnibus"

    def on_receive_hand(self, hand: list[str]) -> None:
        self.hand = list(hand)

    def on_must_pass(self, direction: str, count: int) -> None:
        """This marks a new deal. `receive_hand` does not, since a seat may ask for it again."""
        self.owed = count
        self.passing = count > 0
        self.my_turn = False
        self.on_table: dict[str, str] = {}
        self.seen: list[str] = []

    def on_passing_info(self, direction: str, count: int, yet_to_pass: list[str]) -> None:
        self.passing = bool(count and yet_to_pass)

    def on_pass_accepted(self, passed: list[str]) -> None:
        self.owed = 0
        self.hand = [card for card in self.hand if card not in passed]

    def on_receive_pass(self, received: list[str]) -> None:
        self.hand = cards.in_order({*self.hand, *received})

    def on_seat_played_card(self, seat: str, card: str) -> None:
        self.passing = self.my_turn = False
        self.hand = [each for each in self.hand if each != card]
        self.on_table[seat] = card
        self.seen.append(card)

    def on_seat_won_trick(self, seat: str, trick: Mapping[str, str]) -> None:
        self.on_table = {}

    def on_start_turn(self, seat: str) -> None:
        """The original referee names a stale turn in a burst sent during the passing."""
        self.my_turn = seat == self.seat and not self.passing

    @property
    def trick(self) -> list[str]:
        """Lead first, on our turn. The original referee's burst lists it in seat order."""
        others = (to_the_left(SEATS, self.seat, places) for places in (1, 2, 3))
        return [self.on_table[seat] for seat in others if seat in self.on_table]

    def choose(self, moves: Sequence[Move]) -> Move | None:
        """Listed moves have the last word, since a burst sent in a suspension shows no hand."""
        if passes := [move.args[0] for move in moves if move.name == "pass_cards"]:
            self.hand = cards.in_order({card for each in passes for card in each})
            self.owed = len(passes[0])
        if self.owed:
            move = Move("pass_cards", cards.in_order(self.cards_to_pass()[: self.owed]))
            return None if move in self.refused else move
        allowed = [move.args[0] for move in moves] or self.cards_to_try()
        return Move("play_card", self.card_to_play(allowed)) if allowed else None

    def cards_to_try(self) -> list[str]:
        """Those that seem legal; once they have all been refused, the rest of the hand."""
        if not self.my_turn:
            return []
        untried = [card for card in self.hand if Move("play_card", card) not in self.refused]
        legal = playable(self.hand, self.trick, broken=bool(cards.of_suit("H", self.seen)))
        return [card for card in untried if card in legal] or untried
