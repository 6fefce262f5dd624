"""The games that were made for research, and those of which Frivolity has its own."""

import re
from collections.abc import Sequence

from frivolity.game import Option
from frivolity.games.openspiel.adapter import (
    COMPASS,
    PARTNERS,
    OpenSpielGame,
    SimultaneousGame,
    numbered,
)
from frivolity.games.openspiel.messages import CHANCE
from frivolity.games.openspiel.plain.layouts import (
    CHESSBOARD,
    GO_BOARD,
    MARKS,
    STONES,
    Layout,
    OnGrid,
)
from frivolity.games.openspiel.secrets import SecretGame
from frivolity.protocol.values import Value


class Research(OpenSpielGame):
    game_kind = "research"


class Simultaneous(SimultaneousGame):
    game_kind = "research"


class Secret(SecretGame):
    game_kind = "research"


class Matrix(Simultaneous):
    """One move each."""

    def show(self, viewer: str | None) -> dict[str, Value]:
        return {"text": ""}


class Backgammon(Research):
    """Backgammon with no doubling cube."""

    spiel, name, usual_minutes = "backgammon", "Backgammon (OpenSpiel)", 15
    seats = ("x", "o")


class Checkers(OnGrid, Research):
    """English draughts, one jump at a time."""

    spiel, name, usual_minutes = "checkers", "Checkers (OpenSpiel)", 15
    seats, men = ("white", "black"), {"o": "white", "+": "black", "8": "♔", "*": "♚"}
    layout = Layout(r"^\d(.{8})$", "a1 at the bottom", "checks", men, far_seat="black")


class Chess(OnGrid, Research):
    """Chess in which a draw needs no claim."""

    spiel, name, usual_minutes = "chess", "Chess (OpenSpiel)", 20
    layout = CHESSBOARD
    seats = ("black", "white")


class ConnectFour(OnGrid, Research):
    """Drop discs to make a line, on a board of any size."""

    spiel, name, usual_minutes = "connect_four", "Four in a Row (OpenSpiel)", 5
    layout = MARKS
    seats = ("x", "o")
    noise = "^[xo]"
    rows = Option(6, "Rows", choices=range(4, 11))
    columns = Option(7, "Columns", choices=range(4, 11))
    x_in_row = Option(4, "Stones in a row", choices=range(3, 6))


class CursorGo(Research):
    """Go, played by steering a cursor."""

    spiel, name, usual_minutes = "cursor_go", "Cursor Go", 30
    seats = ("black", "white")
    board_size = Option(5, "Board size", choices=range(5, 8))
    fixed = {"max_cursor_moves": 12}


class Go(OnGrid, Research):
    """Go under Tromp-Taylor scoring."""

    spiel, name, usual_minutes = "go", "Go (OpenSpiel)", 30
    layout = GO_BOARD
    seats = ("black", "white")
    noise = "^[BW] "
    board_size = Option(9, "Board size", choices=(9, 13, 19))
    komi = Option("7.5", "Komi", choices=("0.5", "5.5", "6.5", "7.5"))


class Othello(OnGrid, Research):
    """Outflank discs to turn them, and end with the most."""

    spiel, name, usual_minutes = "othello", "Reversi (OpenSpiel)", 15
    layout = Layout(r"^\d (.*) \d$", "a1 at the top", pieces=STONES, empty="-")
    seats = ("black", "white")


class TicTacToe(OnGrid, Research):
    """Three in a row, on nine squares."""

    spiel, name, usual_minutes = "tic_tac_toe", "Tic-tac-toe (OpenSpiel)", 1
    layout = MARKS
    seats = ("x", "o")
    noise = r"^[xo]\(|\)$"


class Blotto(Simultaneous):
    """Share out your coins in secret, and outbid the others on most fields."""

    spiel, name, usual_minutes = "blotto", "Colonel Blotto", 1
    seats, seat_counts = numbered(3), range(2, 4)
    coins = Option(10, "Coins", choices=range(5, 13))


class CaptureTheFlag(Simultaneous):
    """Carry the other's flag home without being tagged."""

    spiel, name, usual_minutes = "capture_the_flag", "Capture the Flag", 5
    seats, fixed = ("a", "b"), {"horizon": 100}


