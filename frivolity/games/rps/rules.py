from collections.abc import Iterator
from typing import Any, Literal

from frivolity.game import Call, Game, Log, Move, Option, hook, move
from frivolity.games.rps.bots import Paper, Random, Rock, Scissors

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
ROUNDS_SHOWN = 12


class RockPaperScissors(Game):
    """Both players choose a hand in secret, then show it."""

    name = "Rock Paper Scissors"
    uri = "http://volity.org/games/rps"
    game_kind = "party"
    usual_minutes = 1
    version = "1.5"
    seats = ("white", "black")
    bots = (Random, Rock, Paper, Scissors)

    no_ties = Option(True, "Play a tied round again")
    best_of = Option(1, "Best of how many rounds", choices=range(1, 2**31, 2))

    def announce(self, key: str, by: str) -> Call:
        return Call(key, by, int(self.options[key]))

    def start(self) -> None:
        self.hands: dict[str, str] = {}
        self.points = dict.fromkeys(self.seats, 0)
        self.rounds_left = self.best_of
        self.rounds: Log[dict[str, str]] = Log()
        self.winners: list[str] = []

    @move(out_of_turn=True)
    def choose_hand(self, seat: str, hand: Literal["rock", "paper", "scissors"]) -> None:
        self.hands[seat] = hand
        if len(self.hands) == 2:
            self.reveal()

    def reveal(self) -> None:
        hands, self.hands = self.hands, {}
        self.rounds.append(hands)
        for seat in self.seats:
            self.tell("player_chose_hand", seat, hands[seat])
        winner = winner_of(hands)
        if not winner and self.no_ties:
            return
        for seat in [winner] if winner else self.seats:
            self.points[seat] += 1
        self.rounds_left -= 1

        behind, ahead = sorted(self.seats, key=self.points.__getitem__)
        if self.points[ahead] - self.points[behind] > self.rounds_left:
            self.winners = [ahead]
            self.finish(ahead, behind, scores=self.points)
        elif not self.rounds_left:
            self.winners = list(self.seats)
            self.finish(self.seats, scores=self.points)

    def legal_moves(self, seat: str) -> list[Move]:
        return [Move("choose_hand", hand, optional=seat in self.hands) for hand in BEATS]

    @hook
    def waiting_for(self) -> list[str]:
        return [seat for seat in self.seats if seat not in self.hands]

    @hook
    def view(self, viewer: str | None) -> dict[str, Any]:
        shown = self.rounds[-ROUNDS_SHOWN:]
        first = len(self.rounds) - len(shown) + 1
        return {
            "hand": self.hands.get(viewer or "", ""),
            "yet_to_choose": self.waiting_for(),
            "rounds": [
                {"number": number, "hands": hands, "winner": winner_of(hands)}
                for number, hands in enumerate(shown, first)
            ],
            "points": self.points,
            "winners": self.winners,
        }

    @hook
    def hidden_from(self, viewer: str | None) -> list[tuple[str, str]]:
        return [("hands", seat) for seat in self.seats if seat != viewer]

    def describe(self, viewer: str | None) -> Iterator[Call]:
        """A Volity client counts the score from every round that has been shown."""
        for hands in self.rounds:
            yield from (Call("player_chose_hand", seat, hands[seat]) for seat in self.seats)


def winner_of(hands: dict[str, str]) -> str:
    """The seat that takes a round, or `""` for a tie."""
    return next((seat for seat, hand in hands.items() if BEATS[hand] in hands.values()), "")
