import json

import pytest

from frivolity.game import hook
from frivolity.games.chess import Chess
from frivolity.games.rps import RockPaperScissors
from frivolity.games.werewolf import Werewolf
from frivolity.table import effects, replay
from frivolity.table.table import NOTICE, Terms
from tests.table.driver import ANN, BOB, EVE, LIVE, REFEREE, SLOW, Driver
from tests.table.games import Namesake, Trio, Unlisted

VILLAGE = [f"p{number}@x/home" for number in range(1, 7)]


def opened(terms=LIVE, **settings):
    """Tic-tac-toe in which both have moved, and it is x's turn."""
    d = Driver().start(terms=terms, **settings)
    d.call(ANN, "game.mark", 4)
    d.call(BOB, "game.mark", 0)
    return d


def at_night(terms):
    """Returns the table, and the JID of its one wolf."""
    d = Driver(Werewolf, people=(*VILLAGE, EVE)).start(*VILLAGE, terms=terms)
    seats = {d.table.players[jid].seat: jid for jid in VILLAGE}
    wolf, victim = (d.table.match.game.holders(role)[0] for role in ("werewolf", "villager"))
    d.call(seats[victim], "game.select", wolf)
    for seat in [seat for seat in seats if seat != victim][:4]:
        d.wait(6)
        d.call(seats[seat], "game.select", victim)
    assert d.table.match.game.phase == "night"
    return d, seats[wolf]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"bank": 300}, {"bank": 300, "increment": 0}),
        ({"bank": 60.0, "increment": 2, "rated": 1}, {"bank": 60, "increment": 2, "rated": True}),
        ({"per_move": 1, "rated": False}, {"per_move": 1}),
        ({"per_move": 30 * 86400}, {"per_move": 30 * 86400}),
    ],
)
def test_terms_unready_everyone_and_are_stated_in_the_chat(given, kept):
    d = Driver()
    d.seat(ANN, BOB)
    d.call(BOB, "ready")
    assert d.call(EVE, "frivolity.set_terms", given) == ["volity.not_seated"]
    for _ in range(2):
        assert d.call(ANN, "frivolity.set_terms", given) is None
    assert d.told(EVE)[-1] == ("player_unready", BOB)
    assert [each.words[:6] for each in d.all(effects.Say)] == ["Terms:"]
    d.restart()
    assert d.get("terms") == kept
    d.call(ANN, "frivolity.set_terms", {})
    assert d.get("terms") == {}


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"bank": 0}, 606),
        ({"bank": 60, "increment": -1}, 606),
        ({"per_move": 30 * 86400 + 1}, 606),
        ({"per_move": 60, "bank": 60}, 606),
        ({"increment": 5}, 606),
        ({"rated": True}, 606),
        ({"minutes": 5}, 606),
        ({"bank": "60"}, 605),
        ({"bank": True}, 605),
        ({"bank": 1.5}, 605),
        ([], 605),
    ],
)
def test_bad_terms_are_refused(terms, code):
    d = Driver()
    d.seat(ANN)
    assert d.call(ANN, "frivolity.set_terms", terms) == code
    assert d.get("terms") == {}


def test_a_parlors_default_is_stated_to_those_who_have_not_heard_it():
    d = Driver(terms=Terms(bank=300, increment=2))
    d.seat(ANN, BOB)
    (said,) = d.all(effects.Say)
    assert "5 minutes for each seat, plus 2 seconds a move; unrated" in said.words
    d.join("lee@x/y")
    d.call("lee@x/y", "stand", "lee@x/y")
    d.call(BOB, "stand", BOB)
    d.call("lee@x/y", "sit", "lee@x/y")
    assert d.all(effects.Say) == [said, said]


def test_an_open_table_knows_the_turn_and_has_no_clocks():
    d = Driver()
    assert d.get("turn") == {"waiting": [], "clocks": {}}
    d.start()
    assert d.get("turn") == {"waiting": ["x"], "clocks": {}}


def test_a_clock_runs_while_the_game_waits_for_its_seat_present_or_not():
    d = opened()
    d.wait(10)
    d.call(ANN, "game.mark", 8)
    d.leave(BOB)
    d.wait(20)
    assert d.get("turn") == {"waiting": ["o"], "clocks": {"x": 60, "o": 45}}


