"""The ways to dodge a loss, and how each one ends."""

import chess
import pytest

from frivolity.game import hook
from frivolity.games.backgammon import Backgammon
from frivolity.games.chess import Chess
from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, LIVE, REFEREE, Driver
from tests.table.games import Trio
from tests.table.test_clocks import VILLAGE, at_night, opened

BOT = f"{REFEREE}-bot1"
LEE = "lee@x/home"
RATED = LIVE | {"rated": True}


def trio(game=Trio, terms=LIVE, **settings):
    """Everyone has moved once, and Lee watches."""
    d = Driver(game, people=(ANN, BOB, EVE, LEE)).start(ANN, BOB, EVE, terms=terms, **settings)
    for jid in (ANN, BOB, EVE):
        d.call(jid, "game.go")
    return d


def suspended_by_agreement(**settings):
    d = opened(**settings)
    for jid in (ANN, BOB):
        assert d.call(jid, "suspend_game") is None
    assert d.state == "suspended"
    return d


def outcome(d):
    forfeits = [(each["seat"], each["reason"]) for each in d.record["forfeits"]]
    return d.record["finished"], d.record["winners"], forfeits


# The dodges.


def test_stop_moving_and_wait():
    d = opened()
    d.wait(64.9)
    assert d.state == "active"
    d.wait(0.1)
    assert outcome(d) == (True, [["o"], ["x"]], [("x", "time")])
    assert (d.record["terms"], d.record["aborted"]) == (LIVE, False)
    assert d.record["notes"] == d.all(effects.Say)[-1].words == "x ran out of time."


@pytest.mark.parametrize("reaction", ["throw", "suspend", "bot"])
def test_ask_to_suspend_a_lost_game_and_never_return(reaction):
    d = opened(timeout=10, timeout_reaction=reaction)
    assert d.call(BOB, "suspend_game") is None
    d.leave(BOB)
    assert d.get("timers")["absent"] == {"o": 10}
    d.wait(10)
    assert outcome(d) == (True, [["x"], ["o"]], [("o", "absent")])


def test_agree_on_a_suspension_and_never_return():
    d = suspended_by_agreement(timeout=10)
    d.leave(BOB)
    d.wait(d.table.policy.suspended_timeout)
    assert d.state == "disrupted"
    d.wait(10)
    assert outcome(d) == (True, [["x"], ["o"]], [("o", "absent")])


@pytest.mark.parametrize(
    "call",
    [
        ("record_games", False),
        ("show_table", False),
        ("set_timeout", 1),
        ("set_timeout_reaction", "throw"),
        ("stand", BOB),
        ("sit", BOB, "x"),
        ("frivolity.take_seat", "x"),
    ],
)
def test_turn_recording_off_or_change_anything_else_during_the_suspension(call):
    d = suspended_by_agreement()
    assert d.call(BOB, *call) == 609
    d.call(BOB, "frivolity.resign")
    assert d.all(effects.Conclude)[0].recorded
    assert outcome(d) == (True, [["x"], ["o"]], [("o", "resigned")])


def test_kill_the_game_while_the_winner_reconnects():
    d = opened()
    d.leave(ANN)
    d.call(BOB, "suspend_game")
    assert d.call(BOB, "kill_game", True) == ["volity.game_in_progress"]
    assert d.call(BOB, "frivolity.discard") == 607

    d = suspended_by_agreement()
    d.leave(ANN)
    d.call(BOB, "kill_game", True)
    assert d.call(BOB, "ready") == ["volity.empty_seats"]
    d.join(ANN)
    d.all_ready()
    assert (d.record["finished"], d.news["reason"]) == (False, "killed")


@pytest.mark.parametrize("terms", [LIVE, None])
def test_take_an_absent_players_seat_see_the_hand_and_resign_for_them(terms):
    d = trio(terms=terms)
    for jid in (ANN, BOB, EVE):
        d.call(jid, "suspend_game")
    d.leave(BOB)
    assert d.call(LEE, "sit", LEE, "b") == (609 if terms else "b")
    assert ("game.secret", "b") not in d.burst(LEE)
    assert d.call(LEE, "frivolity.resign") == (["volity.not_seated"] if terms else 607)


