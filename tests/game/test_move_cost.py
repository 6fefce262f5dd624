"""What a move costs is counted in bytes and replays, which do not depend on the machine."""

from random import Random

import chess
import pytest

from frivolity.game import Game, Log, Refusal, move
from frivolity.games.backgammon import Backgammon
from frivolity.games.chess import Chess
from frivolity.games.rps import RockPaperScissors
from frivolity.kit import PracticeTable


class Diary(Game):
    name, uri, seats = "Diary", "urn:diary", ("a",)

    def start(self):
        self.log = Log()

    @move
    def write(self, seat: str, words: list[str], then: str = ""):
        if then == "change":
            self.log[0].append("changed")
        elif then == "replace":
            self.log = Log()
            self.log.append(words)
        else:
            self.log.append(words)
        if then:
            raise Refusal("no")


@pytest.mark.parametrize("then", ["refuse", "change", "replace"])
def test_a_refused_move_leaves_no_mark_in_a_log(then):
    table = PracticeTable(Diary)
    (a,) = table.start()
    a.play("write", ["first"])
    with pytest.raises(Refusal):
        a.play("write", ["second"], then)
    assert list(table.game.log) == table.game.log[-5:] == [["first"]]


def long_chess(plies):
    """Quiet moves to new positions, and a pawn's step before the fifty-move rule applies."""
    table, random, seen = PracticeTable(Chess), Random(1), set()
    players = table.start()
    for ply in range(plies):
        board = table.game.board.copy()
        moves = [each for each in board.legal_moves if not board.is_capture(each)]
        random.shuffle(moves)
        moves.sort(key=lambda each: board.is_zeroing(each) != (board.halfmove_clock > 80))
        for each in moves:
            board.push(each)
            if board.epd() not in seen and not (board.is_check() or board.is_game_over()):
                break
            board.pop()
        seen.add(board.epd())
        players[ply % 2].play("move_piece", chess.Move.uci(each))
    return table, players[plies % 2], ("move_piece", "a1a1")


def long_rps(moves):
    table = PracticeTable(RockPaperScissors)
    players = table.start()
    for number in range(moves * 2):
        players[number % 2].play("choose_hand", "rock")
    return table, None, ()


def long_backgammon(moves):
    table = PracticeTable(Backgammon)
    players = {each.seat: each for each in table.start(match_length=25, doubling=False)}
    for _ in range(moves):
        players[table.game.turn].play(players[table.game.turn].consult())
    return table, players[table.game.turn], ("take",)


@pytest.mark.parametrize("play", [long_chess, long_rps, long_backgammon])
def test_a_long_game_is_no_more_to_read_and_a_refusal_replays_nothing(play, monkeypatch):
    table, player, refused = play(600)
    with monkeypatch.context() as patched:
        patched.setattr("frivolity.game.game.hash", len, raising=False)
        sizes, _ = table._table.match._fingerprint()
    assert 0 < sum(sizes.values()) < 10_000
    if refused:
        game = table.game
        with pytest.raises(Refusal):
            player.play(*refused)
        assert table.game is game