class CoopBoxPushing(Simultaneous):
    """Push boxes to the top row. The big one takes both of you."""

    spiel, name, usual_minutes = "coop_box_pushing", "Box Pushing", 5
    has_winner, fixed = False, {"fully_observable": True, "horizon": 50}


class LaserTag(Simultaneous):
    """Turn, step and fire in a small maze."""

    spiel, name, usual_minutes = "laser_tag", "Laser Tag", 5
    seats, fixed = ("a", "b"), {"horizon": 100}


class MarkovSoccer(Simultaneous):
    """Take the ball, and carry it off the far end of a small pitch."""

    spiel, name, usual_minutes = "markov_soccer", "Grid Soccer", 3
    seats, fixed = ("a", "b"), {"horizon": 100}


class OshiZumo(Simultaneous):
    """Bid coins in secret to push a wrestler off the far side."""

    spiel, name, usual_minutes = "oshi_zumo", "Oshi-Zumo", 5
    noise, fixed = r"^\[P\d\]", {"horizon": 100}
    coins = Option(50, "Coins", choices=(10, 20, 50))


class Snake(Simultaneous):
    """Steer a snake to the fruit, and run into nothing."""

    spiel, name, usual_minutes = "snake", "Snake", 5
    seats, seat_counts = numbered(4), (2, 4)
    noise = r"^p\d:"


class MatchingPenniesForThree(Matrix):
    """Two try to match the next coin, and the third tries to differ from the first."""

    spiel, name, usual_minutes = "matching_pennies_3p", "Matching Pennies for Three", 1
    seats = numbered(3)


class MatrixBos(Matrix):
    """You want to go to the same concert, but prefer different ones."""

    spiel, name, usual_minutes = "matrix_bos", "Bach or Stravinsky", 1


class MatrixBrps(Matrix):
    """One throw, in which some wins pay more than others."""

    spiel, name, usual_minutes = "matrix_brps", "Biased Rock Paper Scissors", 1


class MatrixCd(Matrix):
    """To dare pays best, unless you both do."""

    spiel, name, usual_minutes = "matrix_cd", "Chicken", 1


class MatrixCoordination(Matrix):
    """You both score if you choose the same side."""

    spiel, name, usual_minutes = "matrix_coordination", "Coordination", 1
    has_winner = False


class MatrixMp(Matrix):
    """The first player wins if the coins match, and the second if they differ."""

    spiel, name, usual_minutes = "matrix_mp", "Matching Pennies", 1


class MatrixPd(Matrix):
    """To defect always pays more, yet you both do better if neither does."""

    spiel, name, usual_minutes = "matrix_pd", "Prisoner's Dilemma", 1


class MatrixRps(Matrix):
    """One throw."""

    spiel, name, usual_minutes = "matrix_rps", "Rock Paper Scissors (OpenSpiel)", 1


class MatrixRpsw(Matrix):
    """One throw, with a fourth sign that ties with all."""

    spiel, name, usual_minutes = "matrix_rpsw", "Rock Paper Scissors Water", 1


class MatrixSh(Matrix):
    """A stag takes two hunters. A hare is smaller, but certain."""

    spiel, name, usual_minutes = "matrix_sh", "Stag Hunt", 1


class MatrixShapleysGame(Matrix):
    """One throw of rock, paper or scissors, in which a loss costs nothing."""

    spiel, name, usual_minutes = "matrix_shapleys_game", "Shapley's Game", 1


class Bargaining(Secret):
    """Agree how to split some goods, whose worth to the other you do not know."""

    spiel, name, usual_minutes = "bargaining", "Bargaining", 3
    public_moves = ".*"
    noise = "^Offer: "
    public_lines, reveals = "^Pool.*", "^(Pool|My values).*"


class CoinGame(Secret):
    """Collect coins of your colour, and work out the other's from their moves."""

    spiel, name, usual_minutes = "coin_game", "Coin Game", 3
    public_moves = ".*"
    public_lines = r"^[ |+p].*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number] if number < 2 else None


class FirstSealedAuction(Secret):
    """Bid in secret, below what the prize is worth to you."""

    spiel, name, usual_minutes = "first_sealed_auction", "Sealed-bid Auction", 1
    seats, seat_counts = numbered(6), range(2, 7)
    noise = r"^Player \d bid: "

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number] if number < len(self.players) else None


