from random import Random

import chess
import pytest

from frivolity.game import Revision
from frivolity.games.chess import Chess
from frivolity.games.chess.dead_positions import (
    AFTER_A_MOVE,
    AT_A_FORFEIT,
    can_mate,
    least_moves,
    search_for_mate,
)
from frivolity.games.chess.scoresheet import Scoresheet
from frivolity.kit import PracticeTable

DRAW = [["white", "black"]]
FORCED_CAPTURE = "8/8/8/8/8/k7/8/Kr6 w"
LOCKED = "8/8/1k6/p1p1p1p1/P1P1P1P1/8/1K6/8 w"


class FirstRevision(Chess):
    revision = Revision(1)


def table_at(fen, game=Chess):
    table = PracticeTable(game)
    white, black = table.start(minutes=1)
    white.play("move_piece", "e2e4")
    black.play("move_piece", "e7e5")
    table.game.board, table.game.scoresheet = chess.Board(fen), Scoresheet()
    return table, white


@pytest.mark.parametrize("fen", [FORCED_CAPTURE, LOCKED])
@pytest.mark.parametrize(
    ("game", "winners"), [(Chess, DRAW), (FirstRevision, [["black"], ["white"]])]
)
def test_a_flag_that_falls_in_a_dead_position(fen, game, winners):
    table, _ = table_at(fen, game)
    table.advance(61)
    assert table.winners == winners


def test_the_move_that_locks_the_pawns_ends_the_game():
    before = "8/8/1k6/p1p1p1p1/P1P1P3/6P1/1K6/8 w"
    table, white = table_at(before)
    white.play("move_piece", "g3g4")
    assert white.told()[-1].args == ("1/2-1/2", "", "insufficient_material")
    assert white.view["reason"] == "dead_position"
    assert table.winners == DRAW

    table, white = table_at(before, FirstRevision)
    white.play("move_piece", "g3g4")
    assert table.in_play


@pytest.mark.parametrize(
    "fen",
    [
        FORCED_CAPTURE,
        LOCKED,
        pytest.param("8/8/1k6/p1p1p1p1/P1P1P1P1/8/PK6/8 w", id="a pawn has a move to spare"),
        pytest.param("4k3/4b3/8/p1p1p1p1/P1P1P1P1/8/4B3/4K3 w", id="bishops behind their pawns"),
        pytest.param("k7/P1K5/8/8/8/8/8/8 b", id="the last pawn must be taken"),
        pytest.param("7k/5K2/6Q1/8/8/8/8/8 b", id="stalemate"),
    ],
)
def test_dead(fen):
    assert not can_mate(chess.Board(fen), chess.COLORS, AFTER_A_MOVE)


@pytest.mark.parametrize(
    "fen",
    [
        chess.STARTING_FEN,
        pytest.param("8/8/1k6/p1p1p3/P1P1P3/8/1K6/8 w", id="a way round"),
        pytest.param("8/1K6/8/p1p1p1p1/P1P1P1P1/8/8/7k w", id="kings behind the other's pawns"),
        pytest.param("4k3/3b4/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", id="a bishop can take a pawn"),
        pytest.param("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/R3K3 w", id="a rook can be given up"),
        pytest.param("4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w", id="a pawn can break through"),
        pytest.param("4k3/8/8/p1p1p1p1/P1P1PpP1/5P2/8/4K3 b - g3", id="en passant"),
        pytest.param("7k/8/8/8/8/8/5PPP/r5K1 w", id="mate on the board"),
    ],
)
def test_alive(fen):
    assert can_mate(chess.Board(fen), chess.COLORS, AT_A_FORFEIT)


def test_one_side_can_mate_and_the_other_cannot():
    board = chess.Board("8/8/8/8/8/k7/7P/Kr6 w")
    assert can_mate(board, [chess.WHITE], AT_A_FORFEIT)
    assert not can_mate(board, [chess.BLACK], AT_A_FORFEIT)


def nearly_locked(random):
    board = chess.Board("8/8/8/p1p1p1p1/P1P1P1P1/8/8/8 w")
    for symbol in ["K", "k", *random.choices("PPPpppBBbbNnRr", k=random.randrange(4))]:
        empty = [square for square in chess.SQUARES if not board.piece_at(square)]
        board.set_piece_at(random.choice(empty), chess.Piece.from_symbol(symbol))
    return board


