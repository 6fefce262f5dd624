"""Who is told what, and when, on a fake clock and by XMPP message."""

import pytest

from frivolity.protocol import jids
from frivolity.xmpp.markup import tag
from tests.host.rig import ANN, BOB, PARLOR
from tests.host.test_sleep import DAY, OK, fall_asleep, leave, mine

DELAY = 60
SLOW = {"terms": {"per_move": DAY}, "sleep_after": 30}


@pytest.fixture
def slow(rig):
    def start(game="tictactoe", opted_in=(ANN, BOB), parlor=SLOW):
        r = rig(game, parlor, notices={"xmpp": True, "delay": DELAY})
        for jid in opted_in:
            assert r.call(jid, "frivolity.notify_by_xmpp", True, to=PARLOR) == OK
        return r

    return start


def told(r, seconds=DELAY + 2):
    """Each message that is sent within this time, as who and what."""
    r.turn(seconds)
    r.run(2)
    messages = [each for each in r.others if each.tag == "message" and each.get("type") == "chat"]
    r.others = [each for each in r.others if each not in messages]
    return sorted((jids.local(each.get("to")), each.findtext("body")) for each in messages)


def gist(messages):
    return [(name, words.partition(" xmpp:")[0]) for name, words in messages]


def outbox(r):
    return r.store._run("SELECT count(*) FROM notices").fetchone()[0]


TURN = "It is your turn in Tic-tac-toe."


def test_a_player_is_told_once_though_a_tab_is_open_and_the_host_restarts(slow):
    r = slow().start_game()
    link = f"xmpp:{PARLOR}?open_table;id={jids.table_id(r.room)}"
    assert told(r, DELAY - 5) == []
    assert told(r, 5) == [("ann", f"{TURN} {link}")]
    r.crash()
    r.boot()
    r.knock()
    r.admit(ANN, BOB)
    assert told(r, 3600) == []


def test_whoever_moves_promptly_is_told_nothing(slow):
    r = slow().start_game()
    for jid, cell in [(ANN, 0), (BOB, 4), (ANN, 1)]:
        assert told(r, DELAY - 10) == []
        r.call(jid, "game.mark", cell)
    assert gist(told(r)) == [("bob", TURN)]


def test_a_turn_of_several_steps_has_one_notice(slow):
    r = slow("backgammon").start_game()
    notices, steps = [], []
    while len(turns := [a for a, b in zip(steps, [None, *steps], strict=False) if a != b]) < 4:
        notices += [name for name, _ in told(r)]
        listed = {jid: r.call(jid, "frivolity.get_moves")[1]["expected"] for jid in (ANN, BOB)}
        jid = next(each for each, moves in listed.items() if moves)
        name, *args = next(move for move in listed[jid] if "double" not in move[0])
        assert r.call(jid, f"game.{name}", *args) == OK
        steps.append(jids.local(jid))
    assert notices == turns != steps


def test_a_sleeping_game_warns_and_then_tells_both_that_it_is_over(slow):
    r = slow().start_game()
    r.call(ANN, "game.mark", 0)
    r.call(BOB, "game.mark", 4)
    fall_asleep(r)
    assert gist(told(r)) == [("ann", TURN)]
    assert told(r, 0.7 * DAY) == []
    assert gist(told(r, 0.1 * DAY)) == [("ann", "Time is nearly up in Tic-tac-toe.")]
    r.turn(0.2 * DAY - 60)
    r.run(2)
    over = "Your game of Tic-tac-toe is over."
    assert gist(told(r)) == [("ann", over), ("bob", over)]
    assert outbox(r) == 0


@pytest.mark.parametrize("is_asleep", [False, True])
def test_opting_in_during_a_turn_brings_its_notice_and_its_warning(slow, is_asleep):
    r = slow(opted_in=[]).start_game()
    r.call(ANN, "game.mark", 0)
    r.call(BOB, "game.mark", 4)
    if is_asleep:
        fall_asleep(r)
    assert told(r, 0.1 * DAY) == []
    for expected in ([("ann", TURN)], []):
        for jid in (ANN, BOB):
            assert r.call(jid, "frivolity.notify_by_xmpp", True, to=PARLOR) == OK
        assert gist(told(r)) == expected
    assert len(next(iter(r.host.supervisor.parlors)).referees) == (not is_asleep)
    assert told(r, 0.6 * DAY) == []
    assert gist(told(r, 0.1 * DAY)) == [("ann", "Time is nearly up in Tic-tac-toe.")]


