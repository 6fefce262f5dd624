"""The board and dice games."""

from frivolity.game import Option
from frivolity.games.openspiel.adapter import OpenSpielGame, numbered
from frivolity.games.openspiel.plain.layouts import (
    CHESSBOARD,
    CHESSMEN,
    GO_BOARD,
    MARKS,
    STONES,
    Layout,
    OnGrid,
    OnPoints,
)
from frivolity.games.openspiel.secrets import SecretGame
from frivolity.protocol.values import Value


class Board(OpenSpielGame):
    game_kind = "board"


class Dice(OpenSpielGame):
    game_kind = "dice"


class HiddenBoard(SecretGame):
    game_kind, shows_all_at_end = "board", True


class Amazons(Board):
    """Move a queen, shoot an arrow, and wall your opponent in."""

    spiel, name, usual_minutes = "amazons", "Amazons", 25
    seats = ("x", "o")
    noise = r"^[XO] "
    board_size = Option(10, "Board size", choices=(6, 8, 10))


class Antichess(OnGrid, Board):
    """Captures are forced, and you win by losing every piece."""

    spiel, name, usual_minutes = "antichess", "Antichess", 10
    layout = CHESSBOARD
    seats = ("black", "white")


class Banqi(OnGrid, Board):
    """Turn the pieces up one by one, and capture by rank on half a Xiangqi board."""

    spiel, name, usual_minutes = "banqi", "Banqi", 15
    layout = Layout(r"^((?:\S ){7}\S) ?$", "0,0", notes="^Player.*")


class Breakthrough(Board):
    """Race an army of pawns to the far row."""

    spiel, name, usual_minutes = "breakthrough", "Breakthrough", 10
    seats = ("black", "white")
    rows = Option(8, "Rows", choices=range(6, 11))
    columns = Option(8, "Columns", choices=range(6, 11))


class ChineseCheckers(OnPoints, Board):
    """Hop your ten marbles across the star."""

    spiel, name, usual_minutes = "chinese_checkers", "Chinese Checkers", 25
    point = r"(?<!\S|[a-z:] )[.1-6](?!\S)"
    seats, seat_counts = numbered(6), (2, 3, 4, 6)


class Clobber(Board):
    """Take a neighbouring stone each turn, and make the last move."""

    spiel, name, usual_minutes = "clobber", "Clobber", 5
    seats = ("o", "x")
    rows = Option(5, "Rows", choices=range(4, 9))
    columns = Option(6, "Columns", choices=range(4, 9))


class Crazyhouse(OnGrid, Board):
    """Chess in which you drop the pieces that you have captured."""

    spiel, name, usual_minutes = "crazyhouse", "Crazyhouse", 15
    layout = CHESSBOARD._replace(notes=r"\[.*\]")
    seats = ("black", "white")


class DotsAndBoxes(Board):
    """Draw lines in turn, and close more boxes than your opponent."""

    spiel, name, usual_minutes = "dots_and_boxes", "Dots and Boxes", 10
    noise = r"^P\d\(|\)$"
    num_rows = Option(4, "Rows", choices=range(2, 8))
    num_cols = Option(4, "Columns", choices=range(2, 8))


class EinsteinWurfeltNicht(Dice):
    """The die picks the piece, and you race it to the far corner."""

    spiel, name, usual_minutes = "einstein_wurfelt_nicht", "EinStein würfelt nicht", 5
    seats = ("black", "white")


class Gomoku(Board):
    """Be the first to place five stones in a row."""

    spiel, name, usual_minutes = "gomoku", "Gomoku", 10
    seats = ("black", "white")
    size = Option(15, "Board size", choices=range(9, 20, 2))


class Havannah(Board):
    """Join two corners or three sides, or close a ring."""

    spiel, name, usual_minutes = "havannah", "Havannah", 25
    seats = ("white", "black")
    board_size = Option(6, "Board size", choices=range(4, 11))
    swap = Option(True, "The second player may take over the first move")


