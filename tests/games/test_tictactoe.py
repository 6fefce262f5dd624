import functools
from collections import Counter
from random import Random

import pytest

from frivolity.game import Call, Refusal
from frivolity.game.bot import decide
from frivolity.game.game import Situation
from frivolity.game.ruleset import Ruleset
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable
from frivolity.table.match import Entry, Match, opening


def after(*cells):
    table = PracticeTable(TicTacToe)
    players = table.start()
    for number, cell in enumerate(cells):
        players[0].told()
        players[number % 2].play("mark", cell)
    return table, *players


def test_the_game_tree_has_the_published_size():
    """255,168 games over 5,478 positions: x wins 131,184, o wins 77,904, and 46,080 are drawn."""
    ruleset = Ruleset(TicTacToe)

    @functools.cache
    def outcomes(xs, os):
        match = Match(ruleset)
        match.play(opening({}, ruleset.seats, "seed"))
        # In any order of these cells but the true one, a line might be finished early.
        for number, cell in enumerate(routes[xs, os]):
            match.play(Entry(0, "xo"[number % 2], "mark", [cell]))
        if result := match.context.result:
            return Counter(["".join(result.places[0])])
        total = Counter()
        for seat in "xo":
            for (cell,) in (move.args for move in match.game.legal_moves(seat)):
                position = (xs | {cell}, os) if seat == "x" else (xs, os | {cell})
                routes.setdefault(position, (*routes[xs, os], cell))
                total += outcomes(*position)
        return total

    empty = frozenset(), frozenset()
    routes = {empty: ()}
    assert outcomes(*empty) == {"x": 131_184, "o": 77_904, "xo": 46_080}
    assert len(routes) == 5478


@pytest.mark.parametrize(
    ("cells", "last_call", "winners"),
    [
        ((2, 3, 0, 4, 1), Call("win", "x", 0, 1, 2), [["x"], ["o"]]),
        ((0, 6, 1, 4, 8, 2), Call("win", "o", 2, 4, 6), [["o"], ["x"]]),
        # The last mark fills the board and makes a row and a column. The row is named.
        ((1, 4, 2, 5, 3, 7, 6, 8, 0), Call("win", "x", 0, 1, 2), [["x"], ["o"]]),
        ((4, 0, 8, 2, 1, 7, 3, 5, 6), Call("tie"), [["x", "o"]]),
    ],
)
def test_an_ending_follows_the_last_mark(cells, last_call, winners):
    table, x, _ = after(*cells)
    assert x.told() == [Call("mark", "x" if len(cells) % 2 else "o", cells[-1]), last_call]
    assert table.winners == winners


@pytest.mark.parametrize(
    ("seat", "cell", "token"),
    [
        ("x", 9, "volity.not_your_turn"),
        ("o", 9, "game.invalid_location"),
        ("o", -1, "game.invalid_location"),
        ("o", 4, "game.already_marked"),
    ],
)
def test_refusals(seat, cell, token):
    _, x, o = after(4)
    with pytest.raises(Refusal, match=token):
        (x if seat == "x" else o).play("mark", cell)


def test_a_burst_lists_the_cells_in_order_and_then_the_turn():
    table, *_ = after(8, 0, 4)
    marks = [Call("mark", "o", 0), Call("mark", "x", 4), Call("mark", "x", 8)]
    assert table.join().told() == [*marks, Call("must_mark", "o")]


def test_nothing_is_said_on_a_resume():
    table, x, _ = after(4)
    x.call("volity.suspend_game")
    x.told()
    table.ready()
    assert (table.state, x.told()) == ("active", [])


@pytest.mark.parametrize("bot", TicTacToe.bots)
def test_a_bot_needs_only_a_burst_to_pick_any_free_cell_on_its_turn(bot):
    _, _, o = after(8, 0, 4)
    heard = o.recover()
    moves = [decide(bot, Situation("o", heard, []), Random(seed)) for seed in range(60)]
    assert {move.args[0] for move in moves} == {1, 2, 3, 5, 6, 7}
    assert decide(bot, Situation("x", heard, []), Random(0)) is None
