import cProfile
import itertools
import pstats
import time

import chess
import pytest

from frivolity.cli import main
from frivolity.game.game import Context
from frivolity.game.ruleset import installed_games, load_ruleset
from frivolity.kit import UnusableGame, check_game
from frivolity.kit.check import replicas, shrink
from frivolity.kit.check.state_diff import differences, facts_of
from tests.kit import broken, leaky

LOOK = "everyone asks for a recovery burst"
COMPARE = "the game is compared with others like it"
SUSPEND = "the game is suspended"


@pytest.fixture(autouse=True)
def one_replica(monkeypatch):
    """Starting all five would be most of each test's work."""
    monkeypatch.setattr(replicas, "HASH_SEEDS", [1])


def only_finding(game, **limits):
    report = check_game(game, **{"games": 100, "max_moves": 60} | limits)
    assert not report.ok
    assert len(report.findings) == 1, report
    return report.findings[0]


@pytest.mark.parametrize(
    ("game", "kind", "words", "steps"),
    [
        (
            broken.RaisesAtNine,
            "exception",
            "ZeroDivisionError",
            ["a plays add(3)", "b plays add(3)", "a plays add(3)"],
        ),
        (broken.RaisesOnResume, "exception", "too_late", [SUSPEND, "the game resumes"]),
        (broken.RaisesOnTimer, "exception", "NotImplementedError", 1),
        (broken.RaisesOnUnlistedMove, "exception", "IndexError", 1),
        (broken.RaisesInQuery, "exception", "AttributeError", 1),
        (broken.NeverEnds, "endless", "60 random moves", []),
        (broken.Trapped, "endless", "60 random moves", ["a plays add(3)", "b plays add(3)"]),
        (broken.StuckAtSix, "stuck", "not over", ["a plays add(3)", "b plays add(3)"]),
        (broken.ListsTooMuch, "refused", "game.not_now", ["a plays add(3)", "b plays add(2)"]),
        (broken.ListsAnOptionalMoveItLacks, "refused", "resign()", 1),
        (broken.ChangesThenRefuses, "mark", "self.tally", 1),
        (broken.TellsThenRefuses, "mark", "calls told", 1),
        (broken.ReadsTheClock, "replay", "time.time()", 1),
        (broken.ReadsTheDate, "replay", "datetime.now()", []),
        (broken.UsesGlobalRandom, "replay", "random.choice", []),
        (broken.UsesItsOwnRandom, "replay", "says something else", []),
        (broken.CountsInLegalMoves, "replay", "says something else", 1),
        (broken.SendsNone, "unencodable", "NoneType", ["a plays add(3)"]),
        (broken.ShowsEveryHand, "leak", "holds hand([1, 2])", [LOOK]),
        (broken.ShowsTheWrongHand, "leak", "told only to b", [LOOK]),
        (broken.ShowsObserversAHand, "leak", "an observer", [LOOK]),
        (broken.LeaksWhileSuspended, "leak", "hand(", [SUSPEND, LOOK]),
        (broken.NeverStarts, "setup", "game.never", []),
        (broken.HasAClumsyBot, "bot", "IndexError", ["the bot Clumsy moves for a"]),
        (broken.IgnoresTheTurn, "turn", "accepted from b, though it is the turn of a", 1),
        (broken.WaitsForBoth, "turn", "waiting_for names b", [LOOK]),
        (broken.CrashesOnOneNumber, "exception", "IndexError", 1),
        (broken.CrashesOnADigitThatIsNoNumber, "exception", "ValueError", 1),
        (broken.CrashesOnACardNamedTwice, "exception", "ValueError", 1),
        (broken.LacksASentence, "sentence", "no sentence for 'bad_amount'", 1),
        (broken.LacksAnArgument, "sentence", "no argument for {0}", 1),
        (broken.SettingTakesNoArgument, "option", "game.fast(True) fails with: expected 0", []),
        (broken.SettingForgetsToAssign, "option", "leaves it as it was", []),
        (broken.NamesNoSetting, "option", "game.hurry(True) is not a @setting", []),
        (broken.ViewCounts, "view", "self.last_viewer", [COMPARE]),
        (broken.ViewRolls, "exception", "cannot draw chance", []),
        (broken.ViewWavers, "view", "two answers", [COMPARE]),
        (broken.ViewHoldsASet, "unencodable", "type set", []),
        (leaky.MisspellsASecret, "exception", "hnads", [COMPARE]),
    ],
)
def test_a_fault_is_caught_and_shown_in_the_fewest_steps(game, kind, words, steps):
    finding = only_finding(game)
    assert finding.kind == kind
    assert words in finding.text
    assert (len(finding.steps) if isinstance(steps, int) else finding.steps) == steps


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (leaky.DealsAloud, "what they are told would change: hand("),
        (leaky.ConfirmsAloud, "what they are told would change: sealed("),
        (leaky.ConfirmsAnOpenBidAloud, "what they are told would change: sealed("),
        (leaky.TellsOfAHandLater, "what they are told would change: strength("),
        (leaky.BurstHoldsTheBids, "their burst would change: bids("),
        (leaky.ViewHoldsTheBids, "their view would change: sealed("),
        (leaky.ViewHoldsAHand, "their view would change: best("),
        (leaky.ListsByTheRivalsHand, "their legal moves would change"),
        (leaky.RefusesByTheRivalsHand, "game.theirs"),
        (leaky.TheBestHandLeads, "whose turn it is would change"),
    ],
)
def test_a_secret_that_gets_out_is_caught(game, words):
    report = check_game(game, games=100)
    assert {finding.kind for finding in report.findings} == {"leak"}
    assert words in str(report)