@pytest.mark.parametrize("terms", [LIVE, None])
def test_freeze_werewolf_as_a_dead_player(terms):
    d, _ = at_night(terms)
    (dead,) = [jid for jid in VILLAGE if d.table.players[jid].seat in d.table.eliminated]
    living = [jid for jid in VILLAGE if jid != dead]
    assert d.get("table")["eliminated"] == [d.table.players[dead].seat]
    assert d.call(dead, "suspend_game") == d.call(dead, "frivolity.resign") == 607
    for jid in living:
        d.call(jid, "suspend_game")
    for jid in living[1:]:
        d.call(jid, "ready")

    assert d.call(dead, "kill_game", True) == d.call(dead, "set_language", "de") == 607
    d.leave(dead)
    d.join(dead)
    d.call(dead, "stand", dead)
    assert d.call(dead, "sit", dead, d.table.players[living[0]].seat) in (607, 609)
    d.call(living[0], "ready")
    assert d.state == "authorizing"


@pytest.mark.parametrize("seated", ["bot", "guest", "twice", "shared", "unrecorded"])
def test_gain_a_rating_against_bots_guests_or_oneself(seated):
    opponent = {"bot": "factory@x/1", "guest": "guest-1@web/a", "twice": "ann@x/2"}.get(seated, BOB)
    d = Driver(people=(ANN, EVE), is_guest=lambda account: account == "guest-1@web")
    d.join(opponent, is_bot=seated == "bot")
    d.seat(ANN, opponent)
    d.call(ANN, "record_games", seated != "unrecorded")
    if seated == "shared":
        d.call(ANN, "sit", EVE, "x")
    d.call(ANN, "frivolity.set_terms", RATED)
    assert d.call(ANN, "ready") == d.call(opponent, "ready") == 609
    d.call(ANN, "frivolity.set_terms", LIVE)
    assert d.call(ANN, "ready") is None


# Forfeits.


def test_resigning_at_an_open_table():
    d = opened(terms=None)
    d.told(EVE)
    d.call(ANN, "frivolity.resign")
    assert outcome(d) == (True, [["o"], ["x"]], [("x", "resigned")])
    assert not {"terms", "aborted", "hidden"} & d.record.keys()
    assert d.told(EVE) == [("end_game",)]


def test_a_forfeit_before_ones_first_move_aborts_the_game():
    d = Driver().start(terms=RATED)
    d.call(ANN, "game.mark", 4)
    d.call(BOB, "frivolity.resign")
    assert outcome(d) == (False, [["x", "o"]], [("o", "resigned")])
    assert d.record["aborted"]


@pytest.mark.parametrize("game", [Chess, Backgammon])
@pytest.mark.parametrize("has_moved", [False, True])
def test_under_terms_a_games_own_resign_is_a_forfeit_too(game, has_moved):
    d = Driver(game).start(terms=RATED)
    while has_moved and d.table.playing.yet_to_play:
        mover = ANN if d.get("turn")["waiting"] == ["white"] else BOB
        name, *args = d.call(mover, "frivolity.get_moves")["expected"][0]
        d.call(mover, f"game.{name}", *args)
    assert d.call(ANN, "game.resign") is None
    winners = [["black"], ["white"]] if has_moved else [["white", "black"]]
    assert outcome(d) == (has_moved, winners, [("white", "resigned")])
    assert any(call[-1] == "resignation" for call in d.told(EVE)) == has_moved


def test_at_an_open_table_a_games_own_resign_is_only_a_move():
    d = Driver(Chess).start()
    d.call(ANN, "game.move_piece", "e2e4")
    d.call(BOB, "game.move_piece", "e7e5")
    d.call(ANN, "game.resign")
    assert (d.record["winners"], d.record.get("forfeits")) == ([["black"], ["white"]], None)


def test_a_stand_in_cannot_be_sent_away_before_it_sits_down():
    d = trio()
    d.call(ANN, "frivolity.resign")
    d.happen(events.Arrived(BOT, is_bot=True))
    assert d.call(BOB, "remove_bot", BOT) == ["volity.bot_seated"]


@pytest.mark.parametrize("terms", [LIVE, None])
def test_the_referee_marks_the_chat_of_a_seat_that_is_out(terms):
    d = trio(terms=terms)
    d.call(EVE, "game.retire")
    d.effects.clear()
    for jid in (ANN, LEE, EVE, EVE):
        d.happen(events.Spoke(jid))
    words = f"The player of {d.table.players[EVE].seat}, who has just spoken, is out of the game."
    assert d.all(effects.Say) == [effects.Say(words)]


