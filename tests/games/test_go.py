import pytest

from frivolity.game import Move, NotYourTurn, Refusal
from frivolity.games.go import Go, board, rules
from frivolity.games.go.bots import Easy
from frivolity.games.go.tactics import urgency
from frivolity.kit import PracticeTable, check_game

FILES = "ABCDEFGHJKLMNOPQRST"
# Black walls off five columns and White four. Each then leaves a stone on the other's side.
WALLS = " ".join(f"E{row} F{row}" for row in range(1, 10))
SETTLED = " ".join([WALLS, *(f"C{row} H{row}" for row in range(1, 10)), "D5 G5 A5 J5 B5 A1 J1 -"])


def point(name, size=9):
    return (size - int(name[1:])) * size + FILES.index(name[0])


def mover(table):
    return next(each for each in table.players.values() if each.seat in table.turn["waiting"])


def play(table, moves):
    for name in moves.split():
        mover(table).play(*(["pass"] if name == "-" else ["place", point(name, table.game.size)]))


def after(moves, **options):
    table = PracticeTable(Go)
    players = table.start(**options)
    play(table, moves)
    return table, *players


def stopped():
    """White passed first. The stones at A1 and J1 are dead."""
    return after(f"{SETTLED} -")


def test_a_chain_with_no_liberty_is_captured():
    _, black, _ = after("A2 A1 B2 B1 C1")
    assert black.view["board"].count("w") == 0 and black.view["captures"]["black"] == 2
    assert black.view["moves"] == "A2 A1 B2 B1 C1"


@pytest.mark.parametrize(
    ("moves", "at", "token"),
    [
        ("", -1, "not_empty"),
        ("", 81, "not_empty"),
        ("A1", point("A1"), "not_empty"),
        ("A2 - B1", point("A1"), "suicide"),
        ("A2 A1 B2 - C1", point("B1"), "suicide"),
        ("A2 B2 B1 C1 - A1", point("B1"), "ko"),
    ],
)
def test_refused_stones(moves, at, token):
    table, *_ = after(moves)
    assert Move("place", at) not in mover(table).legal_moves()
    with pytest.raises(Refusal, match=token):
        mover(table).play("place", at)


def test_superko_forbids_a_longer_cycle_than_a_ko():
    """Black gives up two stones, and to take one back would restore the board."""
    table, black, _ = after("B1 C2 A2 B2 - D1")
    play(table, "C1 A1")
    assert black.view["captures"]["white"] == 2
    with pytest.raises(Refusal, match="ko"):
        black.play("place", point("B1"))


def test_a_ko_can_be_taken_back_after_a_move_elsewhere():
    _, black, _ = after("A2 B2 B1 C1 - A1 J9 J8 B1")
    assert black.view["captures"] == {"black": 1, "white": 1}


@pytest.mark.parametrize(
    ("size", "handicap", "stones"),
    [(9, 2, "C3 G7"), (13, 5, "D4 K10 D10 K4 G7"), (19, 7, "D4 Q16 D16 Q4 D10 Q10 K10")],
)
def test_handicap_stones_go_on_the_star_points_and_white_begins(size, handicap, stones):
    _, black, _ = after("", size=size, handicap=handicap)
    placed = {at for at, each in enumerate(black.view["board"]) if each == "b"}
    assert placed == {point(name, size) for name in stones.split()}
    assert (black.view["turn"], black.view["bonus"]) == ("white", handicap + 0.5)


def test_agreed_dead_stones_are_counted_as_territory():
    table, black, white = stopped()
    with pytest.raises(NotYourTurn):
        black.play("accept_count")
    for move, token in [(["accept_count"], "no_proposal"), (["pass"], "play_stopped")]:
        with pytest.raises(Refusal, match=token):
            white.play(*move)
    with pytest.raises(Refusal, match="not_a_stone"):
        white.play("propose", [point("B2")])
    white.play("propose", [point("A1"), point("J1")])
    black.play("accept_count")
    record = table.records[-1]
    assert record["scores"] == {"black": 45, "white": 43.5} and black.view["result"] == "B+1.5"
    assert record["history"].startswith("(;FF[4]GM[1]CA[UTF-8]SZ[9]RU[Chinese]KM[7.5]RE[B+1.5]\n")
    assert ";B[ei] ;W[fi]" in record["history"] and ";W[] ;B[]\nTB[aa]" in record["history"]