class Hex(Board):
    """Join your two sides of the board with a chain of stones."""

    spiel, name, usual_minutes = "hex", "Hex", 15
    seats = ("black", "white")
    board_size = Option(11, "Board size", choices=range(5, 15))
    swap = Option(True, "The second player may take over the first move")

    def parameters(self) -> dict[str, Value]:
        return super().parameters() | dict.fromkeys(("num_rows", "num_cols"), self.board_size)


class Hive(Board):
    """Lay and move insects until the other queen bee is surrounded."""

    spiel, name, usual_minutes = "hive", "Hive", 20
    seats = ("white", "black")
    uses_mosquito = Option(False, "Mosquito")
    uses_ladybug = Option(False, "Ladybug")
    uses_pillbug = Option(False, "Pillbug")


class LinesOfAction(Board):
    """Gather all your pieces into one group."""

    spiel, name, usual_minutes = "lines_of_action", "Lines of Action", 15
    seats = ("x", "o")


class Maedn(Dice):
    """Race four pieces home, and send the others back to the start."""

    spiel, name, usual_minutes = "maedn", "Mensch ärgere dich nicht", 30
    seats, seat_counts = numbered(4), range(2, 5)


class Mancala(Board):
    """Sow seeds around the pits, and gather the most in your store."""

    spiel, name, usual_minutes = "mancala", "Mancala", 10


class Mnk(OnGrid, Board):
    """Choose the board, and how long a line must be to win."""

    spiel, name, usual_minutes = "mnk", "K in a Row", 10
    layout = MARKS
    seats = ("x", "o")
    noise = r"^[xo]\(|\)$"
    n = Option(9, "Rows", choices=range(3, 20))
    m = Option(9, "Columns", choices=range(3, 20))
    k = Option(5, "Stones in a row", choices=range(3, 7))


class Nim(Board):
    """Take any number from one pile, and mind who takes the last."""

    spiel, name, usual_minutes = "nim", "Nim", 2
    noise = ";"
    pile_sizes = Option("1;3;5;7", "Piles", choices=("1;3;5;7", "3;4;5", "3;5;7;9;11"))
    is_misere = Option(True, "Whoever takes the last one loses")


class NineMensMorris(OnPoints, Board):
    """Make lines of three, and take a piece with each."""

    spiel, name, usual_minutes = "nine_mens_morris", "Nine Men's Morris", 15
    point = r"(?<![a-z] |: )[.WB]"
    seats = ("white", "black")


class Oware(Board):
    """Sow seeds, and capture the houses that you bring to two or three."""

    spiel, name, usual_minutes = "oware", "Oware", 15
    num_seeds_per_house = Option(4, "Seeds in each house", choices=range(3, 7))


class Pentago(OnGrid, Board):
    """Place a marble and turn a quarter of the board, to make five in a row."""

    spiel, name, usual_minutes = "pentago", "Pentago", 10
    layout = Layout(r"^. \d((?: [.O@]){6})", "a1 at the top", pieces=STONES, notes=r"(?s).+")
    seats = ("white", "black")


class Pig(Dice):
    """Roll for as long as you dare: a 1 loses the points of your turn."""

    spiel, name, usual_minutes = "pig", "Pig", 5
    seats, seat_counts = numbered(6), range(2, 7)
    winscore = Option(100, "Points to win", choices=(20, 50, 100))


class Quoridor(Board):
    """Walk your pawn across, and put walls in the way of the other."""

    spiel, name, usual_minutes = "quoridor", "Quoridor", 15
    board_size = Option(9, "Board size", choices=(5, 7, 9))


class Shogi(Board):
    """Japanese chess, in which captured pieces change sides."""

    spiel, name, usual_minutes = "shogi", "Shogi", 40
    seats = ("black", "white")


class Twixt(Board):
    """Link pegs a knight's move apart, to join your two sides."""

    spiel, name, usual_minutes = "twixt", "TwixT", 20
    seats = ("x", "o")
    noise = "^[xo]"
    fixed = {"ansi_color_output": False}
    board_size = Option(12, "Board size", choices=(8, 12, 16, 24))


