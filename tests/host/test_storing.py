"""Store, then tell."""

import pytest
from twisted.internet.defer import Deferred

from frivolity.protocol.errors import Fault
from frivolity.xmpp import codec
from tests.host.rig import ADMIN, ANN, BOB, BOOKKEEPER, PARLOR

OK = ["volity.ok"]
REVEAL = [("game.player_chose_hand", "white", "rock"), ("game.player_chose_hand", "black", "paper")]


def fill_the_disk(r, full=True):
    r.store._run(f"PRAGMA query_only = {full}")


def play_out(r):
    r.call(ANN, "game.choose_hand", "rock")
    r.call(BOB, "game.choose_hand", "paper")


def test_two_seats_move_in_one_turn_and_each_gets_one_reply(rig):
    r = rig().start_game()
    first = r.begin(ANN, r.referee, "game.choose_hand", "rock")
    second = r.begin(BOB, r.referee, "game.choose_hand", "paper")
    assert r.wire.sent == []
    r.turn()
    assert (first, second) == ([OK], [OK])
    assert r.calls[ANN] == [*REVEAL, ("volity.end_game",)]


def test_a_move_is_in_the_store_before_a_byte_of_it_is_sent(rig):
    r = rig().start_game()
    write, seen = r.wire.write, []
    game_id = r.call(ANN, "frivolity.get_game")[1]["id"]

    def look(data):
        seen.append((r.store._database.in_transaction, len(r.store.journal(game_id))))
        write(data)

    r.wire.write = look
    r.call(ANN, "game.choose_hand", "rock")
    assert seen == [(False, 2)]


def test_a_secret_choice_outlives_a_crash_and_an_unanswered_one_does_not(rig):
    r = rig().start_game()
    assert r.call(ANN, "game.choose_hand", "rock") == OK
    unanswered = r.begin(ANN, r.referee, "game.choose_hand", "scissors")
    r.crash()
    r.boot()
    r.knock()
    r.admit(ANN, BOB)
    assert unanswered == []
    assert r.calls[BOB][-2:] == [("volity.game_has_started",), ("volity.state_sent",)]
    r.call(BOB, "game.choose_hand", "paper")
    assert r.calls[BOB][-3:-1] == REVEAL


def test_a_full_disk_refuses_moves_and_play_goes_on_when_there_is_room(rig):
    r = rig().start_game()
    r.call(ANN, "game.choose_hand", "rock")
    fill_the_disk(r)
    for _ in range(3):
        assert r.call(BOB, "game.choose_hand", "scissors").code == 608
        r.turn(0.6)
    assert r.call(ANN, "volity.new_table", to=PARLOR).code == 608
    assert "cannot write" in r.call(ADMIN, "admin.status", to=PARLOR)[1]["store"]
    assert r.calls == {}

    fill_the_disk(r, False)
    assert r.call(BOB, "game.choose_hand", "paper") == OK
    assert r.calls[ANN] == [*REVEAL, ("volity.end_game",)]


def test_a_departure_while_the_disk_is_full_is_announced_later(rig):
    r = rig().start_game()
    fill_the_disk(r)
    r.presence(BOB, "bob", kind="unavailable")
    r.turn(500)
    assert r.calls == {}
    fill_the_disk(r, False)
    r.turn(1)
    assert r.calls[ANN] == [("volity.player_stood", BOB), ("volity.game_activity", "disrupted")]


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        (
            ["players_not_responding", [ANN, BOB]],
            ["volity.players_not_responding", f"literal.{ANN}, {BOB}"],
        ),
        (["game_record_missing"], ["volity.game_record_missing"]),
        (["closed", 1], ["volity.prepare_game_failure", "literal.closed"]),
    ],
)
def test_the_bookkeepers_refusal_is_passed_on(rig, verdict, message):
    r = rig(bookkeeper=BOOKKEEPER).seat_two().ready()
    r.answer(r.take("query/methodCall"), codec.encode_response(verdict))
    r.turn()
    assert ("volity.message", message) in r.calls[ANN]
    assert r.state == "setup"


def test_only_the_bookkeeper_can_answer_for_it_and_its_silence_is_consent(rig):
    r = rig(bookkeeper=BOOKKEEPER).seat_two().ready()
    r.answer(r.take("query/methodCall"), codec.encode_response(["no"]), sender=BOB)
    r.turn(59)
    assert r.state == "authorizing"
    r.turn(1)
    assert r.state == "active"


def test_a_record_waits_in_the_outbox_until_it_is_answered(rig):
    r = rig(bookkeeper=BOOKKEEPER, keep_journals=1).seat_two().ready()
    r.bounce(r.take("query/methodCall"), "service-unavailable")
    play_out(r)
    first = r.take("query/methodCall")
    assert first.get("from") == r.referee
    r.bounce(first, "service-unavailable")
    r.call(ADMIN, "admin.shutdown")
    r.answer(r.take("query/destroy"))
    r.turn()
    r.crash()
    r.clock.advance(1000)
    r.boot()
    r.turn(1)

    again = r.take("query/methodCall")
    assert again.get("from") == PARLOR
    assert r.calls[BOOKKEEPER][-1] == r.calls[BOOKKEEPER][-2]
    r.answer(again, codec.encode_response(True))
    r.turn()
    assert r.call(ADMIN, "admin.status", to=PARLOR)[1]["records_waiting"] == 0
    r.turn(600)
    assert r.store.finished_games(10) == []


