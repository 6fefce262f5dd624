"""While a commit waits for the disk, only what depends on it waits too."""

import pytest

from frivolity.protocol import jids
from tests.host.rig import ADMIN, ANN, BOB, PARLOR

pytestmark = pytest.mark.sqlite

OK = ["volity.ok"]
CY = "cy@test/home"
ROOMY = {"limits": {"tables_per_player": 1000, "calls_per_second": 100_000}}


def tables(rig, count):
    r, referees = rig("tictactoe", **ROOMY), []
    for _ in range(count):
        referees.append(r.start_game().referee)
    r.threads.is_holding = True
    return r, referees


def sync(r):
    """Time passes, and then the one commit that is under way reaches the disk."""
    r.turn(0.02)
    assert len(r.threads.held) == 1
    r.threads.release()
    r.turn()


def let_go(r):
    r.threads.is_holding = False
    while r.threads.held:
        r.threads.release()
    r.turn()


def test_a_hundred_tables_move_with_two_syncs_however_their_moves_arrive(rig):
    r, referees = tables(rig, 100)
    for cell, player in enumerate((ANN, BOB, ANN)):
        replies = []
        for referee in referees:
            replies.append(r.begin(player, referee, "game.mark", cell))
            r.turn(0.0001)
        assert not any(replies)
        sync(r)
        sync(r)
        assert replies == [[OK]] * 100 and not r.threads.held
    let_go(r)


def test_what_needs_no_write_is_answered_while_a_sync_is_held(rig):
    r, (busy, quiet) = tables(rig, 2)
    move = r.begin(ANN, busy, "game.mark", 0)
    r.turn()
    assert len(r.call(CY, "frivolity.get_lobby", to=PARLOR)[1]["tables"]) == 2
    assert r.call(CY, "frivolity.my_games", to=PARLOR)[1]["tables"] == []
    assert r.call(CY, "frivolity.get_table", jids.resource(busy), to=PARLOR)[1]["state"] == "active"
    assert r.call(CY, "frivolity.open_table", jids.resource(quiet), to=PARLOR)[0] == "volity.ok"
    assert r.call(BOB, "volity.get_info", to=quiet)[1]["state"] == "active"
    assert r.call(BOB, "frivolity.get_chat", to=quiet) == ["volity.ok", []]
    r.call(BOB, "volity.send_state", to=quiet)
    assert r.calls[BOB][-1] == ("volity.state_sent",)
    assert move == [] and len(r.threads.held) == 1
    let_go(r)
    assert move == [OK]


def test_nothing_shows_a_change_that_is_not_on_the_disk_yet(rig):
    r, (referee,) = tables(rig, 1)
    r.begin(ANN, referee, "volity.suspend_game")
    r.turn()
    (listed,) = r.call(CY, "frivolity.get_lobby", to=PARLOR)[1]["tables"]
    info = r.begin(CY, referee, "volity.get_info")
    mine = r.begin(BOB, PARLOR, "frivolity.my_tables")
    r.turn()
    assert (listed["state"], info, mine) == ("active", [], [])
    let_go(r)
    (listed,) = r.call(CY, "frivolity.get_lobby", to=PARLOR)[1]["tables"]
    assert listed["state"] == info[0][1]["state"] == mine[0][1][0]["state"] == "suspended"


@pytest.mark.parametrize("is_last", [False, True])
def test_a_table_that_never_rests_starves_no_other_and_no_reader(rig, is_last):
    r, referees = tables(rig, 2)
    restless, other = sorted(referees, reverse=is_last)
    languages = iter(["de", "fr"] * 50)

    def change():
        r.begin(ANN, restless, "volity.set_language", next(languages))
        r.turn()

    r.begin(ANN, restless, "volity.suspend_game")
    sync(r)
    change()
    waiting = []
    for sender, to, *call in [
        (ADMIN, PARLOR, "admin.status"),
        (ANN, other, "game.mark", 0),
        (BOB, restless, "volity.get_info"),
        (BOB, PARLOR, "frivolity.my_games"),
    ]:
        change()
        waiting.append(r.begin(sender, to, *call))
    for _ in range(2):
        change()
        sync(r)
    assert [each[0][0] for each in waiting] == ["volity.ok"] * 4
    let_go(r)


def test_tables_that_wait_for_the_disk_count_towards_the_parlors_limit(rig):
    r = rig(limits={"tables_per_parlor": 2})
    r.threads.is_holding = True
    replies = [r.begin(jid, PARLOR, "volity.new_table") for jid in (ANN, BOB, CY)]
    r.turn()
    assert replies[:2] == [[], []] and "tables_per_parlor" in replies[2][0].text
    let_go(r)


def test_a_line_of_chat_that_waits_for_the_disk_is_not_left_out(rig):
    r, (referee,) = tables(rig, 1)
    r.receive(
        f"<message type='groupchat' from='{r.room}/ann' to='{referee}'><body>Hi</body></message>"
    )
    chat = r.begin(BOB, referee, "frivolity.get_chat")
    let_go(r)
    assert [each["words"] for each in chat[0][1]] == ["Hi"]


def test_a_finished_game_can_be_replayed_years_later(rig):
    r = rig().start_game()
    game_id = r.call(ANN, "frivolity.get_game")[1]["id"]
    r.call(ANN, "game.choose_hand", "rock")
    r.call(BOB, "game.choose_hand", "paper")
    r.crash()
    r.clock.advance(10 * 365 * 86400)
    r.boot()
    assert r.call(ANN, "frivolity.get_replay", game_id, to=PARLOR)[0] == "volity.ok"


def test_a_table_does_not_fall_asleep_on_someone_whose_arrival_waits_for_the_disk(rig):
    r = rig("tictactoe", {"terms": {"per_move": 86400}, "sleep_after": 30}).start_game()
    for jid in (ANN, BOB):
        r.presence(jid, jids.local(jid), kind="unavailable")
    r.turn(29.5)
    r.threads.is_holding = True
    r.presence(ANN, "ann")
    r.turn(1)
    let_go(r)
    assert not r.has_sent("query/destroy") and r.call(ANN, "game.mark", 0) == OK
