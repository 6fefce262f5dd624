"""The numbered view, and the moves that answer it."""

import msgspec
import pytest

from frivolity.game import Option
from frivolity.games.chess import Chess
from frivolity.games.rps import RockPaperScissors
from frivolity.games.tictactoe import TicTacToe
from frivolity.games.werewolf import Werewolf
from frivolity.protocol.errors import Code
from frivolity.protocol.views import TableView
from frivolity.table import effects, events
from tests.table.driver import ANN, BOB, EVE, LIVE, Driver

STALE = Code.WRONG_STATE


class Watched(Driver):
    def join(self, jid, is_bot=False):
        super().join(jid, is_bot)
        self.call(jid, "frivolity.watch")

    def changes(self, jid):
        return [each.change for each in self.all(effects.Show) if each.watcher == jid]

    def view(self, jid):
        members = {k: v for each in self.changes(jid) for k, v in each.members.items()}
        return msgspec.convert(members, TableView)

    def move(self, jid, *move, after=None):
        after = self.view(jid).number if after is None else after
        return self.call(jid, "frivolity.move", after, list(move))


@pytest.mark.parametrize("terms", [None, LIVE])
def test_the_same_move_again_does_nothing_even_after_a_restart_or_the_end(terms):
    d = Watched().start(terms=terms)
    for jid, cell in [(ANN, 0), (BOB, 3), (ANN, 1), (BOB, 4), (ANN, 2)]:
        after = d.view(jid).number
        assert d.move(jid, "mark", cell) is None
        steps = len(d.journal)
        d.restart()
        assert d.view(jid).number > after
        assert d.move(jid, "mark", cell, after=after) is None
        assert d.move(jid, "mark", 8, after=after) == STALE
        assert len(d.journal) == steps
    assert d.record["winners"] == [["x"], ["o"]]


def test_a_games_last_move_can_be_sent_again_by_a_player_whom_a_restart_has_put_out():
    d = Watched().start(terms=LIVE)
    for jid, cell in [(ANN, 0), (BOB, 3), (ANN, 1), (BOB, 4), (ANN, 2)]:
        after = d.view(jid).number
        assert d.move(jid, "mark", cell) is None
    d.restart(present=[])
    d.join(ANN)
    assert d.move(ANN, "mark", 2, after=after) is None


def test_a_move_is_for_its_position_whatever_else_has_changed():
    d = Watched().start()
    early, seen = d.view(BOB).number, d.view(ANN).number
    d.leave(EVE)
    d.restart()
    assert d.move(ANN, "mark", 4, after=seen + 100) == STALE
    assert d.move(ANN, "mark", 4, after=seen) is None
    assert d.move(BOB, "mark", 0, after=early) == STALE
    assert d.move(BOB, "mark", 0) is None


def test_in_a_simultaneous_turn_another_seats_move_makes_nothing_stale():
    d = Watched(RockPaperScissors).start(terms=LIVE)
    seen = d.view(BOB)
    assert d.move(ANN, *d.view(ANN).moves.expected[0]) is None
    assert d.move(BOB, *seen.moves.expected[0], after=seen.number) is None


@pytest.mark.parametrize("present", [[], [ANN], [BOB], [ANN, BOB]])
def test_nor_does_a_restart_around_it_whoever_is_back_first(present):
    d = Watched(RockPaperScissors).start(terms=LIVE)
    for jid, seen in [(each, d.view(each)) for each in (ANN, BOB)]:
        d.restart(present=present)
        if jid not in present:
            d.join(jid)
        assert d.move(jid, *seen.moves.expected[0], after=seen.number) is None


def test_a_secret_move_changes_no_number_of_those_who_cannot_see_it():
    people = [f"p{n}@x/home" for n in range(9)]
    d = Watched(Werewolf, [*people, EVE])
    d.table.options |= {"werewolf": 2, "seer": 1}
    d.start(*people, terms=LIVE)
    while True:
        mover = next(jid for jid in people if d.view(jid).moves.expected)
        if d.view(EVE).turn.secret:
            break
        assert d.move(mover, *d.view(mover).moves.expected[-1]) is None
    idle = [EVE, *(jid for jid in people if not d.view(jid).moves.expected)]
    before, seen = [len(d.changes(jid)) for jid in idle], d.view(mover)
    d.wait(1)
    assert d.move(mover, *seen.moves.expected[0]) is None
    assert d.view(mover).number == seen.number + 1
    assert [len(d.changes(jid)) for jid in idle] == before and len(idle) > 1


class WithPairs(TicTacToe):
    pairs = Option([(1, 2)], "Pairs")


def test_an_option_that_holds_tuples_is_not_shown_again_whenever_the_table_is_stored():
    d = Watched(WithPairs).start()
    before = len(d.changes(EVE))
    assert effects.Save() in d.happen(events.StandingsChanged())
    assert len(d.changes(EVE)) == before and d.view(EVE).options == {"pairs": [[1, 2]]}


def test_a_watcher_gets_no_calls_but_its_view_and_keeps_the_last_game():
    d = Watched().start()
    d.call(BOB, "frivolity.resign")
    view = d.view(EVE)
    assert not d.inboxes.get(EVE)
    assert view.holders == {"x": [ANN], "o": [BOB]}
    assert view.game.ending.forfeits == [{"seat": "o", "reason": "resigned"}]


def test_a_watcher_is_given_the_history_that_a_volity_client_is_spared():
    d = Watched(Chess).start()
    for jid, uci in [(ANN, "e2e4"), (BOB, "e7e5"), (ANN, "g1f3")]:
        d.call(jid, "game.move_piece", uci)

    def moves(jid):
        return [call[2] for call in d.changes(jid)[-1].calls if call[0] == "moved"]

    d.join("late@x/web")
    assert moves("late@x/web") == ["e2e4", "e7e5", "g1f3"]
    d.restart()
    assert moves(EVE) == ["e2e4", "e7e5", "g1f3"]
    Driver.join(d, "late@x/gamut")
    burst = d.burst("late@x/gamut")
    assert [call[2] for call in burst if call[0] == "game.moved"] == ["e7e5", "g1f3"]


def test_calls_start_again_from_the_games_description_once_they_are_many(monkeypatch):
    monkeypatch.setattr("frivolity.table.handling.MOST_CALLS", 2)
    d = Watched().start()
    d.effects.clear()
    for jid, cell in [(ANN, 0), (BOB, 3), (ANN, 1)]:
        d.call(jid, "game.mark", cell)
    assert [each.restarts_calls for each in d.changes(EVE)] == [False, True, False]


def test_a_view_that_has_aged_shows_the_tables_own_clocks():
    d = Watched().start(terms=LIVE)
    d.wait(20)
    assert d.view(EVE).aged(20, 20).clocks == d.get("turn")["clocks"] == {"x": 55, "o": 60}


class Nested(TicTacToe):
    def view(self, viewer):
        return {"seats": [seat for seat in self.seats if seat == viewer]}


class Passed(TicTacToe):
    def view(self, *args):
        return {"seats": [seat for seat in args if seat]}


@pytest.mark.parametrize("game", [Nested, Passed])
def test_a_view_is_made_for_each_viewer_however_it_reads_them(game):
    d = Driver(game).start(ANN, BOB)
    match = d.table.match
    match.answers = {}
    assert [match.view(each)["seats"] for each in ("x", None, "o")] == [["x"], [], ["o"]]
