from frivolity.protocol.errors import Refusal
from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, Driver


def authorizing():
    d = Driver()
    d.seat(ANN, BOB)
    d.all_ready()
    d.inboxes.clear()
    return d


def test_nothing_changes_while_the_bookkeeper_is_asked():
    d = authorizing()
    assert d.all(effects.Authorize) == [effects.Authorize(True, [ANN, BOB])]
    assert d.call(ANN, "unready") == ["volity.authorizing_in_progress"]
    assert ("player_ready", ANN) in d.burst(EVE)


def test_someone_who_leaves_meanwhile_is_missed_once_the_game_starts():
    d = authorizing()
    d.leave(BOB)
    assert d.told(ANN) == []
    d.happen(events.Allowed("seed"))
    assert d.told(ANN) == [
        ("start_game",),
        ("game.must_mark", "x"),
        ("player_stood", BOB),
        ("game_activity", "disrupted"),
    ]
    assert d.table.playing.history == {"x": ["ann@x"], "o": ["bob@x"]}


def test_a_refusal_unreadies_everyone_and_drops_whoever_left():
    d = authorizing()
    d.leave(BOB)
    d.happen(events.Refused(Refusal("volity.game_record_conflict")))
    assert d.told(ANN) == [
        ("game_validation", "setup"),
        ("message", ["volity.game_record_conflict"]),
        ("player_unready", ANN),
        ("player_stood", BOB),
    ]
    assert BOB not in d.table.players


def test_a_resume_is_new_to_a_bookkeeper_that_missed_the_start():
    d = Driver().start()
    for confirmed in (True, False):
        d.call(ANN, "suspend_game")
        d.all_ready()
        d.happen(events.Allowed("unused", confirmed))
    assert [each.is_new for each in d.all(effects.Authorize)] == [True, True, False]


def test_an_outage_takes_the_table_back_with_nobody_ready():
    d = authorizing()
    d.restart()
    assert d.state == "setup"
    assert not any(player.ready for player in d.table.players.values())
    d.happen(events.Allowed("late"))
    assert d.state == "setup"


def test_a_second_resource_takes_over_meanwhile():
    d = authorizing()
    d.join("bob@x/phone")
    d.leave(BOB)
    assert d.told(ANN) == [("player_stood", BOB), ("player_sat", "bob@x/phone", "o")]
    d.happen(events.Allowed("seed"))
    assert d.state == "active"
