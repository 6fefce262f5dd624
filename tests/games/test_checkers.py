import pytest

from frivolity.game import Move, Refusal
from frivolity.games.checkers import Checkers, board, rules
from frivolity.games.checkers.bots import Easy, Medium
from frivolity.kit import PracticeTable, check_game
from frivolity.kit.duel import outcomes
from tests.games import greedy


def arranged(**pieces):
    """Each kind of piece with its squares. Black is to move."""
    table = PracticeTable(Checkers)
    players = table.start()
    if pieces:
        at = {board.SQUARES[square - 1]: kind for kind in pieces for square in pieces[kind]}
        table.game.board = "".join(at.get(cell, ".") for cell in range(64))
    return table, *players


def play(table, moves):
    for squares in moves.split():
        (mover,) = (each for each in table.players.values() if each.seat == table.game.turn)
        mover.play("move_piece", squares)


def listed(player):
    return sorted(move.args[0] for move in player.legal_moves() if not move.optional)


def test_a_capture_is_forced_and_goes_to_its_end_but_need_not_be_the_longest():
    table, black, _ = arranged(b=[1, 10], w=[14, 15, 22, 32])
    assert listed(black) == ["10x17x26", "10x19"]
    for squares in ("1-5", "10x17", "nonsense"):
        with pytest.raises(Refusal, match="must_capture"):
            black.play("move_piece", squares)
    play(table, "10x17x26")
    assert table.game.board.count("w") == 2


def test_a_man_captures_only_forward_and_crowning_ends_the_move():
    table, black, _ = arranged(b=[22], w=[18, 26, 27])
    assert listed(black) == ["22x31"]
    play(table, "22x31")
    assert table.game.board[board.SQUARES[30]] == "B" and table.game.turn == "white"


def test_a_king_can_jump_round_to_its_own_square():
    table, black, _ = arranged(B=[10], w=[14, 15, 22, 23])
    assert listed(black) == ["10x17x26x19x10", "10x19x26x17x10"]
    play(table, "10x17x26x19x10")
    assert (black.view["reason"], black.view["board"].strip(".")) == ("no_pieces", "B")


def test_a_side_that_cannot_move_loses():
    table, black, _ = arranged(B=[21, 22], w=[29], b=[25, 1])
    play(table, "1-5")
    assert (black.view["reason"], black.view["winner"]) == ("blocked", "black")


def test_the_third_time_of_a_position_draws():
    table, black, _ = arranged(B=[1], W=[32])
    play(table, "1-5 32-28 5-1 28-32 1-5 32-28 5-1")
    assert table.in_play
    play(table, "28-32")
    assert black.view["reason"] == "threefold_repetition" and len(table.winners) == 1


def test_moves_without_progress_draw_and_a_mans_move_starts_the_count_again(monkeypatch):
    monkeypatch.setattr(rules, "MOVES_WITHOUT_PROGRESS", 2)
    table, black, _ = arranged(B=[1], b=[4], W=[32])
    play(table, "1-5 32-28 4-8 28-24 5-9 24-27")
    assert table.in_play
    play(table, "9-14")
    assert black.view["reason"] == "no_progress"


def test_a_takeback_and_an_agreed_draw_are_in_the_pdn():
    table, black, white = arranged()
    play(table, "11-15 22-18 15x22 26x17")
    white.call("frivolity.take_back")
    black.call("frivolity.take_back")
    black.play("offer_draw")
    play(table, "25x18")
    assert black.view["declined_by"] == "white"
    white.play("offer_draw")
    black.play("accept_draw")
    assert table.records[-1]["history"].endswith(
        '[Result "1/2-1/2"]\n[GameType "21"]\n\n1. 11-15 22-18 2. 15x22 25x18 1/2-1/2'
    )


def test_the_view_lists_only_the_latest_moves(monkeypatch):
    monkeypatch.setattr(rules, "MOVES_SHOWN", 1)
    table, black, _ = arranged()
    play(table, "11-15 22-18 15x22")
    assert (black.view["first_move"], black.view["moves"]) == (2, "15x22")


def test_a_bot_takes_a_draw_only_when_it_is_losing():
    table, black, white = arranged()
    white.play("offer_draw")
    assert black.consult(Easy).name == "move_piece"
    table.game.board = table.game.board.replace("b", ".", 3)
    assert black.consult(Easy) == Move("accept_draw")


def test_medium_beats_the_greedy_bot():
    assert list(outcomes(Checkers, Medium, greedy.Checkers, range(1))) == ["won"]


def test_the_check_finds_nothing():
    report = check_game(Checkers, games=2)
    assert report.ok, report
