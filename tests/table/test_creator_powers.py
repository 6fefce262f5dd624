"""The creator's powers, and the limits on a table with nobody there."""

import pytest

from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, REFEREE, Driver
from tests.table.games import Trio

BOT = f"{REFEREE}-bot1"
LEE = "lee@x/home"


def expelled(d):
    return [each.jid for each in d.all(effects.Expel)]


def with_bots(d, count):
    for _ in range(count):
        d.call(ANN, "add_bot")
    d.admit_bots()
    return list(d.table.bots)


def test_the_creator_removes_a_pest_but_no_player():
    d = Driver().start()
    assert d.call(BOB, "frivolity.remove_player", EVE) == 607
    assert d.call(ANN, "frivolity.remove_player", BOB) == 607
    assert d.call(ANN, "frivolity.remove_player", EVE) is None
    d.restart()
    d.call(BOB, "invite_player", EVE)
    d.join("eve@x/other")
    assert expelled(d) == [EVE, "eve@x/other"]
    assert d.call("eve@x/other", "send_state")[0] == "volity.jid_not_present"
    d.call(ANN, "invite_player", EVE)
    d.join(EVE)
    assert EVE in d.table.players


def test_a_pest_can_be_removed_from_a_seat_taken_in_setup_or_in_a_suspension():
    for d in (Driver(), Driver().start()):
        d.call(ANN, "suspend_game")
        d.call(EVE, "sit", EVE, "x")
        assert d.call(ANN, "frivolity.remove_player", "eve@x") is None
        assert d.told(BOB)[-1] == ("player_stood", EVE)


def test_a_private_table_admits_those_who_were_there_or_are_invited():
    d = Driver()
    assert d.call(BOB, "frivolity.set_private", True) == 607
    d.call(ANN, "frivolity.set_private", True)
    d.leave(BOB)
    d.restart()
    for jid in (BOB, LEE):
        d.join(jid)
    assert (expelled(d), d.table.is_visible) == ([LEE], False)
    d.call(BOB, "invite_player", LEE)
    d.join(LEE)
    d.start(LEE, *with_bots(d, 1)).call(LEE, "frivolity.resign")
    assert d.record["hidden"] is True


def test_a_table_with_private_chat_stays_private():
    d = Driver()
    d.happen(events.Spoke(BOB))
    for private in (True, False, True):
        assert d.call(ANN, "frivolity.set_private", private) is None
    d.happen(events.Spoke(BOB))
    d.restart()
    assert d.call(ANN, "frivolity.set_private", False) == 609
    assert d.table.access.private


def test_going_private_in_mid_game_hides_no_result():
    d = Driver().start()
    d.call(ANN, "frivolity.set_private", True)
    d.call(ANN, "frivolity.resign")
    assert "hidden" not in d.record


def test_a_player_alone_with_bots_can_discard_the_game():
    d = Driver()
    d.start(BOB, *with_bots(d, 1))
    assert d.call(ANN, "frivolity.discard") == 607
    assert d.call(BOB, "frivolity.discard") is None
    assert (bool(d.table.closed), d.record["finished"], d.table.bots) == (True, False, {})


def test_only_its_creator_can_discard_a_table_that_has_not_started():
    d = Driver()
    d.seat(BOB)
    assert d.call(BOB, "frivolity.discard") == 607
    assert d.call(ANN, "frivolity.discard") is None
    assert d.table.closed


@pytest.mark.parametrize(("has_played", "seconds"), [(False, 43200), (True, 90)])
def test_a_new_table_that_is_kept_open_lasts_the_evening(has_played, seconds):
    d = Driver(people=(ANN, BOB))
    assert d.call(BOB, "frivolity.keep_open") == 607
    d.call(ANN, "frivolity.keep_open")
    if has_played:
        d.start().call(ANN, "frivolity.resign")
    d.leave(ANN)
    d.leave(BOB)
    d.wait(seconds - 1)
    assert not d.table.closed
    d.wait(1)
    assert d.table.closed


def test_an_abandoned_table_keeps_only_the_bots_that_its_seats_need():
    d = Driver(people=(ANN,))
    for jid in with_bots(d, 30)[:10]:
        d.call(ANN, "sit", jid, "o")
    d.start(ANN).call(ANN, "suspend_game")
    d.leave(ANN)
    d.wait(90)
    for jid in d.table.players.keys() - {ANN, *d.table.bots}:
        d.happen(events.Departed(jid))
    assert [(each.jid, each.seat) for each in d.table.players.present()] == [(BOT, "o")]
    assert list(d.table.bots) == [BOT]


def test_bots_do_not_play_for_ever_with_no_person_there(monkeypatch):
    monkeypatch.setattr("frivolity.table.turns.MAX_UNATTENDED_STEPS", 30)
    d = Driver(Trio, people=(ANN,))
    d.start(ANN, *with_bots(d, 2), timeout=1, timeout_reaction="bot")

    def play_rounds(count):
        for _ in range(count):
            for player in sorted(d.table.players.seated(), key=lambda each: each.seat):
                assert d.call(player.jid, "game.go") is None

    play_rounds(20)
    d.leave(ANN)
    d.wait(1)
    d.admit_bots()
    play_rounds(9)
    d.restart()
    play_rounds(1)
    assert (d.record["finished"], d.news["reason"]) == (False, "unattended")
