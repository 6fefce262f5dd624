from collections.abc import Sequence
from dataclasses import replace

from frivolity.game import Bot, Move, cards
from frivolity.games.spades.deal import BAG_LIMIT, BAG_PENALTY, PARTNERS, SEATS, TRICKS, Deal
from frivolity.games.spades.tactics import usual_bid, usual_card

GUESSES = 24
"""How many ways of dealing the unseen cards are played out for each choice."""


class Steady(Bot):
    """Plays by rules of thumb: makes its contract, covers a nil, and ducks bags."""

    name = "Steady"

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if not moves:
            return None
        view = self.view
        deal = Deal(
            hands={self.seat: view["hand"]},
            turn=self.seat,
            bids=view["bids"],
            won=view["won"],
            trick=dict(view["trick"]),
            taken=[dict(trick) for trick in view["taken"]],
            is_broken=view["spades_broken"],
        )
        if deal.is_bidding:
            return Move("bid", usual_bid(deal))
        return Move("play_card", self.card_to_play(deal))

    def card_to_play(self, deal: Deal) -> str:
        return usual_card(deal)


class Planner(Steady):
    """Guesses the other hands many times, and plays the card that then scores best."""

    name = "Planner"

    def card_to_play(self, deal: Deal) -> str:
        choices = sorted(deal.playable(), key=usual_card(deal).__ne__)
        worth = dict.fromkeys(choices, 0.0)
        for _ in range(GUESSES if len(choices) > 1 else 0):
            if self.is_out_of_time():
                break
            hands = self.guess_hands(deal)
            for card in choices:
                worth[card] += self.play_out(deal, hands, card)
        return max(choices, key=worth.__getitem__)

    def guess_hands(self, deal: Deal) -> dict[str, list[str]]:
        """A seat gets no suit that it has failed to follow, unless no other has room for it."""
        tricks = [trick for trick in (*deal.taken, deal.trick) if trick]
        seen = {card for trick in tricks for card in trick.values()}.union(deal.hands[self.seat])
        voids = set()
        for trick in tricks:
            led = cards.suit(next(iter(trick.values())))
            voids |= {(seat, led) for seat, card in trick.items() if cards.suit(card) != led}
        left = TRICKS - len(deal.taken)
        room = {seat: left - (seat in deal.trick) for seat in SEATS if seat != self.seat}
        unseen = [card for card in cards.DECK if card not in seen]
        self.random.shuffle(unseen)
        unseen.sort(key=lambda card: -sum((seat, cards.suit(card)) in voids for seat in room))
        hands = {seat: deal.hands.get(seat, []) for seat in SEATS}
        for card in unseen:
            places = [seat for seat, count in room.items() for _ in range(count)]
            fitting = [seat for seat in places if (seat, cards.suit(card)) not in voids]
            holder = self.random.choice(fitting or places)
            hands[holder].append(card)
            room[holder] -= 1
        return hands

    def play_out(self, deal: Deal, hands: dict[str, list[str]], card: str) -> float:
        """The lead that its side gains, if all go on by rules of thumb. Bags count in advance."""
        copies = {seat: list(hand) for seat, hand in hands.items()}
        deal = replace(
            deal, hands=copies, won=dict(deal.won), trick=dict(deal.trick), taken=list(deal.taken)
        )
        deal.play(card)
        while not deal.is_over:
            deal.play(usual_card(deal))
        lead = 0.0
        for side, bags in zip(PARTNERS, self.view["bags"], strict=True):
            score = deal.score(side, bags)
            points = score["points"] - score["bags"] * BAG_PENALTY / BAG_LIMIT
            lead += points if self.seat in side else -points
        return lead
