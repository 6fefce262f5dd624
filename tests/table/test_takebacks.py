"""Taking back a move by consent."""

import json

import pytest

from frivolity.game import Game, Move, hook, move
from frivolity.games.backgammon import Backgammon
from frivolity.games.chess import Chess
from frivolity.games.rps import RockPaperScissors
from frivolity.protocol.problems import Problem
from frivolity.table import effects, events, replay
from frivolity.table.match import Match
from frivolity.table.simulation import Simulation
from frivolity.table.table import MOST_TAKEBACKS
from tests.table.driver import ANN, BOB, EVE, LIVE, Driver


class Memory(Game):
    """Its cards lie face down, so all see the same."""

    name, uri, seats = "Memory", "http://example.org/memory", ("a", "b")

    def start(self):
        self.cards, self.shown = self.random.sample(range(4), 4), []

    def legal_moves(self, seat):
        return [Move("turn_up")] if seat == self.seats[len(self.shown) % 2] else []

    @move
    def turn_up(self, seat: str) -> None:
        self.shown.append(self.cards.pop())

    @hook
    def view(self, viewer):
        return {"shown": self.shown}


def play(table, name, *moves):
    for number, each in enumerate(moves):
        assert table.call((ANN, BOB)[number % 2], f"game.{name}", each) is None


def take_back(table, asker=ANN, other=BOB):
    assert table.call(asker, "frivolity.take_back") is None
    assert table.call(other, "frivolity.take_back") is None


def refusal(table, caller=ANN):
    reply, *_ = table.happen(events.Called(caller, "frivolity.take_back", ()))
    assert isinstance(reply.outcome.problem, Problem)
    return reply.outcome.problem.code


def marked(table):
    return [n for n, each in enumerate(table.get("view")["cells"]) if each]


def test_it_takes_consent_and_undoes_the_reply_too():
    table = Driver().start()
    play(table, "mark", 0, 1, 2, 3)
    table.call(ANN, "frivolity.take_back")
    table.restart()
    assert marked(table) == [0, 1, 2, 3]
    assert table.call(EVE, "frivolity.take_back") == ["volity.not_seated"]
    table.call(BOB, "frivolity.take_back")
    assert marked(table) == [0, 1] and table.get("turn")["waiting"] == ["x"]
    assert ("game_has_started",) in table.told(EVE)
    take_back(table, BOB, ANN)
    assert marked(table) == [0]


def test_the_journal_still_restores_replays_and_is_searched():
    table = Driver(Chess).start(terms=LIVE)
    play(table, "move_piece", "e2e4", "e7e5")
    table.call(ANN, "game.offer_draw")
    take_back(table)
    play(table, "move_piece", "d2d4", "d7d5")
    table.restart()
    assert not table.table.hold and table.get("view")["moves"] == "d4 d5"
    steps = replay.steps(table.table.ruleset, map(json.loads, table.journal), None)
    assert [each.view["moves"] for each in steps] == ["", "d4", "d4 d5"]

    table = Driver().start()
    play(table, "mark", 0, 1)
    take_back(table, BOB, ANN)
    history = table.get("history")["steps"]
    seat, moves = Simulation(table.table.ruleset.game, history).next_turn()
    assert (seat, len(moves)) == ("o", 8)


def test_a_move_chosen_before_it_is_stale_and_one_sent_again_is_not_made_again():
    table = Driver().start()
    for each in ANN, BOB:
        table.call(each, "frivolity.watch")
    places = table.table.views.places
    first = places[ANN].number
    table.call(ANN, "frivolity.move", first, ["mark", 0])
    seen_by_bob = places[BOB].number
    take_back(table)
    assert table.call(ANN, "frivolity.move", first, ["mark", 0]) is None
    assert marked(table) == []
    assert table.call(ANN, "frivolity.move", places[ANN].number, ["mark", 0]) is None
    assert table.call(BOB, "frivolity.move", seen_by_bob, ["mark", 1]) == 609
    assert marked(table) == [0]


def test_a_request_lapses_with_a_move_and_a_refusal_lasts_until_one():
    table = Driver().start()
    assert refusal(table) == "no_move_to_take_back"
    play(table, "mark", 0)
    table.call(ANN, "frivolity.take_back")
    table.call(BOB, "game.mark", 1)
    assert table.table.asking_to_take_back == []
    table.call(BOB, "frivolity.take_back")
    table.call(ANN, "frivolity.decline_takeback")
    assert refusal(table, BOB) == "takeback_was_declined"
    assert marked(table) == [0, 1]


def test_a_game_has_only_so_many_and_they_earn_no_time():
    table = Driver().start(terms=LIVE)
    for _ in range(MOST_TAKEBACKS):
        play(table, "mark", 0)
        take_back(table)
    play(table, "mark", 0)
    assert refusal(table) == "too_many_takebacks"
    assert table.get("turn")["clocks"]["x"] == 65


@pytest.mark.parametrize("allowed", [False, True])
def test_a_rated_game_has_them_only_if_its_terms_say_so(allowed):
    table = Driver().start(terms=LIVE | {"rated": True, "takebacks": allowed})
    play(table, "mark", 0)
    if allowed:
        take_back(table)
        assert marked(table) == []
    else:
        assert refusal(table) == "no_takebacks_when_rated"


def test_not_once_something_hidden_has_been_shown():
    table = Driver(Memory).start()
    assert table.call(ANN, "game.turn_up") is None
    assert refusal(table) == "takeback_with_secrets"
    assert refusal(Driver(RockPaperScissors).start()) == "takeback_with_secrets"


def test_among_dice_only_until_the_next_roll():
    table = Driver(Backgammon).start()
    by_seat = {each.seat: each.jid for each in table.table.players.seated()}

    def step():
        jid = by_seat[table.get("turn")["waiting"][0]]
        name, *args = table.call(jid, "frivolity.get_moves")["expected"][0]
        assert table.call(jid, f"game.{name}", *args) is None
        return jid

    before = table.get("view")
    assert table.restored().playing.has_chance and not table.table.playing.has_secrets
    mover = step()
    take_back(table, mover, ({ANN, BOB} - {mover}).pop())
    assert table.get("view") == before
    while not (step() and table.table.match.step_drew_chance):
        pass
    assert refusal(table, mover) == "takeback_after_chance"
    assert not table.all(effects.Report)


def test_asking_again_in_vain_does_not_play_the_game_again(monkeypatch):
    table, steps, real = Driver(Memory).start(), [], Match.perform_as
    table.call(ANN, "game.turn_up")
    assert refusal(table) == "takeback_with_secrets"
    monkeypatch.setattr(Match, "perform_as", lambda *args: steps.append(args) or real(*args))
    assert refusal(table) == "takeback_with_secrets"
    assert not steps