def test_a_replay_shows_a_seats_view_only_to_those_who_held_it(rig):
    r = rig().start_game()
    game_id = r.call(ANN, "frivolity.get_game")[1]["id"]

    def replay(caller, *seat):
        return r.call(caller, "frivolity.get_replay", game_id, *seat, to=PARLOR)

    assert replay(ANN).code == 606
    play_out(r)
    assert replay("sam@test/x")[1]["steps"][-1]["calls"][0] == [
        "player_chose_hand",
        "white",
        "rock",
    ]
    assert replay(ANN, "white")[1]["total"] == 3
    assert replay(ANN, "black").code == 607
    assert "limit replays_per_second" in [replay(ANN) for _ in range(4)][-1].text
    assert replay(BOB)[0] == "volity.ok"
    assert replay(ANN, "", 2**31 - 1)[1]["record"]["winners"] == [["black"], ["white"]]


def test_a_replay_is_left_to_a_worker_and_an_account_has_few_waiting(rig):
    r = rig().start_game()
    game_id, jobs = r.call(ANN, "frivolity.get_game")[1]["id"], []
    play_out(r)
    r.host.workers.run = lambda job, seconds, kind, owner: jobs.append(owner) or Deferred()
    for caller in [ANN] * 5 + [BOB]:
        r.begin(caller, PARLOR, "frivolity.get_replay", game_id)
        r.turn(2)
    assert jobs == ["ann@test"] * 4 + ["bob@test"]


def test_an_outage_is_not_taken_for_the_bookkeepers_consent(rig):
    r = rig(bookkeeper=BOOKKEEPER).seat_two().ready()
    r.disconnect()
    r.turn(1)
    r.connect()
    r.knock()
    r.admit(ANN, BOB)
    assert r.state == "setup"


def test_a_record_that_the_bookkeeper_chokes_on_holds_up_no_other(rig):
    r = rig(bookkeeper=BOOKKEEPER).seat_two()
    for _ in range(2):
        r.ready()
        r.bounce(r.take("query/methodCall"), "service-unavailable")
        play_out(r)
        r.bounce(r.take("query/methodCall"), "service-unavailable")
    r.turn(1)
    for answer in (Fault(608, "no"), True):
        r.answer(r.take("query/methodCall"), codec.encode_response(answer))
        r.turn()
    _, choked_on = r.calls[BOOKKEEPER][-2]
    assert r.store.undelivered("parlor@games.test") == [
        (choked_on["game_id"], r.room.partition("@")[0])
    ]


def test_a_table_is_not_said_to_close_unless_that_is_stored(rig):
    r = rig().start_game()
    fill_the_disk(r)
    assert r.call(ADMIN, "admin.shutdown").code == 608
    assert r.state == "active"


def test_a_record_waits_for_a_bookkeeper_that_does_not_trust_the_parlor_yet(rig):
    r = rig(bookkeeper=BOOKKEEPER).seat_two().ready()
    r.bounce(r.take("query/methodCall"), "service-unavailable")
    play_out(r)
    for answer, left in ((Fault(607, "who are you?"), 1), (True, 0)):
        r.answer(r.take("query/methodCall"), codec.encode_response(answer))
        r.turn(1)
        assert len(r.store.undelivered("parlor@games.test")) == left


def test_one_tables_write_error_is_no_other_tables(rig):
    r = rig().start_game()
    broken, game_id = r.referee, r.call(ANN, "frivolity.get_game")[1]["id"]
    r.start_game()
    r.store.append(game_id, 1, [])
    replies = [r.begin(ANN, each, "game.choose_hand", "rock") for each in (broken, r.referee)]
    r.turn()
    assert (replies[0][0].code, replies[1]) == (608, [OK])
    assert r.call(ADMIN, "admin.status", to=PARLOR)[1]["store"] == "ok"


def test_no_answer_shows_what_a_commit_then_fails_to_store(rig):
    r = rig().seat_two()
    fill_the_disk(r)
    r.begin(ANN, r.referee, "volity.set_language", "de")
    r.begin(ANN, r.referee, "volity.stand", ANN)
    info = r.begin(BOB, r.referee, "volity.get_info")
    table = r.begin(BOB, PARLOR, "frivolity.get_table", r.room.partition("@")[0])
    r.turn()
    assert (info[0][1]["language"], table[0][1]["people"]) == ("en", [ANN, BOB])


def test_a_commit_that_takes_time_holds_back_its_answers_and_then_refuses_more(rig):
    r = rig().start_game()
    run, gate = r.host.store.run, Deferred()
    r.host.store.run = lambda work: gate.addCallback(lambda _: run(work))
    first = r.begin(ANN, r.referee, "game.choose_hand", "rock")
    r.turn()
    r.host.store.run = run
    second = r.begin(BOB, r.referee, "game.choose_hand", "paper")
    r.turn(3)
    assert (first, second) == ([], [])
    assert r.call(ANN, "game.choose_hand", "scissors").code == 608
    gate.callback(None)
    r.turn()
    assert (first, second) == ([OK], [OK])
    assert r.calls[ANN] == [*REVEAL, ("volity.end_game",)]


def test_a_reload_by_signal_that_cannot_be_applied_changes_nothing(rig):
    r = rig().start_game()
    config = r.host.config
    r.path.write_text("")
    r.host.reload()
    assert r.host.config is config and r.state == "active"


def test_offline_outlasts_the_host_but_not_an_admins_restart(rig):
    r = rig()
    r.call(ADMIN, "admin.online", False, to=PARLOR)
    r.crash()
    r.boot()
    assert r.call(ANN, "volity.new_table", to=PARLOR) == ["volity.offline"]
    r.call(ADMIN, "admin.restart", to=PARLOR)
    assert r.call(ADMIN, "admin.status", to=PARLOR)[1]["online"]
