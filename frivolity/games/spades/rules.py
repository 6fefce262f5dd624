from typing import Any

from frivolity.game import (
    BadValue,
    Game,
    Move,
    Option,
    RandomBot,
    Refusal,
    Token,
    by_score,
    cards,
    end_turn,
    hook,
    move,
    to_the_left,
)
from frivolity.games.spades.bots import Planner, Steady
from frivolity.games.spades.deal import PARTNERS, SEATS, TRICKS, Deal

FLOOR = -200
DEALS_SHOWN = 8


class Spades(Game):
    """With your partner, bid how many tricks you will take, and take them. Spades are trumps."""

    name = "Spades"
    uri = "urn:frivolity:games:spades"
    website = "https://en.wikipedia.org/wiki/Spades_(card_game)"
    game_kind = "cards"
    usual_minutes = 35
    seats = SEATS
    partner_seats = PARTNERS
    bots = (Planner, Steady, RandomBot)
    sentences = {
        "bidding_is_over": "The bidding is over.",
        "bid_too_high": "With your partner's bid, you can bid at most {0}.",
        "must_bid": "Make your bid first.",
        "unowned_card": "You do not hold that card.",
        "follow_suit": "You must follow suit with {0}.",
        "spades_not_broken": "You cannot lead a spade until one has been played.",
        "C": "clubs",
        "D": "diamonds",
        "S": "spades",
        "H": "hearts",
    }

    target = Option(500, "Points to win", choices=range(50, 1001, 50))

    def start(self) -> None:
        self.totals = [0, 0]
        self.bags = [0, 0]
        self.deals = 0
        self.recent_deals: list[dict[str, Any]] = []
        self.last_trick: dict[str, Any] = {}
        self.winners: list[str] = []
        self.dealer = self.random.choice(SEATS)
        self.begin_deal()

    def begin_deal(self) -> None:
        self.deals += 1
        self.dealer = to_the_left(SEATS, self.dealer)
        self.deal = Deal(cards.deal(self.random, SEATS, TRICKS), to_the_left(SEATS, self.dealer))

    @move
    def bid(self, seat: str, tricks: int) -> None:
        if not 0 <= tricks <= TRICKS:
            raise BadValue("a bid is from 0, for nil, to 13")
        if not self.deal.is_bidding:
            raise Refusal("bidding_is_over")
        if tricks > self.deal.highest_bid():
            raise Refusal("bid_too_high", self.deal.highest_bid())
        self.deal.bid(tricks)

    @move
    def play_card(self, seat: str, card: str) -> None:
        deal = self.deal
        if deal.is_bidding:
            raise Refusal("must_bid")
        if card not in deal.hands[seat]:
            raise Refusal("unowned_card")
        if card not in deal.playable():
            if lead := next(iter(deal.trick.values()), None):
                raise Refusal("follow_suit", Token(f"game.{cards.suit(lead)}"))
            raise Refusal("spades_not_broken")
        end_turn(self)
        deal.play(card)
        if not deal.trick:
            plays = list(deal.taken[-1].items())
            self.last_trick = {"deal": self.deals, "plays": plays, "winner": deal.turn}
        if deal.is_over:
            self.score_deal()

    def score_deal(self) -> None:
        scores = [self.deal.score(*each) for each in zip(PARTNERS, self.bags, strict=True)]
        self.totals = [had + new["points"] for had, new in zip(self.totals, scores, strict=True)]
        self.bags = [score["bags"] for score in scores]
        scored = {"deal": self.deals, "sides": scores}
        self.recent_deals = [*self.recent_deals, scored][-DEALS_SHOWN:]
        behind, ahead = sorted(self.totals)
        if behind == ahead or (behind > FLOOR and ahead < self.target):
            self.begin_deal()
            return
        totals = {seat: self.totals[place % 2] for place, seat in enumerate(SEATS)}
        self.winners, losers = by_score(totals)
        self.finish(self.winners, losers, teams=True, scores=totals)

    def legal_moves(self, seat: str) -> list[Move]:
        if self.deal.is_bidding:
            return [Move("bid", tricks) for tricks in range(self.deal.highest_bid() + 1)]
        return [Move("play_card", card) for card in self.deal.playable()]

    @hook
    def waiting_for(self) -> str:
        return self.deal.turn

    @hook
    def view(self, viewer: str | None) -> dict[str, Any]:
        deal = self.deal
        view = {
            "deal": self.deals,
            "dealer": self.dealer,
            "turn": "" if self.winners else deal.turn,
            "bids": deal.bids,
            "won": deal.won,
            "trick": list(deal.trick.items()),
            "taken": [list(trick.items()) for trick in deal.taken],
            "spades_broken": deal.is_broken,
            "totals": self.totals,
            "bags": self.bags,
            "recent_deals": self.recent_deals,
            "winners": self.winners,
        }
        if self.last_trick:
            view["last_trick"] = self.last_trick
        return view | {"hand": deal.hands[viewer]} if viewer else view

    @hook
    def hidden_from(self, viewer: str | None) -> list[tuple[str, ...]]:
        return [("deal", "hands", seat) for seat in SEATS if seat != viewer]
