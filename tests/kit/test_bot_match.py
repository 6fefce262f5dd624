"""`frivolity bot match`, and the scores in the records of the games that have them."""

import json

import pytest

from frivolity.bookkeeper.record import checked
from frivolity.cli import main
from frivolity.game import Bot, RandomBot
from frivolity.game.ruleset import load_ruleset
from frivolity.kit import duel
from frivolity.kit.practice import PracticeTable
from frivolity.table.replay import steps


class First(Bot):
    def choose(self, moves):
        return moves[0]


def test_a_match_gives_the_score_with_its_error(capsys):
    bot = f"{__name__}:First"
    assert main(["bot", "match", "tictactoe", bot, bot, "--games", "96", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert [figures[key] for key in ("won", "lost", "score", "error")] == [48, 48, 0.5, 0.098]
    assert main(["bot", "match", "tictactoe", "json:JSONDecoder", "Random"]) == 1
    assert "not a subclass" in capsys.readouterr().err


def test_a_short_sweep_is_not_certain_and_a_second_place_counts():
    assert duel.score([duel.Result("won", 1)] * 4) == (1, pytest.approx(0.3, abs=0.01))
    assert duel._result("b", [["a"], ["b", "c"], ["d"]]) == ("lost", 0.5)


@pytest.mark.parametrize(
    "name, options", [("hearts", {"game_end_score": 1}), ("rps", {}), ("backgammon", {})]
)
def test_a_record_has_the_scores_and_one_without_them_still_replays(name, options):
    ruleset = load_ruleset(name)
    table = PracticeTable(ruleset.game, 1)
    table._table.options.update(options)
    players = table.start()
    journal = table._table.match.journal
    while table.in_play:
        for player in players:
            if table.in_play and (move := player.consult(RandomBot)):
                player.play(move)
    (record,) = table.records
    scores, best = record["scores"], min if name == "hearts" else max
    assert scores.keys() == record["seats"].keys()
    assert scores[record["winners"][0][0]] == best(scores.values()) and any(scores.values())
    sent = record | {"parlor": "parlor@example.org", "end_time": "2026-01-01T00:00:00Z"}
    assert checked(sent)["scores"] == scores
    older = {key: value for key, value in record.items() if key != "scores"}
    for each in (record, older):
        assert list(steps(ruleset, [entry.dump() for entry in journal], None, each))
