import pytest

from frivolity.game import Refusal
from frivolity.games.reversi import Reversi
from frivolity.kit import PracticeTable, check_game
from frivolity.kit.duel import bot_named, outcomes
from tests.games import greedy


def after(transcript, **terms):
    table = PracticeTable(Reversi, terms=terms or None)
    players = dict(zip(Reversi.seats, table.start(), strict=True))
    for name in transcript.split():
        players[table.game.turn].play("place", "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1))
    return table, *players.values()


@pytest.mark.parametrize("cell", [-1, 0, 27, 64])
def test_a_disc_must_turn_another(cell):
    _, black, _ = after("")
    with pytest.raises(Refusal, match="turns_nothing"):
        black.play("place", cell)


def test_the_shortest_game_ends_when_one_colour_is_gone():
    table, black, _ = after("e6 f4 e3 f6 g5 d6 e7 f5 c5")
    assert black.view["discs"] == table.records[-1]["scores"] == {"black": 13, "white": 0}
    assert table.winners == [["black"], ["white"]]
    assert table.records[-1]["history"] == "e6f4e3f6g5d6e7f5c5"


def test_a_seat_with_no_move_is_passed_and_the_other_earns_time_for_each_move():
    table, _, white = after("d3 c3 b3 b2 f5 a3 a1 c1", bank=60, increment=5)
    assert white.view["moves"].endswith("c1 --") and table.turn["waiting"] == ["white"]
    before = table.turn["clocks"]["white"]
    white.play(white.legal_moves()[0])
    assert table.turn["clocks"]["white"] == before + 5


def test_resigning_loses_whatever_the_count():
    table, black, white = after("f5 f6 e6")
    black.resign()
    assert table.winners == [["white"], ["black"]] and white.view["forfeited_by"] == "black"


def test_medium_beats_the_greedy_bot():
    medium = bot_named(PracticeTable(Reversi).ruleset, "Medium")
    assert list(outcomes(Reversi, medium, greedy.Reversi, range(1))) == ["won"]


def test_the_check_finds_nothing():
    report = check_game(Reversi, games=2)
    assert report.ok, report
