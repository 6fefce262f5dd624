"""Blocks and sanctions hold at the table, a challenge is for certain people, and seats are fair."""

from collections import Counter

import msgspec
import pytest

from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.standings import Standing
from frivolity.protocol.states import State
from frivolity.protocol.table_spec import TableSpec
from frivolity.table import booking, effects, events
from frivolity.table.snapshot import seats_of
from tests.table.driver import ANN, BOB, EVE, LIVE, SLOW, Driver
from tests.table.test_booking import booked

BLOCK, BAN = Standing("ann@x", blocks=["bob@x"]), Standing("ann@x", banned_until=9)
DELETION, MUTE = Standing("ann@x", is_deleted=True), Standing("ann@x", muted_until=9)
CHALLENGE = {"kind": "challenge", "id": "1"}


def impose(d, standing):
    d.table.policy.standings.put(standing)
    d.happen(events.StandingsChanged())


def waiting_slowly():
    d = Driver()
    d.seat(ANN)
    d.call(ANN, "frivolity.set_terms", SLOW)
    return d


def played(terms):
    d = Driver().start(terms=terms)
    d.call(ANN, "game.mark", 0)
    d.call(BOB, "game.mark", 1)
    return d


def states(d):
    return [each.state for each in booking.challenges("t", d.table)]


@pytest.mark.parametrize("is_booked", [True, False])
def test_a_declined_challenge_gives_no_game_against_a_stranger(is_booked):
    d = booked(terms=SLOW, origin=CHALLENGE) if is_booked else waiting_slowly()
    if not is_booked:
        d.call(ANN, "frivolity.reserve", "o", "bob@x")
        d.call(ANN, "ready")
        d.leave(ANN)
    d.call(BOB, "frivolity.answer_seat", False)
    d.join(EVE)
    d.call(EVE, "sit", EVE, "o")
    d.call(EVE, "ready")
    assert not d.all(effects.Authorize)


def test_the_blocked_cannot_sit_down_with_a_blocker_who_is_ready_and_away():
    d = waiting_slowly()
    impose(d, BLOCK)
    d.call(ANN, "ready")
    d.leave(ANN)
    d.join("bob@x/bot", is_bot=True)
    for jid in (BOB, "bob@x/bot"):
        assert d.call(jid, "sit", jid, "o") == Code.FORBIDDEN
    d.call(EVE, "sit", EVE, "o")
    d.call(EVE, "ready")
    assert d.state is State.AUTHORIZING


@pytest.mark.parametrize("standing", [BLOCK, BAN, DELETION])
def test_a_standing_that_changes_while_a_game_is_authorized_stops_it(standing):
    d = Driver()
    d.seat(ANN, BOB)
    d.all_ready()
    d.table.policy.standings.put(standing)
    d.happen(events.Allowed("seed"))
    assert d.state is State.SETUP and not d.table.playing


@pytest.mark.parametrize("has_left", [True, False])
def test_the_blocked_cannot_summon_a_blocker_by_rematch_or_readiness(has_left):
    d = played(SLOW)
    if has_left:
        d.leave(ANN)
    d.call(BOB, "frivolity.resign")
    impose(d, BLOCK)
    for call in ("frivolity.rematch", "unready", "ready"):
        d.call(BOB, call)
        assert not any(it.waited_for for at, it in seats_of(d.table).items() if at == "ann@x")
    assert not states(d)


@pytest.mark.parametrize("standing", [BLOCK, BAN, DELETION, MUTE])
def test_what_would_stop_a_challenge_or_an_invitation_being_made_ends_it(standing):
    challenged, invited = booked(terms=SLOW, origin=CHALLENGE), waiting_slowly()
    invited.call(ANN, "frivolity.keep_invitation", "bob@x")
    for d in (challenged, invited):
        d.restart()
        assert states(d) == ["open"]
        impose(d, standing)
        assert states(d) == ["void"]


def test_a_block_is_no_way_round_a_tournaments_draw_but_a_ban_holds():
    d = booked(origin={"kind": "tournament", "id": "1", "exempt": True})
    impose(d, BLOCK)
    assert not d.table.closed
    impose(d, BAN)
    assert d.table.closed == "void" and d.table.booking.missing == ["x"]


def test_a_deleted_member_resigns_and_a_rematch_keeps_no_seat_for_them():
    d = played(SLOW)
    d.leave(ANN)
    impose(d, DELETION)
    assert d.record["forfeits"] == [{"seat": "x", "reason": "resigned"}]
    d.call(BOB, "frivolity.rematch")
    assert list(seats_of(d.table)) == ["bob@x"]


def test_a_slow_rematch_is_not_for_a_stranger_if_the_opponent_then_leaves():
    d = played(SLOW)
    d.call(BOB, "frivolity.resign")
    d.call(ANN, "frivolity.rematch")
    for jid in (ANN, BOB):
        d.leave(jid)
    assert d.call(EVE, "sit", EVE, "x") == Code.FORBIDDEN and states(d) == ["open"]


def test_a_muted_player_can_accept_a_slow_rematch_and_asking_for_one_closes_no_table():
    d = played(SLOW)
    d.call(BOB, "frivolity.resign")
    impose(d, MUTE)
    assert d.call(ANN, "frivolity.rematch") and not d.table.closed
    for jid in (BOB, ANN):
        assert d.call(jid, "frivolity.rematch") is None
    assert d.state is State.AUTHORIZING


def test_a_guest_cannot_sit_at_a_rated_table():
    d = Driver(is_guest="eve@x".__eq__)
    d.seat(ANN)
    d.call(ANN, "frivolity.set_terms", LIVE | {"rated": True})
    assert d.call(EVE, "sit", EVE) == d.call(ANN, "sit", EVE) == Fault.of("rated_guest").code
    assert d.call(BOB, "sit", BOB) == "o"


@pytest.mark.parametrize("is_aborted", [True, False])
def test_a_rematch_has_an_origin_and_swaps_seats_unless_the_game_was_aborted(is_aborted):
    d = Driver().start(terms=LIVE) if is_aborted else played(LIVE)
    d.call(ANN, "frivolity.resign")
    first = d.record["game_id"]
    d.restart()
    d.effects.clear()
    for jid in (ANN, BOB):
        d.call(jid, "frivolity.rematch")
    d.happen(events.Allowed("seed"))
    d.call(ANN, "frivolity.resign")
    assert d.record["seats"]["x"] == ["ann@x" if is_aborted else "bob@x"]
    assert d.record["origin"] == {"kind": "rematch", "id": first}


def test_seats_are_drawn_by_lot_and_evened_out():
    def first(recent, seat=""):
        table = Driver(people=()).table
        seats = [{"account": "ann@x", "seat": seat}, {"account": "bob@x"}]
        spec = msgspec.convert({"key": "k", "seats": seats, "is_by_lot": True}, TableSpec)
        booking.arrange(table, spec, recent)
        return table.reserved["x"]

    assert len(Counter(first({}) for _ in range(40))) == 2
    assert {first({"ann@x": "xxo", "bob@x": "xo"}) for _ in range(20)} == {"bob@x"}
    assert first({"ann@x": "xxx"}, seat="x") == "ann@x"
