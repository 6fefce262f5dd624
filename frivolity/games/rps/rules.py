from typing import Literal

from frivolity.game import Call, Game, Move, Option, move
from frivolity.games.rps.bots import Paper, Random, Rock, Scissors

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class RockPaperScissors(Game):
    """Both players choose a hand in secret, then show it."""

    name = "Rock Paper Scissors"
    uri = "http://volity.org/games/rps"
    version = "1.5"
    seats = ("white", "black")
    bots = (Random, Rock, Paper, Scissors)

    no_ties = Option(True, "Replay ties")
    best_of = Option(1, "Best of", choices=range(1, 2**31, 2))

    def announce(self, key: str, by: str) -> Call:
        return Call(key, by, int(self.options[key]))

    def start(self) -> None:
        self.hands: dict[str, str] = {}
        self.points = dict.fromkeys(self.seats, 0)
        self.rounds_left = self.best_of

    @move
    def choose_hand(self, seat: str, hand: Literal["rock", "paper", "scissors"]) -> None:
        self.hands[seat] = hand
        if len(self.hands) == 2:
            self.reveal()

    def reveal(self) -> None:
        hands, self.hands = self.hands, {}
        for seat in self.seats:
            self.tell("player_chose_hand", seat, hands[seat])
        winners = [seat for seat in self.seats if BEATS[hands[seat]] in hands.values()]
        if not winners and self.no_ties:
            return
        for seat in winners or self.seats:
            self.points[seat] += 1
        self.rounds_left -= 1

        behind, ahead = sorted(self.seats, key=self.points.__getitem__)
        if self.points[ahead] - self.points[behind] > self.rounds_left:
            self.finish(ahead, behind)
        elif not self.rounds_left:
            self.finish(self.seats)

    def legal_moves(self, seat: str) -> list[Move]:
        return [Move("choose_hand", hand, optional=seat in self.hands) for hand in BEATS]
