import json
from collections import Counter
from random import Random

import pytest

from frivolity.cli import main
from frivolity.game import Game, Move, RandomBot, SearchBot, hook, move, no_secrets
from frivolity.game.ruleset import Ruleset
from frivolity.games.fourinarow import FourInARow
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable
from frivolity.kit.duel import outcomes
from frivolity.protocol.errors import Fault
from frivolity.table.simulation import Simulation
from tests.table.driver import ANN, Driver


def searcher(playouts, seconds=1000):
    return type("Searcher", (SearchBot,), {"name": "S", "playouts": playouts, "seconds": seconds})


class Dice(Game):
    """Each seat in turn takes 2, or what a die shows. The first to 12 wins."""

    name, uri, seats = "Dice", "urn:dice", ("a", "b")

    def start(self):
        self.score = {seat: self.random.randint(0, 3) for seat in self.players}
        self.turn = "a"

    @hook
    def waiting_for(self):
        return self.turn

    @hook
    def view(self, viewer):
        return self.score

    def legal_moves(self, seat):
        return [Move("take", True), Move("take", False)]

    @move
    def take(self, seat: str, roll: bool):
        self.score[seat] += self.random.randint(1, 6) if roll else 2
        self.turn = "b" if seat == "a" else "a"
        if self.score[seat] >= 12:
            self.finish(seat, self.turn)


@no_secrets
class OpenDice(Dice):
    pass


def test_a_game_without_secrets_gets_three_levels_after_its_own_bots():
    def names(game):
        return [bot.name for bot in Ruleset(game).bots.values()]

    assert names(FourInARow) == ["Medium", "Easy", "Hard", "Random"]
    assert names(TicTacToe) == ["Random", "Random II", "Medium", "Easy", "Hard"]


def test_a_subclass_may_have_secrets():
    class Blind(OpenDice):
        pass

    assert list(Ruleset(Blind).bots.values()) == [RandomBot]
    with pytest.raises(Fault, match="secrets"):
        PracticeTable(Blind).start()[0].call("frivolity.get_history")


def test_the_history_rebuilds_the_past_but_has_no_seed_of_the_future():
    table = PracticeTable(OpenDice)
    a, b = table.start()
    a.play("take", True)
    history = b.call("frivolity.get_history")["steps"]
    match = table._table.match
    assert match.context.seed.removeprefix("hashed:") not in json.dumps(history)
    assert match.step_seed(2) not in json.dumps(history)
    position = Simulation(OpenDice, history)
    assert position.game.score == table.game.score
    futures = set()
    for seed in range(40):
        fork = position.fork(Random(seed))
        fork.make("b", Move("take", True))
        futures.add(fork.game.score["b"] - position.game.score["b"])
    assert futures == {1, 2, 3, 4, 5, 6}


def test_a_game_from_before_the_declaration_keeps_its_chance_and_its_seed():
    d, undisturbed = Driver(Dice).start(), Driver(Dice).start()
    d.restart(OpenDice)
    for each in (d, undisturbed):
        each.call(ANN, "game.take", True)
    assert d.journal == undisturbed.journal
    assert "seed" not in json.dumps(d.call(ANN, "frivolity.get_history"))


def test_the_search_weighs_chance():
    choices = {}
    for seed in range(12):
        table = PracticeTable(OpenDice, seed)
        players = dict(zip("ab", table.start(), strict=True))
        while table.in_play:
            seat, score = table.game.turn, dict(table.game.score)
            needs, rival_needs = 12 - score.pop(seat), 12 - score.popitem()[1]
            if needs > 1 and rival_needs <= 2:
                choices[needs] = players[seat].consult(searcher(150))
            players[seat].play(players[seat].consult())
    assert choices[2] == Move("take", False)
    assert choices[3] == choices[4] == Move("take", True)


def test_the_search_lets_time_pass():
    @no_secrets
    class Fuse(Dice):
        @move
        def take(self, seat: str, roll: bool):
            self.turn, self.order = (), ("a", "b") if roll else ("b", "a")
            self.set_timer("fuse", 5)

        def timer_expired(self, name):
            self.finish(*self.order)

    assert PracticeTable(Fuse).start()[0].consult(searcher(5)) == Move("take", True)


class Walk(Game):
    """Each seat in turn adds a digit to a number. Random play takes too long to tell anything."""

    name, uri, seats = "Walk", "urn:walk", ("a", "b")

    def start(self):
        self.digits = ""

    @hook
    def waiting_for(self):
        return self.seats[len(self.digits) % 2]

    def legal_moves(self, seat):
        return [Move("add", digit) for digit in "012"]

    @move
    def add(self, seat: str, digit: str):
        self.digits += digit

    def worth(self):
        """`0` looks best and has the best mean, but `b` has one reply that refutes it."""
        a = 0.3 if self.digits[:2] == "02" else {"0": 0.95, "1": 0.6, "2": 0.4}[self.digits[0]]
        return {"a": a, "b": 1 - a}


def test_the_search_follows_an_evaluation_to_the_best_reply():
    @no_secrets
    class Evaluated(Walk):
        search_evaluation = Walk.worth

    a, _ = PracticeTable(Evaluated).start()
    assert a.consult(searcher(3)) == Move("add", "0")
    assert a.consult(searcher(12)) == Move("add", "1")


@pytest.mark.parametrize(("playouts", "best"), [(40, "0"), (600, "1")])
def test_the_search_uses_a_games_playout_and_later_looks_for_replies(playouts, best):
    @no_secrets
    class PlayedOut(Walk):
        def search_playout(self, random):
            return self.worth()

    assert PracticeTable(PlayedOut).start()[0].consult(searcher(playouts)) == Move("add", best)


def test_a_guided_search_that_is_far_ahead_stops_early():
    evaluated = []

    @no_secrets
    class Won(Walk):
        def search_evaluation(self):
            evaluated.append(self.digits)
            return {"a": 0.9, "b": 0.1}

    PracticeTable(Won).start()[0].consult(searcher(5000))
    assert len(evaluated) == 200


def test_the_search_stops_when_its_time_is_up():
    red, _ = PracticeTable(FourInARow).start()
    assert red.consult(searcher(10**9, seconds=0.01)) in red.legal_moves()


@pytest.mark.parametrize("seat", "xo")
def test_the_search_loses_no_line_of_tic_tac_toe(seat):
    def explore(cells):
        table = PracticeTable(TicTacToe)
        players = dict(zip("xo", table.start(), strict=True))
        for number, cell in enumerate(cells):
            players["xo"[number % 2]].play("mark", cell)
        if not table.in_play:
            assert seat in table.winners[0], cells
            return
        mover = players[table.game.turn]
        moves = [mover.consult(searcher(2000))] if mover.seat == seat else mover.legal_moves()
        for each in moves if cells or seat == "x" else [moves[0], moves[1], moves[4]]:
            explore([*cells, *each.args])

    explore([])


def test_a_small_search_beats_the_random_bot_at_four_in_a_row():
    assert Counter(outcomes(FourInARow, searcher(60), RandomBot, range(6))) == {"won": 6}


def test_the_duel_command_counts_results(capsys):
    assert main(["game", "duel", "fourinarow", "easy", "Random", "--games", "2"]) == 0
    assert capsys.readouterr().out == "Easy against Random: won 2, tied 0, lost 0\n"
    assert main(["game", "duel", "tictactoe", "Hard", "Nobody"]) == 1
    assert "Medium, Easy, Hard" in capsys.readouterr().err
