"""Time is earned once for each turn, however many calls it takes and whoever has the next."""

from random import Random

import pytest

from frivolity.game import Game, Move, move
from frivolity.game.ruleset import load_ruleset
from frivolity.games.backgammon import Backgammon
from frivolity.games.chess import Chess
from frivolity.games.werewolf import Werewolf
from frivolity.table import turns
from frivolity.table.table import NOTICE
from tests.table.driver import ANN, BOB, Driver

PEOPLE = [f"p{number}@x/home" for number in range(6)]
RAPID, DAILY = {"bank": 600, "increment": 10}, {"per_move": 86400}
PACES = pytest.mark.parametrize("terms", [RAPID, DAILY], ids=["live", "slow"])


def started(game, terms):
    people = PEOPLE[: len(game.seats)]
    d = Driver(game, people=people).start(*people, terms=terms)
    d.wait(NOTICE)
    return d


def think_and_move(d, choose):
    """Returns the mover, its move, and whether that left it more time than it had just before."""
    seat = turns.current(d.table).waiting[0]
    jid = next(each.jid for each in d.table.players.seated() if each.seat == seat)
    d.wait(1)
    before = d.get("turn")["clocks"][seat]
    name, *args = choose(d.call(jid, "frivolity.get_moves")["expected"])
    assert d.call(jid, f"game.{name}", *args) is None
    if not d.table.playing:
        return seat, name, None
    after = d.get("turn")["clocks"][seat]
    assert after in (before, d.table.terms.per_move or before + d.table.terms.increment)
    return seat, name, after > before


@PACES
def test_backgammons_opening_roll_earns_time_once(terms):
    d = started(Backgammon, terms)
    assert [think_and_move(d, min)[2] for _ in range(2)] == [False, True]


@PACES
def test_a_backgammon_turn_earns_time_when_its_dice_are_spent(terms):
    d, random, seen = started(Backgammon, terms), Random(1), set()
    game = d.table.match.game

    def choose(moves):
        return ["take"] if ["take"] in moves else random.choice(moves)

    while d.table.playing:
        d.told(PEOPLE[0])
        seat, name, earned = think_and_move(d, choose)
        if earned is None:
            break
        since = [method for method, *_ in d.told(PEOPLE[0])]
        rolls_again = name == "move_checker" and "game.rolled" in since
        goes_on = game.turn == seat and game.decision == "move" and not rolls_again
        was_blocked = "game.cannot_move" in since
        assert earned == (name != "double" and (was_blocked or not goes_on))
        seen.add((name, earned, game.turn == seat))
    assert seen >= {("double", False, False), ("roll", False, True), ("move_checker", True, True)}


@PACES
@pytest.mark.parametrize("name", ["chess", "fourinarow", "hearts", "liarsdice", "rps", "tictactoe"])
def test_where_a_move_is_a_turn_each_earns_time_even_if_the_seat_goes_again(name, terms):
    d, random = started(load_ruleset(name).game, terms), Random(0)
    for _ in range(60):
        if d.table.playing:
            choose = min if name == "rps" else random.choice
            assert think_and_move(d, choose)[2] in (True, None)


@pytest.mark.parametrize("last_role", ["werewolf", "villager"])
def test_the_vote_that_ends_the_day_earns_the_same_whatever_the_role(last_role):
    d = started(Werewolf, RAPID)
    game, jids = d.table.match.game, {each.seat: each.jid for each in d.table.players.seated()}
    victim, last = game.holders("villager")[-1], game.holders(last_role)[0]
    voters = [*[seat for seat in jids if seat not in (victim, last)][:3], last]
    for seat in voters:
        d.call(jids[seat], "game.select", victim)
    assert {d.table.playing.clocks.banks[seat] for seat in voters} == {610}


class Stride(Game):
    """A turn is three steps. It says nothing to the clocks."""

    name, uri, seats = "Stride", "urn:stride", ("a", "b")

    def start(self):
        self.steps = 0

    @move
    def step(self, seat: str):
        self.steps += 1

    def legal_moves(self, seat):
        return [Move("step")] if seat == self.players[self.steps // 3 % len(self.players)] else []


class Stroll(Stride):
    seats = ("a",)


@PACES
@pytest.mark.parametrize(
    ("game", "earned"), [(Stride, [False, False, True] * 2), (Stroll, [True] * 6)]
)
def test_by_default_a_turn_lasts_until_another_seat_is_waited_for(game, earned, terms):
    d = started(game, terms)
    assert [think_and_move(d, min)[2] for _ in range(6)] == earned


@pytest.mark.parametrize(("terms", "tag"), [(RAPID, "600+10"), (DAILY, "1/86400"), (None, "-")])
def test_pgn_gives_the_tables_terms(terms, tag):
    d = Driver(Chess).start(terms=terms)
    d.call(ANN, "game.move_piece", "e2e4")
    d.call(BOB, "game.move_piece", "e7e5")
    d.restart()
    d.call(ANN, "game.resign")
    assert f'[TimeControl "{tag}"]' in d.record["history"]
