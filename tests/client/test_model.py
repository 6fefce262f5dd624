"""Following a referee's calls."""

from frivolity.client.model import TableModel
from frivolity.game import Call


def hearing(*calls):
    model = TableModel()
    for method, *args in calls:
        model.receive(method, args)
    return model


def burst(state, *calls):
    return [("volity.receive_state", {"state": state}), ("game.option", 1), *calls]


BEGUN = [*burst("setup"), ("volity.start_game",), ("game.mark", 1)]


def test_a_burst_replaces_the_games_calls():
    model = hearing(*BEGUN, *burst("active", ("volity.game_has_started",), ("game.board", 2)))
    assert model.play.calls == [Call("board", 2)]


def test_a_finished_game_stays_until_the_next_one():
    ended = [*BEGUN, ("volity.end_game",), ("game.option", 2), *burst("setup")]
    assert hearing(*ended).play.calls == [Call("mark", 1)]
    assert hearing(*ended, ("volity.start_game",)).play.calls == []


def test_a_game_whose_end_was_missed_is_dropped():
    assert hearing(*BEGUN, *burst("setup")).play is None


def test_the_options_outlast_a_game_and_its_calls_do_not():
    assert hearing(*BEGUN).known_calls() == [Call("option", 1), Call("mark", 1)]
    assert hearing(*BEGUN, ("volity.end_game",)).known_calls() == [Call("option", 1)]