def test_a_seat_that_got_by_without_moving_cannot_abort_a_game_that_is_far_on():
    d, _ = at_night(LIVE)
    lurker = next(p for p in d.table.players.seated() if p.seat not in d.table.playing.clocks.moved)
    assert d.call(lurker.jid, "frivolity.resign") is None
    assert d.table.playing


def test_each_absent_seat_has_its_own_timeout():
    d = trio(timeout=10)
    d.leave(BOB)
    d.wait(6)
    d.leave(EVE)
    d.wait(4)
    assert d.get("table")["forfeits"] == [{"seat": "b", "reason": "absent"}]
    d.wait(6)
    assert outcome(d) == (True, [["a"], ["c"], ["b"]], [("b", "absent"), ("c", "absent")])


@pytest.mark.parametrize("terms", [LIVE, None])
def test_a_stand_in_plays_on_and_cannot_win_for_the_seat_that_left(terms):
    d = trio(terms=terms, timeout=1, timeout_reaction="throw")
    d.call(ANN, "frivolity.resign")
    d.wait(5)
    d.admit_bots()
    assert d.told(LEE) == [("player_stood", ANN), ("player_sat", BOT, "a")]
    assert (d.news["kind"], d.news["reason"]) == ("stand_in", "forfeit")
    d.leave(ANN)
    d.join(ANN)
    d.restart()
    assert d.call(ANN, "game.go") == ["volity.not_seated"]
    d.call(BOT, "game.win")
    assert outcome(d) == (True, [["b", "c"], ["a"]], [("a", "resigned")])


@pytest.mark.parametrize(("comes", "seconds"), [(False, 60), (True, 180)])
def test_a_stand_in_that_fails_ends_the_game_with_the_forfeit_standing(comes, seconds):
    d = trio()
    d.call(ANN, "frivolity.resign")
    if comes:
        d.admit_bots()
    d.wait(seconds)
    assert outcome(d) == (True, [["b", "c"], ["a"]], [("a", "resigned")])


def test_the_rules_can_drop_the_seat_but_cannot_place_it_above_one_that_stayed():
    class Dropping(Trio):
        @hook
        def seat_forfeited(self, seat, reason):
            self.retire(seat)
            if len(self.eliminated) == 2:
                self.finish(self.turn, *reversed(self.eliminated))

    d = trio(Dropping)
    d.call(ANN, "frivolity.resign")
    assert (d.get("turn")["waiting"], d.table.bots) == (["b"], {})

    d = trio(Dropping)
    d.call(ANN, "game.retire")
    d.call(BOB, "frivolity.resign")
    assert d.record["winners"] == [["c"], ["a"], ["b"]]


def test_a_bug_in_the_rules_say_does_not_undo_a_forfeit():
    class Buggy(Trio):
        @hook
        def seat_forfeited(self, seat, reason):
            self.finish("nobody")

    d = trio(Buggy)
    assert d.call(ANN, "frivolity.resign") is None
    d.restart()
    assert len(d.all(effects.Report)) == len(d.get("table")["forfeits"]) == len(d.table.bots) == 1


def test_chess_is_drawn_if_the_opponent_cannot_mate():
    d = Driver(Chess).start(terms=LIVE)
    d.call(ANN, "game.move_piece", "e2e4")
    d.call(BOB, "game.move_piece", "e7e5")
    d.table.match.game.board = chess.Board("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1")
    d.wait(65)
    assert outcome(d) == (True, [["white", "black"]], [("white", "time")])
    assert ("game.game_over", "1/2-1/2", "", "flag_fall") in d.told(EVE)


# Consent.


def test_a_request_to_suspend_lapses_when_another_plays_on_or_declines():
    d = opened()
    d.call(ANN, "suspend_game")
    d.call(ANN, "game.mark", 8)
    assert d.get("table")["asking_to_suspend"] == ["x"]
    d.call(BOB, "game.mark", 2)
    d.call(BOB, "suspend_game")
    assert d.get("table")["asking_to_suspend"] == ["o"]
    d.call(ANN, "frivolity.decline_suspension")
    d.call(ANN, "suspend_game")
    assert d.state == "active"


