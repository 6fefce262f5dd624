"""A table that was made from a spec keeps to it, whoever asks."""

import msgspec
import pytest

from frivolity.games.chess import Chess
from frivolity.games.liarsdice import LiarsDice
from frivolity.games.tictactoe import TicTacToe
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.states import State
from frivolity.protocol.table_spec import TableSpec
from frivolity.table import booking, effects, events
from frivolity.table.snapshot import seats_of
from tests.table.driver import ANN, BOB, EVE, LIVE, SLOW, Driver

ORIGIN = {"kind": "tournament", "id": "7"}


def booked(game=TicTacToe, agreed=("ann@x",), **spec):
    driver = Driver(game, people=())
    seats = [{"account": each, "agreed": each in agreed} for each in ("ann@x", "bob@x")]
    spec = {"key": "k", "seats": seats, "terms": LIVE, "origin": ORIGIN, "start_within": 500} | spec
    booking.arrange(driver.table, msgspec.convert(spec, TableSpec))
    driver.happen(events.Rejoined({}))
    driver.restart()
    return driver


def join(driver, *people):
    for jid in people:
        driver.join(jid)
    return driver


def test_only_the_named_take_the_seats_and_nobody_frees_them():
    d = join(booked(LiarsDice), ANN, BOB, EVE)
    first, second, spare = d.table.ruleset.seats[:3]
    for caller, *call in (
        *((EVE, "sit", EVE, seat) for seat in (first, second, spare)),
        (EVE, "frivolity.take_seat", first),
        (EVE, "frivolity.answer_seat", True),
        (EVE, "frivolity.answer_seat", False),
        (BOB, "sit", BOB, spare),
        (ANN, "frivolity.reserve", second, ""),
        (ANN, "frivolity.reserve", spare, "eve@x"),
        (ANN, "frivolity.remove_player", BOB),
    ):
        assert d.call(caller, *call) == Code.FORBIDDEN, call
    assert d.call(BOB, "sit", BOB) == second
    assert d.call(ANN, "stand", BOB) == Code.FORBIDDEN
    assert join(booked(LiarsDice, has_open_seats=True), EVE).call(EVE, "sit", EVE) == spare


def test_what_is_locked_stays_and_any_other_change_undoes_agreement():
    d = join(booked(Chess, options={}), ANN)
    for call in ("frivolity.set_terms", SLOW), ("game.minutes", 1), ("record_games", False):
        assert d.call(ANN, *call) == Code.FORBIDDEN

    d = join(booked(terms=SLOW), BOB)
    d.call(BOB, "sit", BOB)
    assert d.call(BOB, "frivolity.set_terms", LIVE) == Code.FORBIDDEN
    assert d.call(BOB, "record_games", False) is None
    d.call(BOB, "ready")
    assert d.state is State.SETUP
    d.call(ANN, "frivolity.answer_seat", True)
    assert d.state is State.AUTHORIZING


def test_a_live_game_starts_once_all_have_agreed_and_come_and_its_record_has_the_origin():
    d = booked()
    assert [each.challenged for each in seats_of(d.table).values()] == [False, True]
    assert d.call(BOB, "frivolity.answer_seat", True) is None
    assert join(d, BOB, EVE).state is State.SETUP
    join(d, ANN).happen(events.Allowed("seed"))
    assert d.table.playing.history == {"x": ["ann@x"], "o": ["bob@x"]}
    assert d.call(BOB, "frivolity.answer_seat", True) is None
    assert d.call(BOB, "frivolity.answer_seat", False) == ["volity.game_in_progress"]
    d.restart()
    d.call(BOB, "frivolity.resign")
    assert d.record["origin"] == ORIGIN
    assert d.call(ANN, "frivolity.set_terms", SLOW) is None


@pytest.mark.parametrize("way_out", [("unready",), ("stand", ANN)])
def test_agreement_can_be_taken_back(way_out):
    d = join(booked(agreed=("ann@x", "bob@x")), ANN)
    d.call(ANN, *way_out)
    assert join(d, BOB).state is State.SETUP


def test_a_slow_game_starts_with_nobody_there():
    d = booked(terms=SLOW)
    d.call(BOB, "frivolity.answer_seat", True)
    d.happen(events.Allowed("seed"))
    assert join(d, ANN).call(ANN, "game.mark", 4) is None
    assert list(d.table.players) == ["bob@x", ANN]


def test_a_game_that_starts_at_once_runs_the_clock_of_one_who_never_comes():
    d = booked(agreed=("ann@x", "bob@x"), starts_at_once=True)
    d.happen(events.Allowed("seed"))
    assert join(d, ANN).call(ANN, "game.mark", 4) is None
    d.wait(1000)
    assert [each["seat"] for each in d.record["forfeits"]] == ["o"]


def test_a_start_that_is_refused_is_not_tried_for_ever():
    d = booked(agreed=("ann@x", "bob@x"), terms=SLOW)
    d.happen(events.Refused(Refusal("volity.prepare_game_failure")))
    assert d.state is State.SETUP


def test_declining_closes_the_table():
    d = booked(terms=SLOW)
    assert d.call(BOB, "frivolity.answer_seat", False) is None
    assert d.table.closed and d.restored().booking.missing == ["o"]
    assert not d.all(effects.Authorize)


@pytest.mark.parametrize(
    "terms, present, missing",
    [(LIVE, [], ["x", "o"]), (LIVE, [ANN, BOB], ["o"]), (SLOW, [], ["o"])],
)
def test_a_table_that_does_not_start_in_time_closes_and_says_who_did_not_come(
    terms, present, missing
):
    d = join(booked(terms=terms), *present)
    d.wait(499)
    assert not d.table.closed
    d.wait(1)
    assert d.table.closed and (d.news["kind"], d.news["seats"]) == ("not_started", missing)


def test_a_private_table_admits_only_its_players():
    d = join(booked(visibility="private"), BOB, EVE)
    assert list(d.table.players) == [BOB] and not d.table.is_visible


@pytest.mark.parametrize(
    "wrong, cause",
    [
        ({"key": ""}, "needs a key"),
        ({"seats": []}, "no seats"),
        ({"seats": [{"account": "ann@x"}]}, "empty_seats"),
        ({"seats": [{"account": "ann@x"}] * 2}, "only one seat"),
        ({"seats": [{"account": ANN}]}, "bare JID"),
        ({"seats": [{"account": "ann@x", "seat": "red"}]}, "no such seat"),
        ({"options": {"colour": 1}}, "colour"),
        ({"options": {"minutes": 5}}, "one clock"),
        ({"starts_at_once": True}, "all agreed"),
    ],
)
def test_a_spec_that_cannot_work_is_refused_with_the_cause(wrong, cause):
    with pytest.raises((Fault, Refusal), match=cause):
        booked(Chess, **wrong)


def test_a_slow_rematch_is_booked_for_the_player_who_has_left():
    d = Driver().start(terms=SLOW)
    d.call(ANN, "game.mark", 0)
    d.call(BOB, "game.mark", 1)
    d.leave(BOB)
    d.call(ANN, "frivolity.resign")
    first = d.record["game_id"]
    d.call(ANN, "frivolity.rematch")
    d.leave(ANN)
    assert d.call(EVE, "sit", EVE, "x") == Code.FORBIDDEN
    d.call(BOB, "frivolity.answer_seat", True)
    d.happen(events.Allowed("seed"))
    assert d.table.playing.history == {"x": ["bob@x"], "o": ["ann@x"]}
    assert d.table.booking.origin == {"kind": "rematch", "id": first}
