"""Getting a room, keeping it, and leaving none behind."""

import pytest

from frivolity.table.turns import PERSON_RETURN
from tests.host.rig import ADMIN, ANN, BOB, PARLOR


def ask_for_a_table(r):
    replies = r.begin(ANN, PARLOR, "volity.new_table")
    r.turn()
    return replies


def test_a_room_confirms_the_join_late_and_under_another_nick(rig):
    r = rig()
    replies = ask_for_a_table(r)
    r.knock()
    r.turn(100)
    assert replies == []
    assert r.call(ANN, "volity.send_state") == ["volity.referee_not_ready"]
    r.admit(nick="Referee (2)", created=True)
    r.admit(nick="Referee (2)")
    assert replies == [["volity.ok", r.room]]
    assert r.call(ADMIN, "admin.players") == ["volity.ok", []]
    r.turn(89)
    assert not r.has_sent("query/destroy")


def test_a_room_that_confirms_too_late_is_destroyed(rig):
    r = rig()
    replies = ask_for_a_table(r)
    r.knock()
    r.turn(120)
    assert [fault.code for fault in replies] == [608]
    r.admit()
    r.answer(r.take("query/destroy"))
    assert r.tables == []


def test_a_taken_nick_is_changed(rig):
    r = rig()
    ask_for_a_table(r)
    r.bounce(r.knock(), "conflict")
    assert r.knock().get("to") == f"{r.room}/referee-2"


def test_a_server_that_balks_at_persistence_is_asked_for_less(rig):
    r = rig()
    replies = ask_for_a_table(r)
    r.knock()
    r.presence(r.referee, "referee", 110, 201, affiliation="owner")
    fields = "<field var='muc#roomconfig_persistentroom'/><field var='muc#roomconfig_whois'/>"
    form = f"<x xmlns='jabber:x:data'>{fields}</x>"
    r.answer(r.take("query"), f"<query xmlns='http://jabber.org/protocol/muc#owner'>{form}</query>")
    r.turn()
    r.bounce(r.take("query/x/field[@var='muc#roomconfig_persistentroom']"), "not-allowed")
    modest = r.take("query/x")
    assert [field.get("var") for field in modest.iter("field")] == [
        "FORM_TYPE",
        "muc#roomconfig_whois",
    ]
    r.answer(modest)
    r.turn()
    assert replies == [["volity.ok", r.room]]


def test_everyone_leaves_while_the_link_is_down_and_the_table_then_closes(rig):
    r = rig(parlor={"timeout_reaction": "throw"}).start_game()
    r.disconnect()
    r.turn(10_000)
    r.connect()
    r.knock()
    r.admit()
    r.turn(PERSON_RETURN)
    r.turn(179)
    assert r.state == "abandoned"
    r.turn(1)
    r.turn(89)
    assert (r.state, r.has_sent("query/destroy")) == ("setup", False)
    r.turn(1)
    r.answer(r.take("query/destroy"))
    assert r.tables == []
    assert r.store.parlors() == []


def test_an_outage_counts_against_no_timer(rig):
    r = rig().start_game()
    r.presence(BOB, "bob", kind="unavailable")
    r.turn(100)
    r.host.stopService()
    r.clock.advance(10_000)
    r.boot()
    r.knock()
    r.admit(ANN)
    assert r.call(ANN, "frivolity.get_timers")[1]["departure"] == 80


def test_a_crash_while_closing_leaves_no_room_behind(rig):
    r = rig().seat_two()
    r.call(ADMIN, "admin.shutdown")
    r.crash()
    r.boot()
    assert not r.has_sent("x/history")
    r.answer(r.take("query/destroy"))
    assert r.tables == []


@pytest.mark.parametrize("condition", ["not-acceptable", "item-not-found"])
def test_a_room_that_has_silently_dropped_the_referee_is_rejoined(rig, condition):
    r = rig().start_game()
    r.turn(1200)
    r.bounce(r.take("ping"), condition)
    r.turn(1)
    r.knock()
    r.admit(ANN, BOB)
    assert r.calls[ANN][-1] == ("volity.state_sent",)


def test_a_call_from_a_stranger_has_the_referee_check_that_it_is_still_inside(rig):
    r = rig().seat_two()
    r.call("sam@test/x", "volity.send_state")
    r.call("sam@test/x", "volity.send_state")
    assert r.take("ping").get("to") == f"{r.room}/referee"
    assert not r.has_sent("ping")


def test_two_resources_under_one_nick_are_two_players(rig):
    r = rig().seat_two()
    user = "http://jabber.org/protocol/muc#user"
    for present in ([ANN, "ann@test/phone"], ["ann@test/phone"]):
        items = "".join(f"<item jid='{jid}'/>" for jid in present)
        address = f"from='{r.room}/ann' to='{r.referee}'"
        r.receive(f"<presence {address}><x xmlns='{user}'>{items}</x></presence>")
        assert set(r.call(ADMIN, "admin.players")[1]) == {BOB, *present}


def test_tables_come_back_a_few_at_a_time(rig):
    r = rig(limits={"tables_per_player": 100, "calls_per_second": 1000})
    for _ in range(70):
        r.open_table()
    r.disconnect()
    r.turn(1)
    r.connect()
    assert len(r.others) == 16
    r.knock()
    r.admit()
    assert len(r.others) == 16


def test_calls_that_are_waiting_are_answered_when_their_table_goes(rig):
    r = rig().seat_two()
    for_a_bot = r.begin(ANN, r.referee, "volity.add_bot")
    r.call(ADMIN, "admin.shutdown")
    for_a_table = ask_for_a_table(r)
    r.call(ADMIN, "admin.restart", to=PARLOR)
    assert [fault.code for fault in for_a_bot + for_a_table] == [608, 608]


def test_a_room_is_destroyed_once_its_service_is_back(rig):
    r = rig().seat_two()
    r.call(ADMIN, "admin.shutdown")
    r.bounce(r.take("query/destroy"), "remote-server-not-found")
    r.turn(1)
    assert r.tables == [r.referee]
    r.answer(r.take("query/destroy"))
    assert r.tables == []


def test_an_empty_table_that_is_refused_its_room_after_a_crash_closes(rig):
    r = rig()
    ask_for_a_table(r)
    r.crash()
    r.boot()
    r.bounce(r.knock(), "not-allowed")
    r.bounce(r.take("query/destroy"), "item-not-found")
    assert r.tables == []


def test_after_a_restart_a_table_that_is_called_comes_back_first(rig):
    r = rig(limits={"tables_per_player": 100, "calls_per_second": 1000})
    for _ in range(70):
        r.turn(0.1)
        r.open_table()
    last = r.referee
    r.crash()
    r.boot()
    assert last not in [each.get("from") for each in r.others]
    assert r.call(ANN, "volity.send_state", to=last) == ["volity.referee_not_ready"]
    assert r.others[-1].get("from") == last


def test_a_table_that_has_yet_to_be_loaded_counts_as_joining(rig, monkeypatch):
    r = rig()
    r.open_table()
    r.crash()
    monkeypatch.setattr("frivolity.parlor.referees.Referees._loads", lambda self: iter(()))
    r.boot()
    _, status = r.call(ADMIN, "admin.status", to=PARLOR)
    assert (status["tables_running"], status["tables_joining"]) == (1, 1)
