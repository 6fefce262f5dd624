import json

import pytest

from frivolity.game import Bot, Call, Move, hook
from frivolity.game.ruleset import Ruleset
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import MAX_BYTES, weight
from frivolity.table.match import ReplayError
from frivolity.table.replay import steps
from tests.game.rulesets import Sealed


def view(prize=0, **bids):
    return Call("view", {"bids": bids, "prize": prize})


def journal_of(table):
    return [json.loads(entry) for entry in table._journal]


def played(game=Sealed):
    table = PracticeTable(game)
    a, b = table.start("a", "b")
    a.play("bid", 1)
    b.play("bid", 2)
    b.play("take")
    return table, a, b


class TwoSeats(Sealed):
    seats = ("a", "b")


@pytest.mark.parametrize("restart", [False, True])
def test_a_view_is_sent_only_to_those_for_whom_it_changed(restart):
    table = PracticeTable(TwoSeats)
    watcher = table.join()
    a, b = table.start()
    assert a.told() == b.told() == watcher.told() == [view()]
    if restart:
        table.restart()
        for each in (a, b, watcher):
            each.told()
    a.play("bid", 1)
    assert (a.told(), b.received, watcher.received) == ([view(a=1)], [], [])
    b.play("bid", 2)
    assert a.told() == b.told() == watcher.told() == [Call("opened"), view(a=1, b=2)]
    assert watcher.recover() == [view(a=1, b=2)]


def test_the_final_view_comes_before_the_end_and_can_be_asked_for_after_it():
    table, a, _ = played(TwoSeats)
    assert a.received[-2:] == [("game.view", a.view), ("volity.end_game",)]
    assert a.view["prize"]
    table.ready()
    assert a.view == {"bids": {}, "prize": 0}


def test_a_seat_taken_while_play_has_stopped_shows_no_secret():
    table = PracticeTable(TwoSeats)
    a, b = table.start()
    a.play("bid", 3)
    a.call("volity.suspend_game")
    b.call("volity.sit", b.jid, "a")
    assert (a.view["bids"], b.view["bids"], b.recover()) == ({"a": 3}, {}, [view()])
    b.call("volity.kill_game", True)
    table.ready()
    assert (table.state, a.view["bids"], b.view["bids"]) == ("setup", {"a": 3}, {})


def test_a_game_with_its_own_describe_sends_what_it_sent_without_a_view():
    class Plain(TicTacToe):
        view = None

    class Viewed(TicTacToe):
        @hook
        def view(self, viewer):
            return {"marks": sum(map(bool, self.cells))}

    outcomes = []
    for game in (Plain, Viewed):
        table = PracticeTable(game)
        x, _ = table.start()
        x.play("mark", 4)
        outcomes.append((x.told(), x.recover(), [entry[:5] for entry in journal_of(table)]))
    assert outcomes[0] == outcomes[1]
    assert x.view == {"marks": 1}
    with pytest.raises(Fault, match="no view"):
        PracticeTable(Plain).join().call("frivolity.get_view")


@pytest.mark.parametrize(
    ("shown", "error"),
    [
        (lambda game: {"t": game.time_left("bidding")}, "clock"),
        (lambda game: {"n": game.random.random()}, "chance"),
        (lambda game: [1], "dict"),
    ],
)
def test_a_move_whose_view_fails_is_undone(shown, error):
    class Broken(TwoSeats):
        @hook
        def view(self, viewer):
            return shown(self) if self.bids else {}

    table = PracticeTable(Broken)
    a, _ = table.start()
    with pytest.raises(Exception, match=error):
        a.play("bid", 1)
    assert (table.game.bids, len(journal_of(table))) == ({}, 1)


def test_a_bot_has_its_seats_view():
    class Raiser(Bot):
        name = "Raiser"

        def choose(self, moves):
            return Move("take", self.view)

    a, b = PracticeTable(TwoSeats).start()
    a.play("bid", 1)
    assert b.consult(Raiser).args == view().args


def test_a_replay_has_each_change_of_the_viewers_view():
    table, a, _ = played(TwoSeats)
    seen = [step.dump() for step in steps(table.ruleset, journal_of(table), None)]
    assert seen == [
        {"time": 0, "calls": [], "view": {"bids": {}, "prize": 0}},
        {"time": 0, "calls": [["opened"]], "view": {"bids": {"a": 1, "b": 2}, "prize": 0}},
        {"time": 0, "calls": [], "view": a.view},
    ]


def test_each_step_of_a_replay_fits_in_a_reply():
    class Wordy(TwoSeats):
        def start(self):
            super().start()
            self.tell("say", "x" * 150_000)

        @hook
        def view(self, viewer):
            return {"text": "y" * 150_000}

    table, _, _ = played(Wordy)
    seen = list(steps(table.ruleset, journal_of(table), None))
    assert max(weight(step.dump()) for step in seen) <= MAX_BYTES
    assert [(len(step.told), bool(step.view)) for step in seen[:2]] == [(1, False), (0, True)]


def test_a_mended_view_replays_but_other_chance_does_not():
    class Mended(TwoSeats):
        @hook
        def view(self, viewer):
            return {"count": len(self.bids)}

    class Shuffled(TwoSeats):
        def start(self):
            super().start()
            self.random.random()

    journal = journal_of(played(TwoSeats)[0])
    assert list(steps(Ruleset(Mended), journal, None))[-1].view == {"count": 2}
    with pytest.raises(ReplayError, match="step 0"):
        list(steps(Ruleset(Shuffled), journal, None))