def test_bots_agree_to_a_suspension():
    d = Driver()
    d.call(ANN, "add_bot")
    d.admit_bots()
    d.start(ANN, BOT, terms=LIVE).call(ANN, "suspend_game")
    assert d.state == "suspended"


def deserted_suspension():
    d = Driver(people=(ANN, BOB, EVE, LEE)).start()
    d.call(ANN, "suspend_game")
    d.leave(ANN)
    d.leave(BOB)
    d.seat(EVE, LEE)
    return d


def test_strangers_in_a_suspension_can_change_nothing():
    d = deserted_suspension()
    for call in [("kill_game", True), ("record_games", False), ("ready",), ("stand", LEE)]:
        assert d.call(EVE, *call) == 607
    assert d.call(EVE, "frivolity.discard") == 607


def test_a_stranger_gives_way_to_the_owner_who_can_then_bring_in_a_substitute():
    d = deserted_suspension()
    d.join(ANN)
    assert d.told(LEE)[-2:] == [("player_sat", ANN, "x"), ("player_stood", EVE)]
    d.resume()
    assert d.table.playing.history == {"x": ["ann@x"], "o": ["bob@x", "lee@x"]}


def test_a_stranger_gives_way_even_while_the_resume_is_being_authorized():
    d = deserted_suspension()
    d.join(ANN)
    d.all_ready()
    d.join(BOB)
    d.happen(events.Allowed("late"))
    assert (d.state, d.table.players[LEE].seat) == ("suspended", None)


def test_strangers_can_take_over_a_game_that_its_people_have_given_up():
    d = Driver().start()
    d.call(ANN, "suspend_game")
    for jid in (ANN, BOB):
        d.call(jid, "stand", jid)
    d.seat(EVE)
    d.call(EVE, "kill_game", True)
    d.all_ready()
    assert d.state == "setup"


def test_an_eliminated_seat_cannot_kill_a_game_that_the_others_have_left():
    d = trio(terms=None)
    d.call(EVE, "game.retire")
    d.call(ANN, "suspend_game")
    d.call(ANN, "kill_game", True)
    d.leave(ANN)
    d.leave(BOB)
    d.call(EVE, "ready")
    assert d.state == "suspended"


def test_a_stranger_in_an_eliminated_seat_holds_nothing_up_and_sees_nothing():
    d = trio(terms=None)
    d.call(EVE, "game.retire")
    d.call(ANN, "suspend_game")
    d.call(LEE, "sit", LEE, "c")
    for jid in (ANN, BOB):
        d.call(jid, "ready")
    d.happen(events.Allowed("unused"))
    assert d.state == "active"
    assert ("game.secret", "c") not in d.told(LEE) + d.burst(LEE)


@pytest.mark.parametrize("agreed", [True, False])
def test_take_seat_asks_whoever_is_in_it(agreed):
    d = Driver()
    assert (
        d.call(ANN, "frivolity.take_seat", "x") is d.call(BOB, "frivolity.take_seat", "o") is True
    )
    d.call(ANN, "ready")
    assert d.call(EVE, "frivolity.take_seat", "x") is False
    assert d.table.players[ANN].ready
    assert d.get("table")["asking_to_share"] == {EVE: "x"}
    assert d.call(BOB, "frivolity.answer_share", EVE, True) == 609
    assert d.call(ANN, "frivolity.answer_share", EVE, agreed) is None
    assert d.table.players[EVE].seat == ("x" if agreed else None)
    assert d.get("table")["asking_to_share"] == {}


def test_under_terms_sit_cannot_get_round_consent():
    d = Driver()
    d.call(ANN, "add_bot")
    d.admit_bots()
    d.seat(ANN, BOT)
    d.call(ANN, "frivolity.set_terms", LIVE)
    assert d.call(EVE, "sit", EVE, "x") == d.call(EVE, "sit", EVE, "o") == 607
    assert d.call(EVE, "stand", ANN) == d.call(BOB, "sit", EVE, "x") == 607
    assert d.call(ANN, "sit", EVE, "x") == "x"


def test_a_rematch_rotates_the_seats_once():
    d = opened()
    d.call(ANN, "frivolity.resign")
    for jid in (BOB, ANN):
        assert d.call(jid, "frivolity.rematch") is None
    d.happen(events.Allowed("seed"))
    assert d.table.playing.history == {"x": ["bob@x"], "o": ["ann@x"]}