def test_opting_in_brings_a_challenge_that_has_long_been_asleep(slow):
    r = slow(opted_in=[], parlor=SLOW | {"terms": {"per_move": 7 * DAY}})
    r.open_table()
    r.presence(ANN, "ann")
    r.call(ANN, "volity.send_state")
    r.call(ANN, "volity.sit", ANN, "x")
    r.begin(ANN, r.referee, "frivolity.reserve", "o", "bob@test")
    r.turn()
    r.call(ANN, "volity.ready")
    fall_asleep(r)
    r.others.clear()
    assert told(r, 4 * DAY) == []
    r.call(BOB, "frivolity.notify_by_xmpp", True, to=PARLOR)
    assert gist(told(r)) == [("bob", "You are challenged to Tic-tac-toe.")]


def test_a_notice_missed_while_opted_out_comes_after_opting_in_and_a_crash(slow):
    r = slow(opted_in=[ANN]).start_game()
    r.call(ANN, "frivolity.notify_by_xmpp", False, to=PARLOR)
    fall_asleep(r)
    assert told(r) == []
    r.call(ANN, "frivolity.notify_by_xmpp", True, to=PARLOR)
    r.crash()
    r.boot()
    assert gist(told(r)) == [("ann", TURN)]


@pytest.mark.parametrize("has_seen_it", [False, True])
def test_the_end_is_told_to_whoever_did_not_bring_it_about(slow, has_seen_it):
    r = slow().start_game()
    game_id = r.call(ANN, "frivolity.get_game")[1]["id"]
    for jid, cell in [(ANN, 0), (BOB, 3), (ANN, 1), (BOB, 4), (ANN, 2)]:
        r.call(jid, "game.mark", cell)
    if has_seen_it:
        r.call(BOB, "frivolity.dismiss_result", game_id, to=PARLOR)
    assert [name for name, _ in told(r)] == ([] if has_seen_it else ["bob"])


def test_whoever_resigns_is_not_told_so(slow):
    r = slow().start_game()
    r.call(BOB, "frivolity.resign")
    assert gist(told(r)) == [("ann", "Your game of Tic-tac-toe is over.")]


def test_downtime_piles_nothing_up(slow):
    r = slow().start_game()
    fall_asleep(r)
    assert gist(told(r)) == [("ann", TURN)]
    r.crash()
    r.clock.advance(10 * DAY)
    r.boot()
    assert told(r) == []


def test_challenges_come_in_one_message_and_a_withdrawn_one_not_at_all(slow):
    r = slow(opted_in=[BOB], parlor={})
    for is_withdrawn in (False, False, True):
        r.open_table()
        r.presence(ANN, "ann")
        r.call(ANN, "volity.send_state")
        r.begin(ANN, r.referee, "frivolity.reserve", "o", "bob@test")
        r.turn()
        if is_withdrawn:
            r.call(ANN, "frivolity.reserve", "o", "")
    r.others.clear()
    ((name, words),) = told(r)
    assert (name, words.count("You are challenged to Tic-tac-toe.")) == ("bob", 2)


def test_a_hidden_tables_notice_does_not_name_it(slow):
    r = slow().seat_two()
    r.call(ANN, "volity.show_table", False)
    assert told(r.ready()) == [("ann", f"{TURN} xmpp:{PARLOR}")]


def test_a_notice_does_not_name_a_table_that_was_hidden_while_it_waited(slow):
    r = slow(opted_in=[BOB], parlor={})
    r.open_table()
    r.presence(ANN, "ann")
    r.call(ANN, "volity.send_state")
    r.call(ANN, "volity.sit", ANN, "x")
    r.begin(ANN, r.referee, "frivolity.reserve", "o", "bob@test")
    r.turn()
    assert r.call(ANN, "volity.show_table", False) == OK
    r.others.clear()
    assert told(r) == [("bob", f"You are challenged to Tic-tac-toe. xmpp:{PARLOR}")]


