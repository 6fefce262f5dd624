import pytest

from frivolity.game import Call, Game, move
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable


class Kitchen(Game):
    name = "Kitchen"
    uri = "https://example.org/kitchen"
    seats = ("cook",)

    def start(self):
        self.rung = []

    @move
    def wind(self, seat: str, name: str, seconds: float):
        self.set_timer(name, seconds)

    @move
    def stop(self, seat: str, name: str):
        self.cancel_timer(name)

    @move
    def peek(self, seat: str, name: str):
        self.tell("left", self.time_left(name) or 0)

    def timer_expired(self, name):
        self.rung.append((name, self.now))
        self.tell("ring", name)


@pytest.fixture
def table():
    return PracticeTable(Kitchen)


@pytest.fixture
def cook(table):
    (cook,) = table.start()
    cook.play("wind", "egg", 60)
    return cook


def test_timers_fire_in_order_each_at_its_own_time(table, cook):
    cook.play("wind", "tea", 20)
    table.advance(19)
    assert cook.told() == []
    table.advance(1000)
    assert cook.told() == [Call("ring", "tea"), Call("ring", "egg")]
    assert table.game.rung == [("tea", 20), ("egg", 60)]


def test_setting_a_timer_again_replaces_it(table, cook):
    table.advance(50)
    cook.play("wind", "egg", 60)
    table.advance(1000)
    assert table.game.rung == [("egg", 110)]


def test_a_cancelled_timer_never_fires(table, cook):
    cook.play("stop", "egg")
    table.advance(1000)
    assert (table.game.rung, table.game.time_left("egg")) == ([], None)


def test_a_suspension_stops_the_clock(table, cook):
    table.advance(45)
    cook.call("volity.suspend_game")
    table.advance(5000)
    table.restart()
    table.ready()
    cook.play("peek", "egg")
    assert cook.told() == [Call("left", 15)]
    table.advance(15)
    assert table.game.rung == [("egg", 60)]


def test_an_expiry_is_journalled_so_a_restart_neither_loses_nor_repeats_it(table, cook):
    table.advance(100)
    table.restart()
    table.advance(1000)
    assert table.game.rung == [("egg", 60)]


def test_a_running_timer_survives_a_restart(table, cook):
    table.advance(45)
    cook.play("peek", "egg")
    table.restart()
    table.advance(14)
    assert table.game.rung == []
    table.advance(1)
    assert table.game.rung == [("egg", 60)]


def test_the_clock_runs_while_a_player_is_away(table, cook):
    cook.leave()
    table.advance(60)
    assert table.game.rung == [("egg", 60)]


def test_a_timer_needs_a_positive_time(cook):
    with pytest.raises(ValueError, match="positive"):
        cook.play("wind", "egg", 0)


def test_a_practice_table_under_terms_has_clocks_and_forfeits():
    table = PracticeTable(TicTacToe, terms={"bank": 60, "increment": 2})
    x, o = table.start()
    x.play("mark", 4)
    o.play("mark", 0)
    table.restart()
    table.advance(10)
    assert table.turn == {"waiting": ["x"], "clocks": {"x": 52, "o": 62}}
    table.advance(52)
    assert table.winners == [["o"], ["x"]]
    table.ready()
    o.resign()
    assert table.records[-1]["aborted"]