def test_clocks_leave_time_to_notice_that_the_game_has_begun():
    d = Driver().start(terms={"bank": 1})
    d.wait(NOTICE - 1)
    assert d.get("turn") == {"waiting": ["x"], "clocks": {"x": 1, "o": 1}, "starts_in": 1}
    d.wait(2)
    assert d.record["aborted"]


def test_clocks_run_at_once_in_a_simultaneous_turn_and_each_round_is_a_move():
    d = Driver(RockPaperScissors).start(terms=SLOW)
    d.wait(100)
    d.call(ANN, "game.choose_hand", "rock")
    d.wait(100)
    assert d.get("turn") == {"waiting": ["black"], "clocks": {"white": 86400, "black": 86200}}
    d.call(BOB, "game.choose_hand", "rock")
    d.wait(86399)
    assert d.get("turn") == {"waiting": ["white", "black"], "clocks": {"white": 1, "black": 1}}
    d.wait(1)
    assert d.record["winners"] == [["white", "black"]]
    assert [each["reason"] for each in d.record["forfeits"]] == ["time", "time"]


@pytest.mark.parametrize("terms", [LIVE, {"per_move": 60}])
def test_an_optional_move_earns_no_time(terms):
    d = Driver(Chess).start(terms=terms)
    d.call(ANN, "game.move_piece", "e2e4")
    d.call(BOB, "game.move_piece", "e7e5")
    before = d.get("turn")["clocks"]["white"]
    d.wait(30)
    assert d.call(ANN, "game.offer_draw") is None
    assert d.get("turn")["clocks"]["white"] == before - 30


def test_taking_a_move_back_and_making_it_again_earns_no_time():
    d = Driver(Werewolf, people=VILLAGE).start(*VILLAGE, terms=LIVE)
    for target in ["seat2", "", "seat2", "", "seat2"]:
        assert d.call(VILLAGE[0], "game.select", target) is None
    assert d.get("turn")["clocks"]["seat1"] == 65


def test_withdrawing_a_vote_that_should_give_way_and_casting_it_again_earns_no_time():
    d = Driver(Werewolf, people=VILLAGE).start(*VILLAGE, terms=LIVE)
    for jid, target in zip(VILLAGE, "231165", strict=True):
        d.call(jid, "game.select", f"seat{target}")
    before = d.get("turn")
    assert "seat2" in before["waiting"]
    for target in ["", "seat3"] * 3:
        assert d.call(VILLAGE[1], "game.select", target) is None
    assert d.get("turn")["clocks"]["seat2"] == before["clocks"]["seat2"]


@pytest.mark.parametrize("terms", [LIVE, {"per_move": 60}])
def test_wolves_cannot_keep_the_night_going_by_disagreeing(terms):
    people = [f"p{number}@x/home" for number in range(1, 10)]
    d = Driver(Werewolf, people=people)
    d.seat(*people)
    assert d.call(people[0], "game.change_role_count", "werewolf", 2) is None
    game = d.start(*people, terms=terms).table.match.game
    jid_of = {d.table.players[jid].seat: jid for jid in people}
    wolves, (victim, *prey) = game.holders("werewolf"), game.holders("villager")
    for seat in [seat for seat in jid_of if seat != victim][:5]:
        d.call(jid_of[seat], "game.select", victim)
    for seat in game.living("seer"):
        assert d.call(jid_of[seat], "game.select", "pass") is None
    for turn in range(40):
        d.wait(4)
        if game.phase == "day":
            break
        d.call(jid_of[wolves[turn % 2]], "game.select", prey[turn % 2])
    assert (game.day, d.get("table")["forfeits"]) == (2, [])


def test_a_secret_first_move_does_not_cut_short_the_time_to_notice_the_game():
    class Secretive(Trio):
        @hook
        def turn_is_secret(self):
            return True

    d = Driver(Secretive).start(ANN, BOB, EVE, terms=LIVE)
    before = d.get("turn")
    for jid in (ANN, BOB, EVE):
        d.call(jid, "game.go")
    assert d.get("turn") == before


