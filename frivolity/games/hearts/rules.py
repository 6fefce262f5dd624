import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from frivolity.game import (
    Call,
    Game,
    Move,
    NotYourTurn,
    Option,
    Refusal,
    by_score,
    cards,
    end_turn,
    hook,
    move,
    query,
    setting,
    to_the_left,
)
from frivolity.games.hearts import penalties
from frivolity.games.hearts.bots import Crafty, Ducker, Sitter, Slick

VARIANTS = ("standard", "omnibus")
PASSES = {"left": 1, "right": 3, "across": 2, "hold": 0}
"""The directions, in the order of the deals, and how many places to the left each one is."""
DEALS_SHOWN = 8


class Hearts(Game):
    """Play tricks, but take no hearts and dodge the queen of spades; the lowest score wins."""

    name = "Hearts"
    uri = "http://games.staticcling.org:8088/hearts"
    game_kind = "cards"
    usual_minutes = 30
    seats = penalties.SEATS
    bots = (Crafty, Ducker, Slick, Sitter)
    sentences = {
        "invalid_configuration": "{1} is not a possible value for {0}.",
        "not_passing": "You have no cards to pass now.",
        "wrong_pass_count": "Pass exactly {0} cards.",
        "unowned_card": "You do not hold {0}.",
        "no_play_during_passing": "Wait until everyone has passed.",
        "follow_suit": "You must follow suit with {0}.",
        "no_points_first_trick": "Hearts and the queen of spades cannot go on the first trick.",
        "no_lead_hearts": "You cannot lead a heart until one has been played.",
        "C": "clubs",
        "D": "diamonds",
        "S": "spades",
        "H": "hearts",
    }

    # Before the game.

    end_score = Option(
        100, "Play until someone scores", choices=range(1, 2**31), key="game_end_score"
    )
    scoring = Option(
        "standard",
        "Scoring (in omnibus, the jack of diamonds takes off 10)",
        choices=VARIANTS,
        key="variant",
    )

    @setting
    def game_end_score(self, score: int | str) -> None:
        """The original client sends the number as a string."""
        if not (re.fullmatch("[0-9]{1,10}", str(score)) and Hearts.end_score.allows(int(score))):
            raise Refusal("invalid_configuration", "game_end_score", score)
        self.end_score = int(score)

    @setting
    def variant(self, name: str) -> None:
        if name not in VARIANTS:
            raise Refusal("invalid_configuration", "variant", name)
        self.scoring = name

    def announce(self, key: str, by: str) -> Call:
        return Call(key, self.options[key])

    def describe_setup(self) -> list[Call]:
        return [Call("supported_variants", VARIANTS)]

    # Dealing and passing.

    def start(self) -> None:
        self.totals = dict.fromkeys(self.seats, 0)
        self.deals = 0
        self.recent_deals: list[dict[str, Any]] = []
        self.last_trick: dict[str, Any] = {}
        self.winners: list[str] = []
        self.tell_scores()
        self.deal()

    def deal(self) -> None:
        self.hands = cards.deal(self.random, self.seats, penalties.HAND_SIZE)
        self.taken: dict[str, list[str]] = {seat: [] for seat in self.seats}
        self.trick: dict[str, str] = {}
        self.hearts_broken = False
        self.turn = ""

        self.direction = list(PASSES)[self.deals % len(PASSES)]
        self.deals += 1
        self.pass_count = 3 if PASSES[self.direction] else 0
        self.yet_to_pass = list(self.seats) if self.pass_count else []
        self.incoming: dict[str, list[str]] = {}

        for seat in self.seats:
            self.tell("receive_hand", self.hands[seat], to=seat)
        self.tell("must_pass", self.direction, self.pass_count)
        if not self.yet_to_pass:
            self.lead_two_of_clubs()

    @move(out_of_turn=True)
    def pass_cards(self, seat: str, passed: list[str]) -> None:
        if seat not in self.yet_to_pass:
            raise Refusal("not_passing")
        if len(passed) != self.pass_count:
            raise Refusal("wrong_pass_count", self.pass_count)
        kept = list(self.hands[seat])
        for card in passed:
            if card not in kept:
                raise Refusal("unowned_card", card)
            kept.remove(card)

        end_turn(self)
        self.hands[seat] = kept
        self.incoming[to_the_left(self.seats, seat, PASSES[self.direction])] = passed
        self.yet_to_pass.remove(seat)
        self.tell("pass_accepted", passed, to=seat)
        self.tell("seat_passed", seat)
        if not self.yet_to_pass:
            self.deliver_passes()
            self.lead_two_of_clubs()

    def deliver_passes(self) -> None:
        for seat in self.seats:
            self.hands[seat] = cards.in_order(self.hands[seat] + self.incoming[seat])
            self.tell("receive_pass", self.incoming[seat], to=seat)

    # Tricks.

    def lead_two_of_clubs(self) -> None:
        self.lay(next(seat for seat in self.seats if "2C" in self.hands[seat]), "2C")

    @move(out_of_turn=True)
    def play_card(self, seat: str, card: str) -> None:
        if self.yet_to_pass:
            raise Refusal("no_play_during_passing")
        if seat != self.turn:
            raise NotYourTurn
        if refusal := penalties.objection(card, self.hands[seat], self.laid, self.hearts_broken):
            raise refusal
        end_turn(self)
        self.lay(seat, card)

    @property
    def laid(self) -> list[str]:
        """The cards of this trick, lead first."""
        return list(self.trick.values())

    def lay(self, seat: str, card: str) -> None:
        self.hands[seat].remove(card)
        self.trick[seat] = card
        self.hearts_broken |= cards.suit(card) == "H"
        self.tell("seat_played_card", seat, card)
        complete = len(self.trick) == len(self.seats)
        self.turn = self.award_trick() if complete else to_the_left(self.seats, seat)
        if self.hands[self.turn]:
            self.tell("start_turn", self.turn)
        else:
            self.score_deal()

    def award_trick(self) -> str:
        winner = cards.taker(self.trick)
        self.tell("seat_won_trick", winner, self.trick)
        self.taken[winner] += self.laid
        self.last_trick = {
            "deal": self.deals,
            "plays": list(self.trick.items()),
            "winner": winner,
            "points": penalties.worth(self.laid, self.omnibus),
        }
        self.trick = {}
        return winner

    # Scoring.

    @property
    def omnibus(self) -> bool:
        return self.scoring == "omnibus"

    def score_deal(self) -> None:
        points = penalties.score(self.taken, self.omnibus)
        for seat in self.seats:
            self.totals[seat] += points[seat]
        scored = {"deal": self.deals, "points": points, "moon": penalties.moon_shooter(self.taken)}
        self.recent_deals = [*self.recent_deals, scored][-DEALS_SHOWN:]
        self.tell_scores()
        if max(self.totals.values()) < self.end_score:
            self.deal()
            return
        places = by_score(self.totals, lowest_wins=True)
        self.winners, self.turn = places[0], ""
        self.tell("winners", self.winners)
        self.finish(*places, scores=self.totals)

    def tell_scores(self) -> None:
        for seat, total in self.totals.items():
            self.tell("seat_score", seat, total)

    # What a seat may see and do.

    @hook
    def waiting_for(self) -> str | list[str]:
        return self.yet_to_pass or self.turn

    @hook
    def view(self, viewer: str | None) -> dict[str, Any]:
        view = {
            "deal": self.deals,
            "direction": self.direction,
            "pass_count": self.pass_count,
            "yet_to_pass": self.yet_to_pass,
            "turn": self.turn,
            "trick": list(self.trick.items()),
            "hearts_broken": self.hearts_broken,
            "taken": {seat: penalties.worth(won, self.omnibus) for seat, won in self.taken.items()},
            "recent_deals": self.recent_deals,
            "totals": self.totals,
            "winners": self.winners,
        }
        if self.last_trick:
            view["last_trick"] = self.last_trick
        if viewer:
            view["hand"] = self.hands[viewer]
            view["received"] = [] if self.yet_to_pass else self.incoming.get(viewer, [])
        return view

    @hook
    def hidden_from(self, viewer: str | None) -> list[tuple[str, str]]:
        others = [seat for seat in self.seats if seat != viewer]
        known = [to_the_left(self.seats, viewer, PASSES[self.direction])] if viewer else []
        if viewer and not self.yet_to_pass:
            known.append(viewer)
        passes = [("incoming", seat) for seat in self.seats if seat not in known]
        return [("hands", seat) for seat in others] + passes

    @query
    def send_hand(self, seat: str | None) -> list[Call]:
        return [Call("receive_hand", self.hands[seat])] if seat else []

    def legal_moves(self, seat: str) -> list[Move]:
        hand = self.hands[seat]
        if seat in self.yet_to_pass:
            return [Move("pass_cards", list(each)) for each in combinations(hand, self.pass_count)]
        if seat == self.turn:
            playable = penalties.playable(hand, self.laid, self.hearts_broken)
            return [Move("play_card", card) for card in playable]
        return []

    def describe(self, viewer: str | None) -> Iterator[Call]:
        if not self.suspended:
            yield from self.send_hand(viewer)
            if viewer in self.yet_to_pass:
                yield Call("must_pass", self.direction, self.pass_count)
        yield from (Call("seat_played_card", seat, card) for seat, card in self.trick.items())
        yield from (Call("seat_score", seat, total) for seat, total in self.totals.items())
        yield Call("passing_info", self.direction, self.pass_count, self.yet_to_pass)
        if not self.yet_to_pass:
            yield Call("start_turn", self.turn)
