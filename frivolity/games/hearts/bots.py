"""Four ways to play, each building on the one before. None of them tries to shoot the moon."""

from frivolity.game import cards
from frivolity.games.hearts.follower import Follower
from frivolity.games.hearts.penalties import HAND_SIZE, JACK, QUEEN, penalty

BOTS = "http://games.staticcling.org:8088/hearts/bot/"
HIGH_SPADES = (QUEEN, "KS", "AS")


class Sitter(Follower):
    """Sits low: plays its lowest card, and sheds its worst when it cannot follow suit."""

    name = "Sitter"
    uri = BOTS + "sitterc"

    def cards_to_pass(self) -> list[str]:
        return sorted(self.hand, key=self.burden, reverse=True)

    def card_to_play(self, allowed: list[str]) -> str:
        if not self.trick:
            return self.lead(allowed)
        if following := cards.of_suit(cards.suit(self.trick[0]), allowed):
            return self.follow(following)
        return max(allowed, key=self.burden)

    def burden(self, card: str) -> float:
        """How much it would like to be rid of a card."""
        return cards.rank(card) + penalty(card)

    def lead(self, allowed: list[str]) -> str:
        return min(allowed, key=lambda card: cards.rank(card) + penalty(card))

    def follow(self, allowed: list[str]) -> str:
        return min(allowed, key=lambda card: cards.rank(card) + penalty(card))


class Ducker(Sitter):
    """Follows with the highest card that loses the trick."""

    name = "Ducker"
    uri = BOTS + "ducker"

    def follow(self, allowed: list[str]) -> str:
        if losers := [card for card in allowed if not self.would_lead(card)]:
            return max(losers, key=self.burden)
        return super().follow(allowed)

    def would_lead(self, card: str) -> bool:
        """Whether the card beats all those played to this trick so far."""
        return cards.winning_card([*self.trick, card]) == card


class Slick(Ducker):
    """Empties its short suits, so as to discard on them, and keeps the spades below the queen."""

    name = "Slick"
    uri = BOTS + "slick"

    def burden(self, card: str) -> float:
        if card in HIGH_SPADES:
            return 20 + super().burden(card)
        if cards.suit(card) == "S":
            return cards.rank(card) - 20
        return super().burden(card) - len(cards.of_suit(cards.suit(card), self.hand))


class Crafty(Slick):
    """Counts the cards, flushes out the queen, and spends high cards on tricks that are safe."""

    name = "Crafty"
    uri = BOTS + "crafty"

    def unseen(self, wanted: str) -> list[str]:
        """The cards of a suit that the others may still hold."""
        known = self.hand + self.seen
        return [card for card in cards.of_suit(wanted, cards.DECK) if card not in known]

    def burden(self, card: str) -> float:
        if self.omnibus and card == JACK:
            return -40
        if cards.suit(card) == "S" and QUEEN in self.seen:
            return cards.rank(card) - len(cards.of_suit("S", self.hand))
        return super().burden(card)

    def lead(self, allowed: list[str]) -> str:
        return min(allowed, key=self.risk_of_leading)

    def risk_of_leading(self, card: str) -> float:
        rivals = self.unseen(cards.suit(card))
        lower = sum(cards.rank(each) < cards.rank(card) for each in rivals)
        chance_to_win = lower / len(rivals) if rivals else 1.0
        queen_is_out = QUEEN in self.unseen("S")
        if card == QUEEN or (card in HIGH_SPADES and queen_is_out):
            return 13 * chance_to_win + 0.1
        if self.omnibus and card == JACK:
            return -1 if chance_to_win == 1 else 2
        if cards.suit(card) == "S" and queen_is_out and not {*HIGH_SPADES} & {*self.hand}:
            return -0.5
        # The more of a suit the others hold, the less likely it is that one of them discards.
        held = cards.of_suit(cards.suit(card), self.hand)
        return chance_to_win / (1 + len(rivals) / 4) + 0.02 * len(held)

    def follow(self, allowed: list[str]) -> str:
        last = len(self.trick) == 3
        if self.omnibus and last and JACK in allowed and self.would_lead(JACK):
            return JACK
        points = sum(map(penalty, self.trick)) - 10 * (self.omnibus and JACK in self.trick)
        harmless = [card for card in allowed if not penalty(card)]
        if QUEEN in allowed and not self.would_lead(QUEEN):
            return QUEEN
        if harmless and points <= 0 and (last or points < 0 or len(self.hand) == HAND_SIZE):
            return max(harmless, key=self.burden)
        if last and all(map(self.would_lead, allowed)):
            return max(allowed, key=lambda card: cards.rank(card) - penalty(card))
        return super().follow(allowed)
