import pytest

from frivolity.game import Call, Refusal
from frivolity.games.fourinarow import FourInARow
from frivolity.kit import PracticeTable, check_game

NO_LINE = "010101101010" + "232323323232" + "454545545454" + "666666"


def played(columns):
    table = PracticeTable(FourInARow)
    red, yellow = table.start()
    for index, column in enumerate(columns):
        (yellow if index % 2 else red).play("drop", int(column))
    return table, red, yellow


def test_discs_stack_and_everyone_gets_the_view():
    table, red, _ = played("33")
    view = {
        "columns": [[], [], [], ["red", "yellow"], [], [], []],
        "turn": "red",
        "last": [3, 1],
        "line": [],
    }
    assert red.told()[-1] == Call("view", view)
    assert table.join().recover() == [Call("view", view)]


@pytest.mark.parametrize(
    ("columns", "winner", "line"),
    [
        ("0101010", "red", [[0, 0], [0, 1], [0, 2], [0, 3]]),
        ("03041506", "yellow", [[3, 0], [4, 0], [5, 0], [6, 0]]),
        ("01123223363", "red", [[0, 0], [1, 1], [2, 2], [3, 3]]),
        ("65543443303", "red", [[3, 3], [4, 2], [5, 1], [6, 0]]),
        ("001133442", "red", [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0]]),
    ],
)
def test_a_line_wins(columns, winner, line):
    table, red, _ = played(columns)
    assert table.winners[0] == [winner]
    assert red.view["line"] == line


def test_a_line_does_not_wrap_round_the_edge():
    table, _, _ = played("5566110")
    assert table.in_play


def test_a_full_grid_with_no_line_is_a_draw():
    table, _, _ = played(NO_LINE)
    assert table.winners == [["red", "yellow"]]


@pytest.mark.parametrize(
    ("column", "token"),
    [(2, "game.column_full"), (7, "game.no_such_column"), (-1, "game.no_such_column")],
)
def test_a_column_that_takes_no_disc(column, token):
    _, red, _ = played("222222")
    with pytest.raises(Refusal) as caught:
        red.play("drop", column)
    assert caught.value.tokens == [token]
    assert [each.args[0] for each in red.legal_moves()] == [0, 1, 3, 4, 5, 6]


def test_players_take_turns():
    _, red, _ = played("3")
    with pytest.raises(Refusal) as caught:
        red.play("drop", 3)
    assert caught.value.tokens == ["volity.not_your_turn"]


def test_the_checker_finds_nothing():
    report = check_game(FourInARow, games=5)
    assert report.ok, report
