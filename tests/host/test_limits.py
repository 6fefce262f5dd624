import resource

from twisted.internet.defer import Deferred

from frivolity.protocol import jids
from frivolity.xmpp import codec, disco
from tests.host.rig import ADMIN, ANN, BOB, PARLOR


def test_tables_are_limited_for_an_account_and_for_a_parlor(rig):
    r = rig(limits={"tables_per_player": 1, "tables_per_parlor": 2})
    r.open_table()
    fault = r.call("ann@test/phone", "volity.new_table", to=PARLOR)
    assert fault.text == "limit tables_per_player (1) reached"
    r.begin(BOB, PARLOR, "volity.new_table")
    assert "tables_per_parlor" in r.call("eve@test/x", "volity.new_table", to=PARLOR).text


def test_tables_are_refused_before_descriptors_run_out(rig, monkeypatch):
    r = rig()
    monkeypatch.setattr(resource, "getrlimit", lambda _: (50, 50))
    assert "open files" in r.call(ANN, "volity.new_table", to=PARLOR).text


def test_calls_are_limited_by_account_across_a_parlors_addresses(rig):
    r = rig(limits={"calls_per_second": 4}).seat_two()
    r.turn(10)
    answers = [
        r.call(f"ann@test/{n}", "volity.get_info", to=[PARLOR, r.referee][n % 2]) for n in range(9)
    ]
    assert [isinstance(each, list) for each in answers] == [True] * 8 + [False]
    assert answers[-1].text == "limit calls_per_second (4) reached"
    assert r.call(BOB, "volity.unready") == ["volity.ok"]
    assert all(r.call(ADMIN, "admin.bots") == ["volity.ok", []] for _ in range(20))
    r.turn(0.25)
    assert r.call(ANN, "volity.unready") == ["volity.ok"]


def test_a_parlors_own_bots_are_counted_by_table(rig):
    r = rig(limits={"calls_per_second": 2})
    bots = []
    for _ in range(2):
        r.turn(5)
        r.open_table()
        r.presence(ANN, "ann")
        r.begin(ANN, r.referee, "volity.add_bot")
        r.turn()
        bots += r.host.supervisor.parlors[0].referees[jids.resource(r.referee)].bots.values()
        r.take("x/history")
    for bot in bots:
        answers = []
        for _ in range(5):
            Deferred.fromCoroutine(bot.call(bot.visit.referee, "volity.get_info")).addBoth(
                answers.append
            )
        r.turn()
        assert [isinstance(each, list) for each in answers] == [True] * 4 + [False]


def test_a_player_who_answers_nothing_is_muted_until_they_catch_up(rig):
    r = rig(limits={"unanswered_calls": 3}).seat_two()
    r.silent.add(BOB)
    r.calls.clear()
    for code in ("nl", "sv", "it", "pl", "pt"):
        r.call(ANN, "volity.set_language", code)
    assert (len(r.calls[ANN]), len(r.calls[BOB])) == (5, 3)
    assert "unanswered_calls" in r.call(BOB, "volity.ready").text

    r.silent.clear()
    for _ in range(3):
        r.answer(r.take("query/methodCall"), codec.encode_response(True))
    r.turn()
    assert ("volity.language", r.referee, "pt") in r.calls[BOB]
    assert r.call(BOB, "volity.ready") == ["volity.ok"]


def test_a_reply_too_large_for_the_server_becomes_a_fault(rig):
    r = rig().seat_two()
    assert r.call(ANN, "volity.stand", "<" * 70_000).code == 608


def long_game(rig):
    r = rig("tests.host.rulesets:Chatty").start_game()
    r.call(ANN, "game.talk", 600)
    for _ in range(10):
        r.run(1)
    r.calls.clear()
    return r


def test_a_caller_pays_for_the_calls_that_they_cause_and_nobody_else_does(rig):
    r = long_game(rig)
    assert r.call(ANN, "volity.send_state") == ["volity.ok"]
    assert r.call(ANN, "volity.send_state").text == "limit work per second (250) reached"
    assert r.call(BOB, "game.talk", 1) == ["volity.ok"]
    r.run(10)
    assert r.call(ANN, "game.talk", 1) == ["volity.ok"]


def test_a_burst_is_paid_for_before_the_next_call_of_the_same_turn(rig):
    r = long_game(rig)
    replies = [r.begin(ANN, r.referee, "volity.send_state") for _ in range(2)]
    r.turn()
    assert replies[0] == [["volity.ok"]] and replies[1][0].text.startswith("limit ")


def test_a_long_burst_goes_out_in_pieces_and_in_order(rig):
    r = long_game(rig)
    r.call(ANN, "volity.send_state")
    r.call(BOB, "game.talk", 1)
    assert (len(r.calls[ANN]), r.calls[BOB]) == (100, [("game.said", 0)])
    r.run(6)
    assert [call[1] for call in r.calls[ANN] if call[0] == "game.said"] == [*range(600), 0]
    assert r.calls[ANN][-2] == ("volity.state_sent",)


def test_discovery_is_charged_for_too(rig):
    r = rig()
    ask = f"<query xmlns='{disco.INFO}'/>"
    for number in range(500):
        r.receive(f"<iq type='get' id='d{number}' from='{ANN}' to='{PARLOR}'>{ask}</iq>")
    r.turn()
    assert r.has_sent("query/identity") and r.has_sent("error/resource-constraint")


def test_neither_watchers_nor_a_reload_can_keep_a_player_from_moving(rig):
    r = long_game(rig)
    for number in range(30):
        r.presence(f"watcher{number}@test/x", f"watcher{number}")
        r.call(f"watcher{number}@test/x", "volity.send_state")
    r.call(ANN, "volity.send_state")
    for _ in range(6):
        assert r.call(ANN, "game.talk", 10) == ["volity.ok"]
        r.run(1)
    assert r.call(ANN, "volity.send_state").text.startswith("limit ")
    answers = [r.call(ANN, "game.talk", 1) for _ in range(5)]
    assert answers[0] == ["volity.ok"] and answers[-1].text.startswith("limit ")


def test_a_recommended_factorys_bots_are_counted_by_table(rig):
    r = rig(limits={"calls_per_second": 2}, parlor={"factories": [{"jid": "bots@test"}]})
    for table in range(2):
        r.open_table()
        answers = [r.call(f"bots@test/{table}", "volity.get_info") for _ in range(5)]
        assert [isinstance(each, list) for each in answers] == [True] * 4 + [False]
