"""The card games."""

from collections.abc import Sequence
from itertools import islice, takewhile

from frivolity.game import Option
from frivolity.games.openspiel.adapter import COMPASS, PARTNERS, SimultaneousGame, numbered
from frivolity.games.openspiel.messages import CHANCE
from frivolity.games.openspiel.secrets import SecretGame
from frivolity.protocol.values import Value


class Cards(SecretGame):
    game_kind = "cards"


class Bridge(Cards):
    """Bid with your partner for a contract, and play one deal."""

    spiel, name, usual_minutes = "bridge", "Bridge", 10
    every_move_is_a_turn = True
    seats, partner_seats = COMPASS, PARTNERS
    has_teams, public_moves = True, ".*"
    fixed = {"use_double_dummy_result": False}
    dealer_vul = Option(False, "The dealer's side is vulnerable")
    non_dealer_vul = Option(False, "The other side is vulnerable")
    reveals = r"(?i:dummy).*(\n.*){4}"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number % 4]


class CrazyEights(Cards):
    """Match the suit or the rank, and be the first to empty your hand."""

    spiel, name, usual_minutes = "crazy_eights", "Crazy Eights", 10
    seats, seat_counts = numbered(6), range(2, 7)
    public_moves = ".*"
    use_special_cards = Option(False, "Skip, reverse and draw-two cards")

    def dealt_to(self, number: int) -> Sequence[int] | None:
        count = len(self.players)
        hands = count * (7 if count == 2 else 5)
        if 0 < number <= hands:
            return [(self.steps[0].action - 52 + number) % count]
        movers = (step.player for step in self.steps[::-1] if step.player != CHANCE)
        return list(islice(movers, 1)) or None


