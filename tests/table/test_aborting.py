"""A game in which a seat never really played does not count, however it ends."""

import json

import pytest

from frivolity.game import Game, Move, hook, move
from frivolity.games.chess import Chess
from frivolity.games.liarsdice import LiarsDice
from frivolity.games.werewolf import Werewolf
from frivolity.table import effects
from tests.table.driver import ANN, BOB, EVE, LIVE, SLOW, Driver
from tests.table.games import Trio, Unlisted
from tests.table.test_clocks import VILLAGE

RATED = LIVE | {"rated": True}
ANY_TABLE = pytest.mark.parametrize("terms", [RATED, SLOW, None], ids=["live", "slow", "open"])
ENDINGS = {
    "white offers a draw": [(ANN, "game.offer_draw"), (BOB, "game.accept_draw")],
    "black offers a draw": [(BOB, "game.offer_draw"), (ANN, "game.accept_draw")],
    "white resigns": [(ANN, "game.resign")],
    "black resigns": [(BOB, "frivolity.resign")],
    "both offer, and black resigns": [
        (BOB, "game.offer_draw"),
        (ANN, "game.decline_draw"),
        (BOB, "frivolity.resign"),
    ],
}


def counts(d):
    aborted = d.record.get("aborted", False)
    assert d.record["finished"] != aborted == (d.news["reason"] == "aborted")
    if aborted:
        assert "aborted" in d.all(effects.Say)[-1].words
        assert len(d.record["winners"]) == 1 or "terms" not in d.record
    return not aborted


@ANY_TABLE
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("plies", [0, 1, 2])
def test_chess_counts_once_both_have_moved_a_piece(terms, ending, plies):
    d = Driver(Chess).start(terms=terms)
    for jid, uci in [(ANN, "e2e4"), (BOB, "e7e5")][:plies]:
        d.call(jid, "game.move_piece", uci)
    for call in ENDINGS[ending]:
        d.restart()
        assert d.call(*call) is None
    assert counts(d) == (plies == 2)


def test_offering_a_draw_and_running_out_of_time_is_not_playing():
    d = Driver(Chess).start(terms=RATED)
    d.call(ANN, "game.move_piece", "e2e4")
    d.call(BOB, "game.offer_draw")
    d.wait(100)
    assert not counts(d)


class Grab(Game):
    """Lists no moves. The first seat can win at once."""

    name, uri, seats = "Grab", "urn:grab", ("a", "b")

    def start(self):
        self.turn = "a"

    @hook
    def waiting_for(self):
        return self.turn

    @move
    def go(self, seat: str):
        self.turn = "b" if seat == "a" else "a"

    @move
    def grab(self, seat: str):
        self.finish(seat)

    @move(out_of_turn=True)
    def give_up(self, seat: str):
        self.finish("b" if seat == "a" else "a")


@ANY_TABLE
@pytest.mark.parametrize(
    ("calls", "counted"), [("grab", False), ("go give_up", False), ("go grab", True)]
)
def test_the_rules_own_ending(terms, calls, counted):
    d = Driver(Grab).start(terms=terms)
    for jid, name in zip((ANN, BOB), calls.split(), strict=False):
        d.call(jid, f"game.{name}")
    assert counts(d) == counted


class AllOptional(Unlisted):
    def legal_moves(self, seat):
        return [Move("go", optional=True)]


@pytest.mark.parametrize("game", [Unlisted, AllOptional])
def test_where_nobody_is_waited_for_any_move_is_playing(game):
    d = Driver(game).start(terms=LIVE)
    for jid in (ANN, BOB):
        d.call(jid, "game.go")
    d.call(ANN, "frivolity.resign")
    assert counts(d)


@ANY_TABLE
def test_a_wolf_that_is_hanged_before_it_or_everyone_has_voted_has_lost(terms):
    d = Driver(Werewolf, people=VILLAGE).start(*VILLAGE, terms=terms)
    (wolf,) = d.table.match.game.holders("werewolf")
    for voter in [each for each in d.table.players.seated() if each.seat != wolf][:4]:
        d.call(voter.jid, "game.select", wolf)
    assert counts(d)
    assert d.record["winners"][-1] == [wolf]


def test_a_seat_whose_first_turn_comes_after_another_is_out_can_still_be_a_no_show():
    d = Driver(LiarsDice, people=VILLAGE)
    d.seat(*VILLAGE)
    d.call(VILLAGE[0], "game.dice_each", 1)
    d.start(*VILLAGE, terms=RATED)
    jids = {each.seat: each.jid for each in d.table.players.seated()}
    for call in [("game.bid", 6, 6), ("game.challenge",), ("game.bid", 1, 2)]:
        assert d.call(jids[d.get("turn")["waiting"][0]], *call) is None
    assert d.table.eliminated
    d.wait(100)
    assert not counts(d)


@pytest.mark.parametrize("terms", [LIVE, None])
@pytest.mark.parametrize("all_play", [True, False])
def test_after_an_early_resignation_the_others_can_still_make_it_a_game(terms, all_play):
    d = Driver(Trio).start(ANN, BOB, EVE, terms=terms)
    d.call(ANN, "game.go")
    d.call(ANN, "frivolity.resign")
    for jid in (BOB, EVE)[: 1 + all_play]:
        d.call(jid, "game.go")
    d.call(BOB, "game.win")
    assert counts(d) == all_play


def test_a_stand_in_does_not_play_for_someone_who_resigned_at_once():
    d = Driver(Trio).start(ANN, BOB, EVE)
    d.call(ANN, "frivolity.resign")
    d.admit_bots()
    for jid in (*d.table.bots, BOB, EVE):
        assert d.call(jid, "game.go") is None
    d.call(BOB, "game.win")
    assert not counts(d)


@pytest.mark.parametrize("marks", [1, 2])
def test_a_game_that_an_earlier_release_stored_is_judged_by_its_journal(marks):
    d = Driver().start(terms=RATED)
    for jid, cell in [(ANN, 4), (BOB, 0)][:marks]:
        d.call(jid, "game.mark", cell)
    stored = json.loads(d.stored)
    del stored["playing"]["yet_to_play"]
    d.stored = json.dumps(stored)
    d.restart()
    d.call(ANN, "frivolity.resign")
    assert counts(d) == (marks == 2)