def test_clocks_are_stored_and_stand_still_in_a_suspension():
    d = opened()
    d.wait(10)
    for jid in (ANN, BOB):
        d.call(jid, "suspend_game")
    d.wait(1000)
    d.restart()
    assert d.get("turn") == {"waiting": [], "clocks": {"x": 55, "o": 65}}
    d.resume()
    d.wait(5)
    assert d.get("turn") == {"waiting": ["x"], "clocks": {"x": 50, "o": 65}}


@pytest.mark.parametrize("terms", [LIVE, {"per_move": 60}])
def test_the_night_shows_nobodys_role_then_or_afterwards(terms):
    d, wolf = at_night(terms)
    living = d.table.match.game.living()
    banks = dict(d.table.playing.clocks.banks)
    d.wait(20)
    turn = d.call(EVE, "frivolity.get_turn")
    assert (turn["waiting"], turn["secret"], set(turn["clocks"].values())) == (living, True, {40})
    d.restart()
    assert d.call(wolf, "frivolity.get_turn") | {"clocks": {}} == turn | {"clocks": {}}
    d.call(wolf, "game.select", "pass")
    assert d.get("turn")["clocks"] == (banks if terms is LIVE else dict.fromkeys(banks, 60))


def test_an_open_table_keeps_the_nights_turn_secret_too():
    d, _ = at_night(None)
    assert d.get("turn") == {"waiting": d.table.match.game.living(), "clocks": {}, "secret": True}


def test_a_secret_move_sends_a_watcher_no_update_and_leaves_a_request_standing():
    d, wolf = at_night(LIVE)
    d.call(EVE, "frivolity.subscribe")
    asker = next(p for p in d.table.players.seated() if p.jid != wolf and p.seat in waiting(d))
    d.call(asker.jid, "suspend_game")
    assert d.told(EVE)[-1][1]["table"]["asking_to_suspend"] == [asker.seat]
    d.wait(3)
    assert d.call(wolf, "game.select", "") is None
    assert d.told(EVE) == []


def waiting(d):
    return d.get("turn")["waiting"]


@pytest.mark.parametrize("terms", [LIVE, {"per_move": 60}])
def test_running_out_of_time_at_night_does_not_show_who_had_a_move(terms):
    d, wolf = at_night(terms)
    seat, news = d.table.players[wolf].seat, d.news
    d.told(EVE)
    d.wait(60)
    assert ("game.phase", "day") in (told := d.told(EVE))
    assert not any(seat in call or wolf in call for call in told)
    d.restart()
    assert (d.news, d.get("table")["forfeits"], d.state) == (news, [], "active")


@pytest.mark.parametrize("has_played", [True, False])
def test_a_turn_that_is_secret_for_ever_still_ends_in_a_forfeit(has_played):
    class Secretive(Trio):
        @hook
        def turn_is_secret(self):
            return True

    d = Driver(Secretive).start(ANN, BOB, EVE, terms=LIVE)
    for jid in (ANN, BOB, EVE) * has_played:
        d.call(jid, "game.go")
    d.wait(3600)
    assert d.record["forfeits"][0] == {"seat": "a", "reason": "time"}
    assert d.record["aborted"] != has_played


def test_a_table_has_one_clock():
    d = Driver(Chess)
    d.seat(ANN)
    d.call(ANN, "game.minutes", 5)
    d.call(ANN, "frivolity.set_terms", LIVE)
    assert (d.get("options")["minutes"], d.get("terms")) == (0, LIVE)
    d.call(ANN, "game.minutes", 3)
    d.call(ANN, "game.increment", 2)
    assert (d.get("options")["minutes"], d.get("terms")) == (3, {"bank": 180, "increment": 2})
    d.call(ANN, "frivolity.set_terms", {})
    assert (d.get("options"), d.get("terms")) == ({"minutes": 0, "increment": 0}, {})
    for minutes in (3, 0):
        d.call(ANN, "game.minutes", minutes)
    assert d.get("terms") == {}


def test_a_stored_table_with_minutes_and_no_terms_plays_its_next_game_on_the_tables_clock():
    d = Driver(Chess)
    d.stored = json.dumps(json.loads(d.stored) | {"options": {"minutes": 5, "increment": 1}})
    d.restart()
    assert d.get("terms") == {"bank": 300, "increment": 1}