class UltimateTicTacToe(Board):
    """Nine small boards, where each move chooses the board for the reply."""

    spiel, name, usual_minutes = "ultimate_tic_tac_toe", "Ultimate Tic-tac-toe", 10
    seats = ("x", "o")


class Xiangqi(Board):
    """Chinese chess, with cannons, a river and two palaces."""

    spiel, name, usual_minutes = "xiangqi", "Xiangqi", 30
    seats = ("red", "black")


class Y(Board):
    """Join all three sides of a triangle with one group."""

    spiel, name, usual_minutes = "y", "Y", 15
    seats = ("white", "black")
    board_size = Option(11, "Board size", choices=range(5, 20))


class Yacht(Dice):
    """Roll five dice up to three times, and fill twelve boxes on your sheet."""

    spiel, name, usual_minutes = "yacht", "Yacht", 15
    seats, seat_counts = numbered(6), range(2, 7)


class Battleship(OnGrid, HiddenBoard):
    """Hide your fleet, and sink your opponent's."""

    spiel, name, usual_minutes = "battleship", "Battleship", 15
    layout = Layout(r"^\|(.*)\|$", "0,0")
    noise, public_moves = r"^Pl\d: (place ship )?| with top-left corner in", "shoot.*"
    reveals = r"shot outcomes:[\s\S]*"
    fixed = {"allow_repeated_shots": False, "num_shots": 100}

    def diagram(self, text: str) -> tuple[str, str]:
        """The grid is of a seat's own fleet while that is placed, and then of its shots."""
        own, has_shots, shots = text.partition("Player's shot outcomes:")
        if not has_shots:
            return "", text
        if len(self.steps) < 10:
            return own.replace(" ", "."), ""
        return shots.replace(" ", "."), own


class DarkHex(OnGrid, HiddenBoard):
    """Hex in which you find the other's stones only by running into them."""

    spiel, name, usual_minutes = "dark_hex", "Dark Hex", 10
    layout = Layout("^([xo. ]+)$", "a1 at the top", "hex", STONES)
    seats = ("black", "white")
    hides_move_count = True
    reveals = "[xo.]+"
    board_size = Option(5, "Board size", choices=range(3, 9))

    def parameters(self) -> dict[str, Value]:
        return super().parameters() | dict.fromkeys(("num_rows", "num_cols"), self.board_size)


class Kriegspiel(OnGrid, HiddenBoard):
    """Chess in which you see your own pieces alone, and an umpire answers each try."""

    spiel, name, usual_minutes = "kriegspiel", "Kriegspiel", 30
    layout = CHESSBOARD._replace(notes=r"(?<=\n).+")
    seats = ("black", "white")
    hides_move_count = True
    reveals = r"^\S+/\S+|\n.*"


class PhantomGo(OnGrid, HiddenBoard):
    """Go in which you see only your own stones, and those that you run into."""

    spiel, name, usual_minutes = "phantom_go", "Phantom Go", 25
    layout, shows_all_at_end = GO_BOARD._replace(notes="^(?:Previous|In previous).*"), False
    seats = ("black", "white")
    hides_move_count = True
    noise = "^[BW] "
    reveals = r"^ *\d+ [+XO]+|^In previous move.*"
    board_size = Option(9, "Board size", choices=range(5, 10))


class PhantomTtt(OnGrid, HiddenBoard):
    """Tic-tac-toe in which you cannot see the other's marks."""

    spiel, name, usual_minutes = "phantom_ttt", "Phantom Tic-tac-toe", 2
    layout = MARKS
    seats = ("x", "o")
    hides_move_count = True
    reveals = "[xo.]+"


class Rbc(OnGrid, HiddenBoard):
    """Chess in which you peek at nine squares before each blind move."""

    spiel, name, usual_minutes = "rbc", "Reconnaissance Blind Chess", 25
    layout = CHESSBOARD._replace(pieces=CHESSMEN | {" ": "·"})
    seats = ("black", "white")
    reveals = r"^.{15,}? (?=[KQkq-]+ [sm] )| [c-] [wb] [i-]$"