def test_a_secret_turn_is_told_alike_to_all_who_are_in_the_game(slow):
    people = [f"p{n}@test/home" for n in range(7)]
    r = slow("werewolf", people)
    r.open_table()
    seats = {}
    for jid in people:
        r.presence(jid, jids.local(jid))
        r.call(jid, "volity.send_state")
        seats[jid] = r.call(jid, "volity.sit", jid)[1]
    r.call(people[0], "game.change_role_count", "werewolf", 2)
    for jid in people:
        r.call(jid, "volity.ready")
    assert len(told(r)) == 7
    (referee,) = next(iter(r.host.supervisor.parlors)).referees.values()
    roles = referee.table.match.game.roles
    victim = next(jid for jid in people if roles[seats[jid]] == "villager")
    living = [jid for jid in people if jid != victim]
    for jid in living[:4]:
        r.call(jid, "game.select", seats[victim])
    assert r.call(living[0], "frivolity.get_turn")[1]["secret"]
    bystander = next(jid for jid in living if roles[seats[jid]] == "villager")
    before = mine(r, bystander)[0]["deadline"]
    for seconds, words in [(DELAY, "A new turn has begun"), (0.8 * DAY, "Time is nearly up")]:
        messages = told(r, seconds)
        assert [name for name, _ in messages] == [jids.local(jid) for jid in living]
        assert len({each for _, each in messages}) == 1 and words in messages[0][1]

    # The first wolf's clock stands until the second disagrees, which nobody else must see.
    wolves = [jid for jid in living if roles[seats[jid]] == "werewolf"]
    others = [jid for jid in living if jid not in wolves]
    for jid, target in zip([*wolves, *others], [*others, *wolves], strict=True):
        r.call(jid, "game.select", seats[target])
        told(r, 60)
    assert mine(r, bystander)[0]["deadline"] == before != mine(r, wolves[0])[0]["deadline"]


def test_nothing_is_queued_for_a_live_game_or_for_those_who_have_not_asked(slow):
    r = slow(opted_in=[BOB]).start_game()
    assert outbox(r) == 0
    leave(r)
    r.seat_two().call(ANN, "frivolity.set_terms", {"bank": 600})
    r.ready().call(ANN, "game.mark", 0)
    statements = []
    r.store._database.set_trace_callback(statements.append)
    r.call(BOB, "game.mark", 4)
    assert statements and not any("notices" in each or "channels" in each for each in statements)


def test_any_chat_client_can_opt_in_and_out(slow):
    r = slow(opted_in=[]).start_game()

    def write(words):
        r.receive(tag("message", tag("body", words), from_=BOB, to=jids.bare(PARLOR), type="chat"))
        return [answer for _, answer in told(r, 0)]

    assert write("hello") == []
    assert "Notices are on" in write(" Notices  ON ")[0]
    r.call(ANN, "game.mark", 0)
    assert write("notices off") == ["Notices are off."]
    assert told(r) == []


def test_a_host_that_is_not_configured_to_takes_no_opt_in(rig):
    r = rig("tictactoe")
    assert r.call(ANN, "frivolity.notify_by_xmpp", True, to=PARLOR).code == 607
    assert r.call(ANN, "frivolity.notify_by_webhook", "http://127.0.0.1/", to=PARLOR).code == 607


def test_an_offer_and_a_request_to_suspend_reach_the_other_player(slow):
    r = slow("chess").start_game()
    asked = [("bob", "An offer or a request waits for your answer in Chess.")]
    assert [name for name, _ in told(r)] == ["ann"]
    r.call(ANN, "game.offer_draw")
    assert gist(told(r)) == asked
    r.call(BOB, "game.decline_draw")
    assert told(r) == []
    r.call(ANN, "volity.suspend_game")
    assert gist(told(r)) == asked
