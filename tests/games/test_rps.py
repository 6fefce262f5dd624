import pytest

from frivolity.game import Call, Move
from frivolity.games.rps import RockPaperScissors
from frivolity.games.rps.bots import Paper, Random, Rock, Scissors
from frivolity.kit import PracticeTable
from frivolity.protocol.errors import Fault

HANDS = {"R": "rock", "P": "paper", "S": "scissors"}
WHITE, BLACK, DRAW = [["white"], ["black"]], [["black"], ["white"]], [["white", "black"]]


def after(rounds, **options):
    """Each word of `rounds` is white's hand and then black's."""
    table = PracticeTable(RockPaperScissors)
    players = table.start(**options)
    for hands in rounds.split():
        for player, letter in zip(players, hands, strict=True):
            player.play("choose_hand", HANDS[letter])
    return table, *players


def reveal(white, black):
    return [Call("player_chose_hand", "white", white), Call("player_chose_hand", "black", black)]


@pytest.mark.parametrize(
    ("rounds", "options", "winners"),
    [
        *((hands, {}, WHITE) for hands in ("RS", "SP", "PR")),
        *((hands, {}, BLACK) for hands in ("SR", "PS", "RP")),
        *((hands, {"no_ties": False}, DRAW) for hands in ("RR", "PP", "SS")),
        ("RR PP RP", {}, BLACK),
        ("RS RS", {"best_of": 3}, WHITE),
        ("RS SS RP RP", {"best_of": 3}, BLACK),
        ("RS SS RP", {"best_of": 3, "no_ties": False}, DRAW),
        ("RS SS SS", {"best_of": 3, "no_ties": False}, WHITE),
        # A lead of two with one round left cannot be caught.
        ("RS RS PP PP", {"best_of": 5, "no_ties": False}, WHITE),
    ],
)
def test_a_match_ends_with_just_these_rounds(rounds, options, winners):
    table, *_ = after(rounds, **options)
    assert table.winners == winners


def test_a_choice_is_secret_and_can_be_changed_until_the_reveal():
    table, white, black = after("")
    observer = table.join()
    white.play("choose_hand", "rock")
    white.play("choose_hand", "paper")
    assert black.received[-1] == ("volity.start_game",)
    assert black.recover() == observer.recover() == [Call("no_ties", "", 1), Call("best_of", "", 1)]
    black.play("choose_hand", "rock")
    assert black.told() == observer.told() == reveal("paper", "rock")


def test_a_burst_replays_every_round_shown():
    _, white, _ = after("SS RP", best_of=3)
    assert white.recover()[2:] == reveal("scissors", "scissors") + reveal("rock", "paper")


def test_an_option_is_announced_as_an_int_with_who_set_it():
    white = PracticeTable(RockPaperScissors).sit("white")
    white.told()
    white.play("no_ties", 0)
    (call,) = white.told()
    assert repr(call) == f"no_ties({white.jid!r}, 0)"


@pytest.mark.parametrize("call", [("best_of", 2), ("best_of", -1), ("no_ties", 2)])
def test_a_bad_option_is_fault_606(call):
    with pytest.raises(Fault, match="606"):
        PracticeTable(RockPaperScissors).sit("white").play(*call)


def test_a_bad_hand_is_fault_606():
    _, white, _ = after("")
    with pytest.raises(Fault, match="606"):
        white.play("choose_hand", "lizard")


@pytest.mark.parametrize(
    ("bot", "letters"), [(Rock, "R"), (Paper, "P"), (Scissors, "S"), (Random, "PRS")]
)
def test_a_bot_chooses_its_hands_again_after_a_tie(bot, letters):
    _, white, _ = after("RR")
    assert {white.consult(bot).args[0] for _ in range(40)} == {HANDS[each] for each in letters}


def test_a_bot_that_has_chosen_waits():
    _, white, black = after("")
    white.play("choose_hand", "rock")
    assert (white.consult(Paper), black.consult(Paper)) == (None, Move("choose_hand", "paper"))


def test_the_view_shows_a_choice_only_to_its_seat():
    table, white, black = after("RR PR", best_of=3)
    white.play("choose_hand", "rock")
    assert black.view == table.join().view == white.view | {"hand": ""}
    assert white.view == {
        "hand": "rock",
        "yet_to_choose": ["black"],
        "rounds": [
            {"number": 1, "hands": {"white": "rock", "black": "rock"}, "winner": ""},
            {"number": 2, "hands": {"white": "paper", "black": "rock"}, "winner": "white"},
        ],
        "points": {"white": 1, "black": 0},
        "winners": [],
    }
    black.play("choose_hand", "scissors")
    assert black.view["winners"] == ["white"]


def test_the_view_has_the_latest_rounds_and_a_burst_has_all():
    _, white, _ = after("RR " * 30)
    assert [each["number"] for each in white.view["rounds"]] == list(range(19, 31))
    assert white.recover()[2:] == reveal("rock", "rock") * 30