def test_a_side_that_is_said_to_be_walled_in_never_checks_or_changes_the_pawns():
    random, proved = Random(0), 0
    while proved < 40:
        board, side = nearly_locked(random), random.choice(chess.COLORS)
        if not board.is_valid() or can_mate(board, [side], budget=0):
            continue
        proved += 1
        pawns = board.pawns.bit_count()
        for _ in range(150):
            if moves := list(board.legal_moves):
                board.push(random.choice(moves))
                assert not (board.is_check() and board.turn != side), board.root().fen()
                assert board.pawns.bit_count() == pawns, board.root().fen()


def scattered(random):
    """Men anywhere, so that pins, checks and odd material are common."""
    board = chess.Board.empty()
    men = ["K", "k", *random.choices("PPPpppBBbbNnRrQq", k=random.randrange(9))]
    for symbol, square in zip(men, random.sample(chess.SQUARES, len(men)), strict=True):
        board.set_piece_at(square, chess.Piece.from_symbol(symbol))
    board.turn = random.choice(chess.COLORS)
    return board


def played(random):
    board = chess.Board()
    for _ in range(random.randrange(60)):
        if moves := list(board.legal_moves):
            board.push(random.choice(moves))
    return board


@pytest.mark.parametrize(("make", "count"), [(nearly_locked, 400), (scattered, 600), (played, 40)])
def test_counting_moves_gives_the_answers_of_the_search(make, count):
    random, counted = Random(0), 0
    for board in filter(chess.Board.is_valid, (make(random) for _ in range(count))):
        sides = random.choice([[chess.WHITE], [chess.BLACK], chess.COLORS])
        if least := least_moves(board, sides):
            counted += 1
            assert search_for_mate(board, sides, min(least - 1, AT_A_FORFEIT)), board.fen()
        assert can_mate(board, sides, AFTER_A_MOVE) == search_for_mate(board, sides, AFTER_A_MOVE)
    assert counted > 20


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        pytest.param("4k3/p6p/8/8/8/8/PP6/4K3 w", 2 + 4 + 4 + 2, id="two pawns each"),
        pytest.param("4k3/p7/8/8/8/8/PP6/4K3 w", 2 + 2 + 2, id="the side to move has more"),
        pytest.param("4k3/p7/8/8/8/8/PP6/4K3 b", 1 + 2, id="the side to move has fewer"),
        pytest.param("4k3/8/3P4/8/8/8/P7/4K3 w", 1, id="a pawn would check"),
        pytest.param("4k3/P7/8/8/8/8/7P/4K3 w", 1, id="a pawn would promote"),
        pytest.param("k7/8/7p/8/7P/8/1P6/4K3 w", 2, id="two pawns want one square"),
        pytest.param("8/8/8/8/8/8/rP2K3/7k w", 0, id="a pinned pawn"),
        pytest.param("4k3/8/8/8/4N3/8/8/K3R3 w", 1, id="a knight would uncover a check"),
        pytest.param("4k3/8/p1p1p1p1/8/P1P1P1P1/8/8/4K3 w", 0, id="the pawns would lock"),
    ],
)
def test_the_moves_that_are_counted(fen, moves):
    assert least_moves(chess.Board(fen), chess.COLORS) == moves


def test_an_ordinary_position_needs_no_search():
    assert least_moves(chess.Board(), [chess.BLACK]) > AT_A_FORFEIT


@pytest.mark.parametrize(("fen", "winner"), [(LOCKED, ""), (chess.STARTING_FEN, "black")])
def test_the_tables_clock_heeds_dead_positions_too(fen, winner):
    table = PracticeTable(Chess)
    white, black = table.sit("white"), table.sit("black")
    white.call("frivolity.set_terms", {"bank": 60, "increment": 0})
    table.ready()
    white.play("move_piece", "e2e4")
    black.play("move_piece", "e7e5")
    table.game.board = chess.Board(fen)
    table.advance(120)
    ending = {"winner": winner, "reason": "flag_fall", "forfeited_by": "white"}
    assert black.view.items() >= ending.items()
    assert table.winners == ([["black"], ["white"]] if winner else DRAW)
