from collections.abc import Iterator, Sequence
from typing import Any

from frivolity.game import BadValue, Game, Move, Option, RandomBot, Refusal, end_turn, hook, move
from frivolity.games.liarsdice.bots import Gambler
from frivolity.games.liarsdice.dice import FACES, matching


class LiarsDice(Game):
    """Bid on the dice under all the cups, seeing only your own, or call a bluff. For 2 to 6."""

    name = "Liar's Dice"
    uri = "urn:frivolity:games:liarsdice"
    game_kind = "dice"
    usual_minutes = 10
    website = "https://en.wikipedia.org/wiki/Liar%27s_dice"
    seats = tuple(f"seat{number}" for number in range(1, 7))
    bots = (Gambler, RandomBot)
    sentences = {
        "need_two_players": "The game needs at least two players.",
        "ones_are_wild": "Ones are wild, so nobody can bid on them.",
        "too_many": "There are only {0} dice in play.",
        "too_low": "Bid more dice, or as many of a higher face.",
        "no_bid": "There is no bid to challenge yet.",
    }

    dice_each = Option(5, "Dice for each player", choices=range(1, 6))
    wild_ones = Option(True, "Ones are wild")

    def required_seats(self) -> Sequence[str]:
        return ()

    def check_setup(self) -> None:
        if len(self.players) < 2:
            raise Refusal("need_two_players")

    def start(self) -> None:
        self.dice_left = dict.fromkeys(self.players, self.dice_each)
        self.round = 0
        self.showdown: dict[str, Any] = {}
        self.begin_round(self.random.choice(self.players))

    def begin_round(self, opener: str) -> None:
        self.round += 1
        self.cups = {
            seat: sorted(self.random.choices(FACES, k=count))
            for seat, count in self.dice_left.items()
            if count
        }
        self.bids: list[dict[str, Any]] = []
        """Each seat's latest bid of this round. The last one stands."""
        self.turn = opener if opener in self.cups else self.after(opener)

    def after(self, seat: str) -> str:
        """The next seat round the table that still has dice."""
        place = self.players.index(seat) + 1
        onwards = self.players[place:] + self.players[:place]
        return next(each for each in onwards if self.dice_left[each])

    @property
    def dice_in_play(self) -> int:
        return sum(self.dice_left.values())

    @move
    def bid(self, seat: str, count: int, face: int) -> None:
        if count < 1 or face not in FACES:
            raise BadValue("a bid is a count from 1 up, and a face from 1 to 6")
        if refusal := self.objection(count, face):
            raise refusal
        others = [each for each in self.bids if each["seat"] != seat]
        self.bids = [*others, {"seat": seat, "count": count, "face": face}]
        self.turn = self.after(seat)

    def objection(self, count: int, face: int) -> Refusal | None:
        if face == 1 and self.wild_ones:
            return Refusal("ones_are_wild")
        if count > self.dice_in_play:
            return Refusal("too_many", self.dice_in_play)
        if self.bids and (count, face) <= (self.bids[-1]["count"], self.bids[-1]["face"]):
            return Refusal("too_low")
        return None

    @move
    def challenge(self, seat: str) -> None:
        if not self.bids:
            raise Refusal("no_bid")
        end_turn(self)
        bid = self.bids[-1]
        found = sum(matching(cup, bid["face"], self.wild_ones) for cup in self.cups.values())
        loser = seat if found >= bid["count"] else bid["seat"]
        self.showdown = {
            "round": self.round,
            "cups": self.cups,
            "bid": bid,
            "challenger": seat,
            "found": found,
            "loser": loser,
        }
        self.take_dice(loser, 1)

    @hook
    def seat_forfeited(self, seat: str, reason: str) -> None:
        """The bids counted on its dice, so the round starts again."""
        self.take_dice(seat, self.dice_left[seat])

    def take_dice(self, loser: str, count: int) -> None:
        self.dice_left[loser] -= count
        if not self.dice_left[loser]:
            self.eliminate(loser)
        if len(self.eliminated) < len(self.players) - 1:
            self.begin_round(loser)
        else:
            self.cups, self.bids, self.turn = {}, [], ""
            self.finish(self.after(loser), *reversed(self.eliminated))

    def legal_moves(self, seat: str) -> Iterator[Move]:
        for count in range(1, self.dice_in_play + 1):
            yield from (Move("bid", count, f) for f in FACES if not self.objection(count, f))
        if self.bids:
            yield Move("challenge")

    @hook
    def waiting_for(self) -> str:
        return self.turn

    @hook
    def view(self, viewer: str | None) -> dict[str, Any]:
        view = {
            "round": self.round,
            "wild_ones": self.wild_ones,
            "dice_left": self.dice_left,
            "cup": self.cups.get(viewer or "", []),
            "bids": self.bids,
            "turn": self.turn,
        }
        return view | {"showdown": self.showdown} if self.showdown else view

    @hook
    def hidden_from(self, viewer: str | None) -> list[tuple[str, str]]:
        return [("cups", seat) for seat in self.cups if seat != viewer]