def test_a_whole_komi_can_tie():
    table, black, white = after("- -", komi="0")
    black.play("propose", [])
    white.play("propose", [])
    assert (table.winners, black.view["result"]) == ([["black", "white"]], "0")


def test_a_sore_loser_cannot_have_living_stones_removed_or_dispute_for_ever():
    table, black, white = stopped()
    for _ in range(rules.MOST_DISPUTES):
        white.play("propose", [point("E1")])
        assert len(black.view["dead"]) == 21
        black.play("propose", [point("A1"), point("J1")])
        with pytest.raises(Refusal, match="last_proposal"):
            white.play("propose", [])
        white.play("play_on")
        assert table.turn["waiting"] == ["white"] and not black.view["dead"]
        play(table, "- -" if black.view["phase"] == "playing" else "J2 A2 - B1 - -")
    assert (black.view["reason"], black.view["result"]) == ("played_out", "B+1.5")


def test_a_win_can_be_claimed_from_an_opponent_who_will_not_pass_once_it_is_safe():
    table, black, _ = after(f"{WALLS} - J9")
    with pytest.raises(Refusal, match="not_secure"):
        black.play("claim_win")
    own = [f"B{row}" for row in range(1, 10)] + ["C5", "D5"]
    others = [f"{file}{row}" for file in "GH" for row in range(1, 10)]
    play(table, " ".join(f"{one} {other}" for one, other in zip(own, others, strict=False)))
    assert black.consult(Easy) == Move("claim_win")
    black.play("claim_win")
    assert (table.winners[0], black.view["result"]) == (["black"], "B+")


@pytest.mark.parametrize(
    ("rows", "area"),
    [
        (".b.b. bbbb. ..... ..... .....", 8),
        ("..bb. bbbb. ..... ..... .....", 0),
        (".b.wb bbbbb ..... ..... .....", 10),
        (".b.b. bbbw. ..... ..... .....", 0),
    ],
)
def test_secure_area_needs_two_real_eyes(rows, area):
    assert board.secure_area(rows.replace(" ", ""), "b") == area


def test_a_game_that_goes_on_too_long_is_counted(monkeypatch):
    monkeypatch.setattr(rules, "MOVES_FOR_A_POINT", 1)
    table, black, _ = after("")
    play(table, " - ".join(f"{file}{row}" for file in "ABCDE" for row in range(1, 10))[:202])
    assert (black.view["reason"], black.view["result"]) == ("too_long", "B+73.5")


def test_a_bot_passes_when_nothing_is_left_and_marks_both_sides_dead_stones():
    _, black, white = after(SETTLED)
    assert black.consult(Easy) == Move("pass")
    black.play("pass")
    dead = [point("A1"), point("J1")]
    assert white.consult(Easy) == Move("propose", dead)
    white.play("propose", dead)
    assert black.consult(Easy) == Move("accept_count")


def test_a_bot_corrects_a_false_count_and_then_plays_it_out():
    table, black, white = stopped()
    while table.in_play:
        if mover(table) is black:
            black.play(black.consult(Easy))
        elif white.view["phase"] != "marking":
            white.play("pass")
        else:
            white.play(*(["play_on"] if white.view["proposals"] else ["propose", [point("E1")]]))
    assert table.winners[0] == ["black"]


def test_a_bot_does_not_pass_only_because_its_opponent_has():
    assert after("E5 -")[1].consult(Easy).name == "place"


@pytest.mark.parametrize(("breaker", "escapes"), [("J1", False), ("G8", True)])
def test_the_bots_read_a_ladder(breaker, escapes):
    game = after(f"B3 C3 C2 {breaker} B4 - D3")[0].game
    assert (urgency(game.board, point("C4"), "w") > 0) == escapes


def test_the_check_finds_nothing():
    report = check_game(Go, games=1, seed=1)
    assert report.ok, report