def test_some_games_are_played_under_terms_with_forfeits():
    report = check_game(broken.RaisesOnAForfeit, games=100)
    assert {finding.kind for finding in report.findings} == {"exception"}
    assert "in seat_forfeited" in report.findings[0].text


def test_the_order_of_a_set_is_caught_by_other_processes(monkeypatch):
    monkeypatch.setattr(replicas, "HASH_SEEDS", [1, 2])
    finding = only_finding(broken.UsesSetOrder)
    assert (finding.kind, finding.steps) == ("replay", [])
    assert "PYTHONHASHSEED" in finding.text


def test_a_missing_loser_is_named():
    finding = only_finding(broken.ForgetsTheLoser)
    assert (finding.kind, len(finding.steps)) == ("winners", 4)
    assert "leaving out ['a']" in finding.text


def test_an_endless_loop_is_stopped_and_located():
    finding = only_finding(broken.Spins, move_seconds=0.3, games=4)
    assert (finding.kind, finding.steps) == ("loop", ["a plays add(3)"])
    assert "in then" in finding.text


def test_the_setup_shrinks_to_what_the_fault_needs():
    finding = only_finding(broken.RaisesWithOptionAndThreeSeats)
    assert (finding.options, len(finding.seats), finding.steps) == ({"fast": True}, 3, [])


def test_shrinking_stops_after_so_many_steps_however_long_they_take(monkeypatch):
    hours = itertools.count(step=3600)
    monkeypatch.setattr(time, "monotonic", lambda: next(hours))
    assert len(only_finding(broken.RaisesAtNine).steps) == 3
    monkeypatch.setattr(shrink, "STEPS", 10)
    assert len(only_finding(broken.RaisesAtNine).steps) > 3


def test_a_findings_seed_shows_it_again():
    finding = only_finding(broken.ListsTooMuch, seed=1000)
    assert only_finding(broken.ListsTooMuch, seed=finding.seed, games=1) == finding


def test_a_traceback_shows_only_the_authors_code():
    text = only_finding(broken.SendsNone).text
    assert "broken.py" in text
    assert "match.py" not in text


@pytest.mark.parametrize(
    "game",
    [
        broken.Count,
        broken.Cards,
        broken.Tidy,
        broken.Viewed,
        leaky.Auction,
        leaky.Declared,
        leaky.Viewed,
        leaky.Discards,
        leaky.HoldsSets,
    ],
)
def test_a_sound_game_passes(game):
    report = check_game(game, games=40)
    assert report.ok, report
    assert (report.games, report.notes) == (40, [])


@pytest.mark.parametrize("name", installed_games())
def test_every_installed_game_passes(name):
    report = check_game(load_ruleset(name).game, games=2)
    assert report.ok, report
    assert report.moves


def test_a_check_can_be_profiled():
    with cProfile.Profile() as profile:
        assert only_finding(broken.ReadsTheDate).kind == "replay"
    assert "shrink" in pstats.Stats(profile).get_stats_profile().func_profiles


def test_a_local_class_is_checked_with_a_note():
    class Local(broken.Count):
        pass

    report = check_game(Local, games=2)
    assert report.ok
    assert "cannot import" in str(report)


def test_a_game_that_lists_no_moves_is_told_what_to_add():
    with pytest.raises(UnusableGame, match="legal_moves"):
        check_game(broken.ListsNothing)


def test_a_chess_board_is_compared_by_what_it_holds():
    context = Context({}, ("a", "b"))
    game = broken.Count(context)
    game.board = chess.Board()
    game.board.push_san("e4")
    before = facts_of(game, context)
    game.board.push(game.board.pop())
    assert differences(before, facts_of(game, context)) == []
    game.board.halfmove_clock = 7
    assert differences(before, facts_of(game, context)) == ["self.board.halfmove_clock: 0 became 7"]


def test_the_command_is_quiet_about_a_sound_game(capsys):
    assert main(["game", "check", "tictactoe", "--games", "3"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("Tic-tac-toe: no faults in 3 games")
    assert not err


def test_the_command_prints_the_seed_and_the_moves_and_fails(capsys):
    assert main(["game", "check", "tests.kit.broken:NeverStarts", "--games=1", "--seed=7"]) == 1
    assert "Seed 7" in capsys.readouterr().out
    assert main(["game", "check", "tests.kit.broken:StuckAtSix"]) == 1
    assert "1. a plays add(3)\n     2. b plays add(3)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nonesuch", "unknown game"),
        ("nonesuch:Game", "does not load"),
        ("tests.kit.broken:ListsNothing", "legal_moves"),
    ],
)
def test_the_command_says_why_it_cannot_check(name, words, capsys):
    assert main(["game", "check", name]) == 1
    assert words in capsys.readouterr().err
