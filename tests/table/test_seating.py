import pytest

from frivolity.games.rps import RockPaperScissors
from frivolity.games.werewolf import Werewolf
from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, REFEREE, Driver


def test_checks_come_in_the_protocols_order():
    d = Driver()
    assert d.call("sam@x/y", "dance") == ["volity.jid_not_present", "literal.sam@x/y"]
    assert d.call(EVE, "dance") == 603
    assert d.call(EVE, "game.mark", "a", "b") == ["volity.game_not_in_progress"]
    d.start()
    assert d.call(EVE, "game.mark", "a", "b") == ["volity.not_seated"]
    assert d.call(BOB, "game.mark", "a", "b") == 604
    assert d.call(BOB, "game.mark", "a") == 605
    assert d.call(BOB, "game.mark", 99) == ["volity.not_your_turn"]


def test_the_reply_comes_before_what_the_call_caused():
    outcome = Driver().happen(events.Called(ANN, "volity.sit", [ANN]))
    assert outcome[:2] == [
        effects.Reply("x"),
        effects.Send([ANN, BOB, EVE], "volity.player_sat", (ANN, "x")),
    ]


def test_free_seats_are_taken_in_order():
    d = Driver()
    assert [d.call(jid, "sit", jid, "") for jid in (ANN, BOB, EVE)] == [
        "x",
        "o",
        ["volity.no_seat"],
    ]


def test_an_occupant_must_ask_for_the_state_before_being_seated():
    d = Driver()
    d.happen(events.Arrived("lee@x/y"))
    assert d.call(ANN, "sit", "lee@x/y") == ["volity.jid_not_ready", "literal.lee@x/y"]
    d.seat(ANN)
    assert d.told("lee@x/y") == []


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (("show_table", False), [("show_table", BOB, False)]),
        (("record_games", 0), [("record_games", BOB, False)]),
        (("set_language", "de"), [("language", BOB, "de")]),
        (("set_timeout", 5.0), [("timeout", BOB, 5), ("player_unready", ANN)]),
        (
            ("set_timeout_reaction", "bot"),
            [("timeout_reaction", BOB, "bot"), ("player_unready", ANN)],
        ),
        (("game.best_of", 3), [("game.best_of", BOB, 3), ("player_unready", ANN)]),
        (("game.no_ties", False), [("game.no_ties", BOB, 0), ("player_unready", ANN)]),
    ],
)
def test_a_change_unreadies_and_repeating_it_does_not(call, told):
    d = Driver(RockPaperScissors)
    d.seat(ANN, BOB)
    for expected, still_ready in [(told, False), ([], True)]:
        d.call(ANN, "ready")
        d.told(EVE)
        assert d.call(BOB, *call) is None
        assert d.told(EVE) == expected
        assert d.table.players[ANN].ready is still_ready


def test_a_new_table_takes_the_parlors_defaults():
    d = Driver(visible=False, language="no", timeout=7, timeout_reaction="bot", max_timeout=9)
    assert d.burst(ANN)[3:8] == [
        ("language", REFEREE, "no"),
        ("show_table", REFEREE, False),
        ("record_games", REFEREE, True),
        ("timeout", REFEREE, 7),
        ("timeout_reaction", REFEREE, "bot"),
    ]
    d.seat(ANN)
    assert (d.call(ANN, "set_timeout", 9), d.call(ANN, "set_timeout", 10)) == (None, 606)


def test_a_suspension_protects_the_seats_of_those_who_were_playing():
    d = Driver(people=(ANN, BOB, EVE, "lee@x/y")).start()
    d.call(ANN, "suspend_game")
    assert d.call(ANN, "stand", BOB) == 607
    assert d.call(ANN, "sit", BOB, "x") == 607
    assert d.call("lee@x/y", "sit", EVE, "o") == 607
    assert d.call(ANN, "sit", EVE, "o") == "o"
    assert d.call(BOB, "stand", BOB) is None


def test_only_the_games_seats_are_open_in_a_suspension():
    people = [f"p{n}@x/y" for n in range(5)]
    d = Driver(Werewolf, [*people, EVE]).start(*people)
    d.call(people[0], "suspend_game")
    assert d.call(EVE, "sit", EVE, "seat6") == ["volity.seat_not_available"]
    assert d.call(EVE, "sit", EVE) == ["volity.no_seat"]


def test_bots_and_invitations_are_limited():
    d = Driver(bots_per_table=2, invitations_per_table=1)
    d.join("robot@elsewhere/1", is_bot=True)
    assert d.call(ANN, "add_bot") == effects.AwaitBot(f"{REFEREE}-bot1")
    assert d.call(ANN, "add_bot") == 609
    assert d.call(ANN, "invite_player", "Gus@X") == effects.Invite(ANN, "gus@x", "")
    assert d.call(ANN, "invite_player", "gus@x") == 609
    assert "limit invitations_per_table" in d.all(effects.Reply)[-1].outcome.text


def test_other_bots_come_from_factories_and_are_asked_to_leave():
    d = Driver()
    assert d.call(ANN, "add_bot", "urn:a", "f@x/volity") == effects.AskFactory(
        "f@x/volity", "urn:a"
    )
    assert d.call(ANN, "add_bot", "urn:a", "a b") == ["volity.relay_failed", "literal.a b"]
    d.join("f@x/1", is_bot=True)
    d.told("f@x/1")
    assert d.call(ANN, "remove_bot", "f@x/1") is None
    assert d.told("f@x/1") == [("leave_table",)]