class Cribbage(Cards):
    """Count fifteens, pairs and runs, and peg your way to 121."""

    spiel, name, usual_minutes = "cribbage", "Cribbage", 25
    every_move_is_a_turn = True
    fixed = {"winner_bonus_reward": "0.0"}
    """The bonus would go to the first seat whenever both pass 121 in one count."""
    public_moves = r"Pass|Choose \w+"
    reveals = "^Scores.*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        dealt = takewhile(lambda step: step.audience and step.player == CHANCE, self.steps[::-1])
        is_starter = number and self.steps[-1].player != CHANCE and self.steps[-1].audience
        return None if is_starter else [len(list(dealt)) // 6]


class DouDizhu(Cards):
    """Two peasants try to shed their cards before the landlord does."""

    spiel, name, usual_minutes = "dou_dizhu", "Dou Dizhu", 10
    every_move_is_a_turn = True
    seats, has_teams, public_moves = numbered(3), True, ".*"
    reveals = r"^My hand.*|face up card rank: \d+"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [(number - 1) % 3] if number else None


class Euchre(Cards):
    """Name trumps with your partner, and take three of the five tricks."""

    spiel, name, usual_minutes = "euchre", "Euchre", 5
    every_move_is_a_turn = True
    seats, partner_seats = COMPASS, PARTNERS
    has_teams, public_moves = True, ".*"
    stick_the_dealer = Option(True, "The dealer must name trumps if all pass")
    allow_lone_defender = Option(False, "A defender may play alone")

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [(self.steps[0].action + number - 1) % 4] if 0 < number <= 20 else None

    def audience(self, player: int, text: str) -> tuple[int, ...] | None:
        """The dealer discards face down, after a bid in the first round."""
        is_discard = 22 < len(self.steps) <= 26 and self.steps[-1].action in range(25, 29)
        return (player,) if is_discard else super().audience(player, text)


class GinRummy(Cards):
    """Draw and discard to make sets and runs, and knock when few cards are left over."""

    spiel, name, usual_minutes = "gin_rummy", "Gin Rummy", 5
    noise, public_moves = r"^Player: \d Action: ", ".*"
    public_lines = "^(Knock card|Stock size|Discard pile).*"
    oklahoma = Option(False, "The first upcard sets the limit for knocking")

    def may_know(self, seat: str) -> Value:
        """Whoever knocks shows their hand."""
        return any(step.text == "Knock" for step in self.steps) and self.observation(seat)

    def dealt_to(self, number: int) -> Sequence[int] | None:
        if number <= 20:
            return [number // 10] if number < 20 else None
        return [self.steps[-1].player]


class GoFish(Cards):
    """Ask the others for cards, and collect the most sets of four."""

    spiel, name, usual_minutes = "go_fish", "Go Fish", 10
    seats, seat_counts = numbered(5), range(2, 6)
    public_moves = ".*"
    public_lines = r"^player \d.*"
    reveals = r"^(Your cards|player \d|\d asked).*"


class Hanabi(Cards):
    """Build fireworks together, seeing every hand but your own."""

    spiel, name, usual_minutes = "hanabi", "Hanabi", 25
    seats, seat_counts = numbered(5), range(2, 6)
    has_winner, noise, public_moves = False, "[()]", ".*"
    public_lines = "^(Life|Info|Fireworks|Deck|Discards).*"
    reveals = r"^(Life|Info|Fireworks|Discards).*|\|\| .*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        count = len(self.players)
        size = 5 if count < 4 else 4
        holder = number // size if number < size * count else self.steps[-1].player
        return [player for player in range(count) if player != holder]


class OhHell(Cards):
    """Bid how many tricks you will take, and take exactly that many."""

    spiel, name, usual_minutes = "oh_hell", "Oh Hell", 5
    every_move_is_a_turn = True
    seats, seat_counts = numbered(7), range(3, 8)
    recalls, public_moves = True, ".*"
    num_tricks_fixed = Option(7, "Tricks", choices=range(1, 8))

    def dealt_to(self, number: int) -> Sequence[int] | None:
        count = len(self.players)
        return [(number - 2) % count] if 0 <= number - 2 < count * self.num_tricks_fixed else None


class Skat(Cards):
    """One declarer plays against two, for 61 of the 120 card points."""

    spiel, name, usual_minutes = "skat", "Skat", 10
    every_move_is_a_turn = True
    seats, has_teams, public_moves = numbered(3), True, ".*"
    reveals, line_break = r"Hand:[^|]*|Skat:[^|]*", r"\|"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        holder = "000111222--000011112222000111222"[number]
        return [] if holder == "-" else [int(holder)]

    def audience(self, player: int, text: str) -> tuple[int, ...] | None:
        is_discard = player != CHANCE and "Phase:discard" in self.position.observations[player]
        return (player,) if is_discard else super().audience(player, text)


class UniversalPoker(Cards):
    """One hand of no-limit poker, with bets of half the pot, the pot or all your chips."""

    spiel, name, usual_minutes = "universal_poker", "Texas Hold'em", 3
    every_move_is_a_turn = True
    seats, seat_counts = numbered(6), range(2, 7)
    noise, public_moves = r"^player=\d move=", ".*"
    recalls = True
    public_lines = r"\[(Pot|Money|Public): [^]]*\]"

    def parameters(self) -> dict[str, Value]:
        count = len(self.players)
        blinds = [2, 1] if count == 2 else [1, 2, *[0] * (count - 2)]
        return {
            "betting": "nolimit",
            "bettingAbstraction": "fchpa",
            "numPlayers": count,
            "stack": " ".join(["200"] * count),
            "blind": " ".join(map(str, blinds)),
            "firstPlayer": f"{min(count, 3)} 1 1 1",
            "numRounds": 4,
            "numRanks": 13,
            "numHoleCards": 2,
            "numBoardCards": "0 3 1 1",
        }

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number // 2] if number < 2 * len(self.players) else None


class Goofspiel(SimultaneousGame):
    """Bid a card in secret for each prize. Every card can be bid once."""

    spiel, name, usual_minutes = "goofspiel", "Goofspiel", 5
    game_kind, noise = "cards", r"^\[P\d\]"
    seats, seat_counts = numbered(3), range(2, 4)
    num_cards = Option(13, "Cards", choices=range(4, 14))
