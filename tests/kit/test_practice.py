import pytest

from frivolity.game import BadValue, Bot, Call, Game, Move, NotYourTurn, Option, move
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable
from tests.kit.broken import Count


class Envelopes(Game):
    name = "Envelopes"
    uri = "https://example.org/envelopes"
    seats = ("a", "b", "c")
    top = Option(1000, "Highest number", choices=range(1, 1001))

    def required_seats(self):
        return ["a", "b"]

    def start(self):
        self.numbers = {seat: self.random.randint(1, self.top) for seat in self.players}
        self.tell("dealt", len(self.players))
        for seat, number in self.numbers.items():
            self.tell("yours", number, to=seat)

    @move
    def share(self, seat: str, ways: int):
        self.numbers[seat] += 1
        self.tell("share", self.numbers[seat] // ways)


def test_each_viewer_is_told_only_their_own():
    table = PracticeTable(Envelopes)
    observer = table.join("olga")
    a, b = table.start("a", "b")
    numbers = table.game.numbers
    assert a.told() == [Call("dealt", 2), Call("yours", numbers["a"])]
    assert b.told() == [Call("dealt", 2), Call("yours", numbers["b"])]
    assert observer.told() == [Call("dealt", 2)]
    assert a.told() == []


def test_a_burst_has_the_options_and_then_the_viewers_past():
    a, _ = PracticeTable(Envelopes).start("a", "b", top=1)
    assert a.recover() == [Call("top", "", 1), Call("dealt", 2), Call("yours", 1)]


def test_the_seed_decides_the_game():
    def deal(seed):
        table = PracticeTable(Envelopes, seed)
        table.start()
        return table.game.numbers

    assert deal(1) == deal(1) != deal(2)


def test_a_refusal_and_a_bad_value_are_raised():
    _, o = PracticeTable(TicTacToe).start()
    with pytest.raises(NotYourTurn):
        o.play("mark", 4)
    with pytest.raises(BadValue):
        PracticeTable(Envelopes).start(top=0)


def test_a_bug_is_raised_as_itself_and_undone():
    table = PracticeTable(Envelopes)
    a, _ = table.start("a", "b", top=1)
    with pytest.raises(ZeroDivisionError):
        a.play("share", 0)
    assert table.game.numbers == {"a": 1, "b": 1}


def test_a_player_who_left_misses_calls_and_catches_up_on_return():
    table = PracticeTable(TicTacToe)
    x, o = table.start()
    o.told()
    o.leave()
    x.play("mark", 4)
    assert (table.state, o.told()) == ("disrupted", [])
    o.come_back()
    assert (table.state, o.seat) == ("active", "o")
    assert o.told() == [Call("mark", "x", 4), Call("must_mark", "o")]


def test_a_long_absence_suspends_the_game():
    table = PracticeTable(TicTacToe)
    _, o = table.start()
    o.leave()
    table.advance(179)
    assert table.in_play
    table.advance(1)
    assert table.state == "suspended"


def test_a_stand_in_finishes_an_absent_players_game():
    table = PracticeTable(TicTacToe)
    x, o = table.sit("x"), table.sit("o")
    x.call("volity.set_timeout_reaction", "bot")
    table.ready()
    o.leave()
    table.advance(180)
    (stand_in,) = (player for player in table.players.values() if player not in (x, o))
    assert (stand_in.seat, table.state) == ("o", "active")
    while table.in_play:
        player = x if x.consult() else stand_in
        player.play(player.consult())
    assert table.records[0]["finished"]


def test_a_restart_builds_the_same_game_anew():
    table = PracticeTable(Envelopes)
    a, *_ = table.start()
    a.play("share", 1)
    before = table.game
    table.restart()
    assert table.game is not before
    assert table.game.numbers == before.numbers


def test_the_free_bot_plays_only_what_its_seat_is_waited_for():
    table = PracticeTable(TicTacToe)
    x, o = table.start()
    x.play("mark", 4)
    assert o.legal_moves() == [Move("mark", cell) for cell in (0, 1, 2, 3, 5, 6, 7, 8)]
    assert {o.consult().args[0] for _ in range(100)} == {0, 1, 2, 3, 5, 6, 7, 8}
    assert x.consult() is None


@pytest.mark.parametrize("with_a_burst", [False, True])
def test_in_its_next_game_a_bot_knows_the_options_but_not_the_last_game(with_a_burst):
    class Opened(Envelopes):
        @move
        def move_(self, seat: str):
            self.finish(self.players)

    class Parrot(Bot):
        def start(self):
            self.heard = []

        def on_top(self, by, value):
            self.top = value

        def on_dealt(self, count):
            self.heard.append(count)

        def choose(self, moves):
            return Move("say", self.top, self.heard)

    table = PracticeTable(Opened)
    a, _ = table.start("a", "b", top=7)
    if with_a_burst:
        a.recover()
    a.play("move")
    table.ready()
    assert a.consult(Parrot) == Move("say", 7, [2])


def test_a_game_resumes_before_an_eliminated_seat_is_asked():
    class KnocksOut(Count):
        def then(self, seat):
            self.eliminate("b")

    table = PracticeTable(KnocksOut)
    a, _ = table.start()
    a.play("add", 1)
    a.call("volity.suspend_game")
    table.ready()
    assert table.in_play
