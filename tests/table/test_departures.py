from frivolity.game import Game, move
from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, REFEREE, Driver

BOT = f"{REFEREE}-bot1"


class Botless(Game):
    name, uri, seats = "Botless", "urn:botless", ("a", "b")

    def start(self):
        for seat in self.seats:
            self.tell("secret", seat, to=seat)

    @move
    def retire(self, seat: str):
        self.eliminate(seat)


def test_the_timer_runs_on_between_disrupted_and_abandoned():
    d = Driver().start(timeout=10, timeout_reaction="throw")
    d.leave(BOB)
    d.wait(6)
    d.leave(ANN)
    assert d.call(EVE, "frivolity.get_timers") == {"game": {}, "departure": 4}
    d.wait(3.9)
    assert d.state == "abandoned"
    d.wait(0.1)
    (ending,) = d.all(effects.Conclude)
    assert (ending.record["finished"], ending.record["winners"]) == (False, [["x", "o"]])
    assert list(d.table.players) == [EVE]


def test_a_return_under_another_resource_cancels_the_timer():
    d = Driver().start(timeout=10)
    d.leave(BOB)
    d.told(ANN)
    d.happen(events.Arrived("bob@x/phone"))
    assert d.told(ANN) == [("player_sat", "bob@x/phone", "o"), ("game_activity", "active")]
    assert d.told("bob@x/phone") == []
    d.wait(1000)
    assert d.state == "active"


def test_a_second_resource_takes_the_seat_when_the_first_is_found_dead():
    d = Driver(Botless).start()
    d.join("bob@x/phone")
    d.inboxes.clear()
    d.leave(BOB)
    assert d.told(ANN) == [("player_stood", BOB), ("player_sat", "bob@x/phone", "b")]
    assert ("game.secret", "b") in d.told("bob@x/phone")


def test_bots_that_share_an_account_do_not_share_a_claim():
    d = Driver()
    d.join("factory@x/1", is_bot=True)
    d.start(ANN, "factory@x/1")
    d.leave("factory@x/1")
    d.join("factory@x/2", is_bot=True)
    assert d.state == "disrupted"


def test_a_stand_in_plays_until_the_human_returns():
    d = Driver().start(timeout=10, timeout_reaction="bot")
    d.leave(BOB)
    d.wait(10)
    d.told(ANN)
    d.join(BOT, is_bot=True)
    assert d.told(ANN) == [("player_sat", BOT, "o"), ("game_activity", "active")]
    assert d.told(BOT).count(("state_sent",)) == 2
    d.join(BOB)
    assert d.told(ANN) == [("player_sat", BOB, "o"), ("player_stood", BOT)]
    assert not d.table.bots
    assert d.table.playing.history["o"] == ["bob@x", "parlor@games"]


def test_a_stand_in_is_called_off_if_the_human_is_quicker():
    d = Driver().start(timeout=10, timeout_reaction="bot")
    d.leave(BOB)
    d.wait(10)
    assert list(d.table.bots) == [BOT]
    d.join(BOB)
    assert not d.table.bots


def test_with_no_bot_to_be_had_the_game_is_suspended():
    without, late = Driver(Botless), Driver()
    for d, delay in [(without, 0), (late, 60)]:
        d.start(timeout=10, timeout_reaction="bot").leave(BOB)
        d.wait(10)
        d.wait(delay)
        assert d.told(ANN)[-1] == ("suspend_game", REFEREE)
        assert not d.table.bots


def test_bots_alone_play_on_until_they_stall_and_then_the_table_closes():
    d = Driver(people=(ANN, BOB)).start(timeout=10, timeout_reaction="bot")
    d.leave(ANN)
    d.leave(BOB)
    d.wait(10)
    for jid in list(d.table.bots):
        d.join(jid, is_bot=True)
    d.wait(179)
    assert d.call(BOT, "game.mark", 4) is None
    d.restart()
    d.wait(179)
    assert d.state == "abandoned"
    d.wait(1)
    assert d.state == "setup"
    d.wait(89)
    assert not d.table.closed
    d.wait(1)
    assert d.table.closed


def test_an_eliminated_seat_is_not_waited_for():
    d = Driver(Botless).start()
    d.call(BOB, "game.retire")
    d.leave(BOB)
    assert d.state == "active"
    d.call(ANN, "suspend_game")
    assert d.call(ANN, "ready") is None


def test_a_deserted_suspended_game_is_kept_long_and_then_recorded():
    d = Driver(people=(ANN, BOB), suspended_timeout=1000).start()
    d.call(ANN, "suspend_game")
    d.leave(ANN)
    d.leave(BOB)
    d.wait(999)
    assert not d.table.closed
    d.wait(1)
    assert d.table.closed
    assert d.all(effects.Conclude)[0].record["finished"] is False


def test_changing_seats_in_a_suspension_shows_no_secret_until_the_resume():
    d = Driver(Botless).start()
    d.call(ANN, "suspend_game")
    d.seat(BOB)
    d.call(ANN, "sit", ANN, "b")
    d.call(EVE, "sit", EVE, "b")
    d.restart()

    def secrets(calls):
        return [call[1] for call in calls if call[0] == "game.secret"]

    assert [secrets(d.burst(jid)) for jid in (ANN, BOB, EVE)] == [["a"], ["b"], []]
    d.all_ready()
    d.happen(events.Allowed("unused"))
    assert [secrets(d.told(jid)) for jid in (ANN, BOB, EVE)] == [["b"], ["a"], ["b"]]


def test_after_an_outage_the_room_is_the_truth():
    d = Driver().start()
    d.restart(present=[ANN, "lee@x/y"])
    assert d.state == "disrupted"
    assert d.told(ANN)[-2:] == [("game.must_mark", "x"), ("state_sent",)]
    assert d.inboxes == {}


def test_sitting_down_in_a_suspension_and_slipping_out_earns_no_claim():
    d = Driver(Botless).start()
    d.call(ANN, "suspend_game")
    d.call(EVE, "sit", EVE, "b")
    d.leave(EVE)
    d.all_ready()
    d.happen(events.Allowed("unused"))
    d.join(EVE)
    assert d.table.players[EVE].seat is None
    assert ("game.secret", "b") not in d.told(EVE)


def test_a_stand_in_that_an_outage_made_needless_is_forgotten():
    d = Driver().start(timeout=10, timeout_reaction="bot")
    d.leave(BOB)
    d.wait(10)
    d.join(BOT, is_bot=True)
    d.restart(present=[ANN, BOB])
    assert set(d.table.players) == {ANN, BOB}