def test_chess_minutes_show_the_tables_clock_in_updates_and_replays():
    d = Driver(Chess)
    d.seat(ANN)
    d.call(ANN, "game.minutes", 1)
    d.start().call(EVE, "frivolity.subscribe")
    d.call(ANN, "game.move_piece", "e2e4")
    d.call(BOB, "game.move_piece", "e7e5")
    assert d.told(EVE)[-1][1]["timers"] == {"game": {"white": 60}}
    d.wait(10)
    d.call(BOB, "game.resign")
    *_, last = replay.steps(d.table.ruleset, map(json.loads, d.journal), None)
    assert last.view["clocks"] == d.get("view")["clocks"] == {"white": 50, "black": 60}
    assert last.dump()["calls"][0] == ["clocks", {"white": 50, "black": 60}]
    assert d.record["terms"] == {"bank": 60, "increment": 0}


def test_an_old_ruleset_gets_clocks_and_resignation_whatever_names_it_uses():
    d = Driver(Namesake).start(terms=LIVE)
    for jid in (ANN, BOB):
        d.call(jid, "game.go")
    d.wait(5)
    d.call(ANN, "game.resign")
    assert d.told(EVE) == [("game.sulked", "a")]
    assert d.get("turn") == {"waiting": ["a"], "clocks": {"a": 60, "b": 65}}
    d.call(ANN, "frivolity.resign")
    assert d.record["winners"] == [["b"], ["a"]]
    assert not d.all(effects.Report)


def test_a_game_that_waits_for_nobody_is_cut_short_and_cannot_be_rated():
    d = Driver(Unlisted).start(terms=LIVE)
    assert "no clock will run" in d.all(effects.Say)[0].words
    d.wait(179)
    d.call(ANN, "game.go")
    d.wait(179)
    assert d.state == "active"
    d.wait(1)
    assert (d.record["finished"], d.news["reason"]) == (False, "stalled")
    d.call(ANN, "frivolity.set_terms", LIVE | {"rated": True})
    assert d.call(ANN, "ready") == 609


def test_a_replay_shows_the_clocks_and_the_forfeit():
    d = opened()
    d.wait(65)
    steps = [
        each.dump() for each in replay.steps(d.table.ruleset, map(json.loads, d.journal), None)
    ]
    assert steps[2]["turn"] == {"waiting": ["x"], "clocks": {"x": 65, "o": 65}}
    assert (steps[-1]["time"], steps[-1]["forfeits"]) == (65, [{"seat": "x", "reason": "time"}])


def against_the_parlors_bot(terms):
    """It is the bot's turn, and clocks are running."""
    d, bot = Driver(), f"{REFEREE}-bot1"
    d.call(ANN, "add_bot")
    d.admit_bots()
    d.start(ANN, bot, terms=terms)
    for jid, cell in [(ANN, 4), (bot, 0), (ANN, 8)]:
        d.call(jid, "game.mark", cell)
    return d, bot


@pytest.mark.parametrize(("bank", "charged"), [(3, 0.1), (120, 2)])
def test_the_parlors_bot_does_not_pay_for_its_wait_for_a_processor(bank, charged):
    d, bot = against_the_parlors_bot({"bank": bank})
    d.restart()
    d.wait(170)
    assert d.call(bot, "game.mark", 2) is None
    assert d.get("turn")["clocks"] == {"x": bank, "o": bank - charged}


def test_a_game_whose_bot_never_moves_is_cut_short():
    d, _ = against_the_parlors_bot(LIVE)
    d.wait(180)
    assert (d.record["finished"], d.news["reason"]) == (False, "stalled")


@pytest.mark.parametrize(("account", "is_spared"), [("ours@x", True), ("theirs@x", False)])
def test_a_factorys_bot_is_spared_only_if_the_parlor_recommends_it(account, is_spared):
    d, bot = Driver(is_own_factory="ours@x".__eq__), f"{account}/bot-1"
    d.join(bot, is_bot=True)
    d.start(ANN, bot, terms=LIVE).call(ANN, "game.mark", 4)
    assert d.get("turn").get("cannot_run_out") == (["o"] if is_spared else None)
    d.wait(100)
    assert bool(d.table.playing) == is_spared