class Hearts(Secret):
    """One deal of Hearts."""

    spiel, name, usual_minutes = "hearts", "Hearts (OpenSpiel)", 8
    every_move_is_a_turn = True
    seats = COMPASS
    recalls = True

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [(number - 1) % 4] if number else None

    def audience(self, player: int, text: str) -> tuple[int, ...] | None:
        """A passed card is seen by its receiver, though not until all have passed."""
        if player == CHANCE:
            return super().audience(player, text)
        return (player,) if self.steps[0].action and len(self.steps) < 65 else None

    def may_know(self, seat: str) -> Value:
        return re.findall("Received.*", self.observation(seat))


class KuhnPoker(Secret):
    """Poker with one card each, and one chip to bet."""

    spiel, name, usual_minutes = "kuhn_poker", "Kuhn Poker", 1
    seats, seat_counts = numbered(4), range(2, 5)
    recalls, public_moves = True, ".*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number]


class LatentTtt(OnGrid, Secret):
    """Tic-tac-toe in which you see the other's mark a turn late."""

    spiel, name, usual_minutes = "latent_ttt", "Latent Tic-tac-toe", 2
    layout = MARKS
    seats = ("x", "o")
    hides_move_count = True
    reveals = "[xo.]+"


class LeducPoker(Secret):
    """Poker with one card each, one shared, and two rounds of bets."""

    spiel, name, usual_minutes = "leduc_poker", "Leduc Poker", 1
    seats, seat_counts = numbered(4), range(2, 5)
    public_moves = ".*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number] if number < len(self.players) else None


class LewisSignaling(Secret):
    """One sees the state and sends a message, from which the other must guess it."""

    spiel, name, usual_minutes = "lewis_signaling", "Signalling Game", 1
    has_winner, public_moves = False, ".*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [0]


class LiarsDice(Secret):
    """One round of Liar's Dice for two."""

    spiel, name, usual_minutes = "liars_dice", "Liar's Dice (OpenSpiel)", 2
    recalls, public_moves, shows_all_at_end = True, ".*", True
    numdice = Option(3, "Dice each", choices=range(1, 6))

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number // self.numdice]


class Sheriff(Secret):
    """A smuggler offers bribes, and the sheriff decides whether to look."""

    spiel, name, usual_minutes = "sheriff", "Sheriff", 2
    seats, recalls = ("smuggler", "sheriff"), True
    public_moves, line_break = "(Bribe|Inspection).*", "[/ ]"


class SocialDeduction(Secret):
    """Find the impostor by talk, votes and a signal that sometimes lies."""

    spiel, name, usual_minutes = "social_deduction", "Social Deduction", 10
    seats, seat_counts = numbered(7), range(4, 8)
    has_teams, public_moves = True, ".*"
    public_lines = "^(Alive|Round|Eliminated).*"
    reveals = "^(Role|ImposterTeam|Signal).*"


class Spades(Secret):
    """One deal of Spades."""

    spiel, name, usual_minutes = "spades", "Spades (OpenSpiel)", 8
    every_move_is_a_turn = True
    seats, partner_seats = COMPASS, PARTNERS
    has_teams, public_moves = True, ".*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number % 4]


class TinyBridge(Secret):
    """A contested auction, on a deck of eight cards."""

    spiel, name, usual_minutes = "tiny_bridge_4p", "Tiny Bridge", 2
    seats, partner_seats = COMPASS, PARTNERS
    has_teams, recalls, public_moves = True, True, ".*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number]


class TinyHanabi(Secret):
    """Signal your card to your partner by the one move that you make."""

    spiel, name, usual_minutes = "tiny_hanabi", "Tiny Hanabi", 1
    has_winner, public_moves = False, ".*"

    def dealt_to(self, number: int) -> Sequence[int] | None:
        return [number]


class TradeComm(Secret):
    """Say one word each, and then both name the same trade."""

    spiel, name, usual_minutes = "trade_comm", "Trade and Talk", 1
    has_winner, public_moves, reveals = False, "Utter.*", "^My item.*"
