from random import Random

import pytest

from frivolity.game import BadValue, Call, Move, RandomBot, Refusal
from frivolity.games.backgammon import Backgammon
from frivolity.games.backgammon.board import BAR, OPENING, Board, pips, playable, without
from frivolity.games.backgammon.bots import Builder
from frivolity.kit import PracticeTable

OPENING_PLAYS = [
    [42],
    [15, 75],
    [16, 17, 73],
    [14, 18, 17, 52],
    [8, 8, 9, 9, 4],
    [10, 14, 14, 14, 7, 11],
]
"""How many positions each roll can make of the opening one: a row for each higher die."""
WHITE_WINS = [["white"], ["black"]]


def side(places):
    """Checkers that are not placed have been borne off."""
    return (15 - sum(places.values()), *(places.get(place, 0) for place in range(1, BAR + 1)))


def facing(places):
    """Black's side, given in White's numbering."""
    return side({25 - point: count for point, count in places.items()})


class Club(PracticeTable):
    """The dice show `rolls`, and then 2-1 for ever."""

    def __init__(self, *rolls, **options):
        script = iter(rolls)

        class Loaded(Backgammon):
            def throw(self):
                return next(script, (2, 1))

        super().__init__(Loaded)
        self.white, self.black = self.start(**options)

    def arrange(self, white, black, roll):
        self.game.checkers = {"white": side(white), "black": facing(black)}
        self.white.told()
        self.game.wait_for("white", "move", playable(roll))
        return self

    def play(self, steps):
        for step in steps.split():
            getattr(self, self.game.turn).play("move_checker", *map(int, step.split("/")))
        return self

    def steps(self):
        return " ".join("{}/{}".format(*m.args) for m in awaited(self.white))

    def win_a_game(self):
        return self.arrange({1: 1}, {24: 1}, (2, 1)).play("1/0")

    def refuses(self, player, token, *call):
        before = player.recover(), player.legal_moves()
        with pytest.raises(Refusal) as caught:
            player.play(*call)
        assert caught.value.tokens == [token]
        assert token.startswith("volity.") or token.removeprefix("game.") in Backgammon.sentences
        assert not player.told()
        assert (player.recover(), player.legal_moves()) == before
        assert Move(*call) not in before[1]


def awaited(player):
    return [move for move in player.legal_moves() if not move.optional]


def heard(player, name):
    return [call.args for call in player.told() if call.name == name]


def outcomes(board, dice):
    steps = board.legal_steps(dice)
    found = [outcomes(board.after(step), without(dice, step.die)) for step in steps]
    return set().union(*found) or {board}


def every_play(board, dice, used=()):
    """Each way to go on until stuck, with no look-ahead, as the dice used and the result."""
    steps = list(board.open_steps(dice))
    if not steps:
        yield used, board
    for step in steps:
        yield from every_play(board.after(step), without(dice, step.die), (*used, step.die))


def test_the_opening_position():
    start = Board(OPENING, OPENING)
    assert pips(OPENING) == 167
    for high, row in enumerate(OPENING_PLAYS, 1):
        assert [len(outcomes(start, playable((high, low)))) for low in range(1, high + 1)] == row


def test_legal_steps_lead_to_just_the_plays_that_use_the_most_of_a_roll():
    random = Random(0)
    for _ in range(1500):
        points = random.sample(range(1, random.choice([9, 14, 25])), 8)
        mine = dict.fromkeys(points[:2], 2) | {BAR: random.choice([0, 0, 0, 1]), points[2]: 1}
        board = Board(side(mine), facing({p: random.choice([1, 2, 2]) for p in points[3:]}))
        dice = playable((random.randint(1, 6), random.randint(1, 6)))
        plays = list(every_play(board, dice))
        most = max(sum(used) for used, _ in plays)
        assert outcomes(board, dice) == {end for used, end in plays if sum(used) == most}


def test_the_higher_opening_die_starts_with_both_and_a_tie_is_thrown_again():
    opening = {"white": list(OPENING), "black": list(OPENING)}
    assert Club((4, 4), (1, 3)).white.told() == [
        Call("new_game", 1, {"white": 0, "black": 0}, False, opening),
        Call("opening_roll", {"white": 1, "black": 3}),
        Call("rolled", "black", [1, 3]),
        Call("turn", "black", "move", [1, 3]),
    ]


def test_a_hit_sends_a_blot_to_the_bar():
    club = Club().arrange({8: 2}, {5: 1, 19: 2}, (3, 1)).play("8/5")
    position = {"white": list(side({8: 1, 5: 1})), "black": list(side({BAR: 1, 6: 2}))}
    assert club.black.told()[-2:] == [
        Call("moved", "white", 8, 5, True, position),
        Call("turn", "white", "move", [1]),
    ]


@pytest.mark.parametrize(
    ("white", "black", "roll", "legal", "refused", "token"),
    [
        ({13: 2}, {}, (6, 1), "13/12 13/7", (13, 6), "no_such_die"),
        ({13: 2}, {}, (6, 1), "13/12 13/7", (13, 14), "no_such_die"),
        ({13: 2}, {}, (6, 1), "13/12 13/7", (12, 6), "no_checker"),
        ({13: 2}, {7: 2}, (6, 1), "13/12", (13, 7), "point_blocked"),
        ({BAR: 1, 13: 2}, {19: 2}, (6, 1), "25/24", (13, 7), "enter_first"),
        ({7: 1, 2: 2}, {}, (2, 1), "7/6 7/5 2/1", (2, 0), "not_all_home"),
        ({5: 1, 3: 2}, {}, (6, 4), "5/1 5/0", (3, 0), "higher_point_first"),
        # The only six is 20/14, and the runner has to get there first.
        ({24: 1, 6: 2}, {18: 2}, (6, 4), "24/20", (6, 2), "use_both_dice"),
        # Either number can be played, but the point that both would reach is held.
        ({24: 1}, {13: 2}, (6, 5), "24/18", (24, 19), "use_higher_die"),
        # The higher number cannot be played at all, so the lower one is.
        ({24: 1}, {18: 2, 13: 2}, (6, 5), "24/19", (24, 18), "point_blocked"),
    ],
)
def test_which_steps_are_legal(white, black, roll, legal, refused, token):
    club = Club().arrange(white, black or {24: 2}, roll)
    assert club.steps() == legal
    club.refuses(club.white, f"game.{token}", "move_checker", *refused)


@pytest.mark.parametrize("path", [(26, 24), (0, 0), (1, -1), (-1, 0), (24, 25)])
def test_a_place_off_the_board_is_a_fault(path):
    with pytest.raises(BadValue):
        Club().white.play("move_checker", *path)


def test_the_dice_may_be_played_in_the_order_that_wastes_pips():
    club = Club().arrange({6: 1, 1: 2}, {2: 1}, (6, 4)).play("6/2 2/0")
    assert club.game.checkers == {"white": side({1: 2}), "black": side({BAR: 1})}


def test_the_last_checker_may_come_off_with_one_die():
    assert Club().arrange({5: 1}, {24: 1}, (6, 1)).steps() == "5/4 5/0"


def test_a_doublet_is_played_four_times_or_as_far_as_it_goes():
    club = Club().arrange({24: 1}, {1: 2}, (4, 4)).play("24/20 20/16 16/12 12/8")
    assert club.white.told()[-1] == Call("turn", "black", "roll", [])
    club.arrange({24: 1}, {12: 2}, (4, 4)).play("24/20 20/16")
    assert heard(club.white, "cannot_move") == [("white", [4, 4])]


def test_a_closed_board_passes_the_turn_back_unasked():
    club = Club(doubling=False)
    club.arrange({13: 1, **dict.fromkeys(range(1, 7), 2)}, {0: 1}, (2, 1)).play("13/11 11/10")
    assert club.white.told()[-4:] == [
        Call("rolled", "black", [2, 1]),
        Call("cannot_move", "black", [2, 1]),
        Call("rolled", "white", [2, 1]),
        Call("turn", "white", "move", [2, 1]),
    ]


@pytest.mark.parametrize(
    ("black", "points", "reason"),
    [
        ({3: 1, 24: 13}, 1, "single"),
        ({7: 1, 24: 14}, 2, "gammon"),
        ({6: 1, 24: 14}, 3, "backgammon"),
        ({0: 1, 24: 14}, 3, "backgammon"),
    ],
)
def test_what_a_win_is_worth(black, points, reason):
    club = Club(match_length=3).arrange({1: 1}, black, (2, 1)).play("1/0")
    assert heard(club.white, "game_won") == [
        ("white", points, reason, {"white": points, "black": 0})
    ]
    assert club.in_play == (points < 3)


def test_a_double_that_is_taken_hands_over_the_cube_and_doubles_a_gammon():
    club = Club(match_length=4).play("13/11 24/23")
    assert awaited(club.black) == [Move("roll"), Move("double")]
    club.black.play("double")
    assert awaited(club.white) == [Move("take"), Move("drop")]
    club.white.play("take")
    assert club.white.told()[-5:-1] == [
        Call("doubled", "black", 2),
        Call("turn", "white", "answer", []),
        Call("took", "white", 2),
        Call("rolled", "black", [2, 1]),
    ]
    club.play("13/11 24/23").white.play("roll")
    assert club.play("13/11 24/23").white.told()[-1] == Call("turn", "black", "move", [2, 1])
    club.arrange({1: 1}, {24: 15}, (2, 1)).play("1/0")
    assert club.white.told()[-1] == Call("match_won", "white", "points")
    assert club.records[-1]["history"] == [["white", 4, "gammon", {"white": 4, "black": 0}]]
    assert club.winners == WHITE_WINS


def test_a_dropped_redouble_costs_the_old_stake():
    club = Club(match_length=7).play("13/11 24/23")
    club.black.play("double")
    club.white.play("take")
    club.play("13/11 24/23").white.play("double")
    club.black.play("drop")
    assert heard(club.white, "game_won") == [("white", 2, "dropped", {"white": 2, "black": 0})]
    assert (club.game.cube, club.game.cube_owner) == (1, "")


def test_each_decision_has_its_time():
    club = Club()
    club.refuses(club.black, "volity.not_your_turn", "move_checker", 13, 11)
    club.refuses(club.white, "game.must_move", "double")
    club.refuses(club.white, "game.must_move", "roll")
    club.play("13/11 24/23")
    club.refuses(club.black, "game.must_roll", "move_checker", 13, 11)
    club.refuses(club.black, "game.must_roll", "take")
    club.black.play("double")
    club.refuses(club.black, "volity.not_your_turn", "drop")
    club.refuses(club.white, "game.must_answer", "double")


def test_the_crawford_game_has_no_cube_and_comes_once():
    club = Club(match_length=3).win_a_game()
    assert heard(club.white, "new_game")[-1][2] is False
    assert heard(club.win_a_game().white, "new_game")[-1][2] is True
    assert club.play("13/11 24/23").game.decision == "move"
    club.game.checkers = {"white": side({1: 1}), "black": side({1: 1})}
    assert heard(club.play("1/0").white, "new_game")[-1][:3] == (4, {"white": 2, "black": 1}, False)
    assert Move("double") in awaited(club.play("13/11 24/23").black)
    club.black.play("roll")
    assert club.play("13/11 24/23").game.decision == "move", "the leader has no use for the cube"


def test_resigning_gives_up_the_match():
    club = Club()
    club.black.play("resign")
    assert club.white.told()[-1] == Call("match_won", "white", "resignation")
    assert club.winners == WHITE_WINS


def test_a_burst_has_earlier_results_and_the_position_through_a_suspension_and_a_restart():
    table = PracticeTable(Backgammon, seed=1)
    players = table.start(match_length=25)
    while len(table.game.results) < 2 or not table.game.cube_owner or table.game.decision != "move":
        if move := (player := players[table.game.turn == "black"]).consult():
            player.play(move)
    live = players[0].told()
    last = {call.name: call for call in live}
    players[0].call("volity.suspend_game")
    table.restart()
    table.ready()
    options, burst = len(table.game.options), table.join().recover()
    assert burst[:2] == [Call("match_length", "", 25), Call("doubling", "", True)]
    assert burst[options:] == [
        *(call for call in live if call.name == "game_won"),
        Call("new_game", *last["new_game"].args[:3], last["moved"].args[-1]),
        *(last[name] for name in ("took", "rolled", "turn")),
    ]


def test_a_burst_has_the_double_that_awaits_an_answer():
    table = PracticeTable(Backgammon, seed=1)
    players = table.start()
    while table.game.decision != "roll":
        player = players[table.game.turn == "black"]
        player.play(player.consult())
    players[table.game.turn == "black"].play(Move("double"))
    doubled, turn = players[0].told()[-2:]
    assert doubled.name == "doubled" and table.join().recover()[-2:] == [doubled, turn]


def test_a_burst_has_the_roll_and_the_resignation_that_awaits_an_answer():
    table = PracticeTable(Backgammon, seed=1)
    players = table.start()
    players[table.game.turn == "black"].play(Move("resign_game", "single"))
    rolled, _, offered, turn = players[0].told()[-4:]
    assert table.join().recover()[-3:] == [rolled, offered, turn]


@pytest.mark.parametrize(
    ("roll", "point"), [((3, 1), 5), ((4, 2), 4), ((6, 1), 7)], ids=["3-1", "4-2", "6-1"]
)
def test_the_bot_makes_the_book_points_from_a_burst(roll, point):
    club = Club(roll)
    for _ in roll:
        club.white.recover()
        club.white.play(club.white.consult(Builder))
    assert club.game.checkers["white"][point] == 2


@pytest.mark.parametrize(("point", "calls"), [(6, ["double", "drop"]), (4, ["roll"])])
def test_the_bot_doubles_and_drops_by_the_race(point, calls):
    club = (
        Club()
        .arrange({point: 12}, {21: 12}, (1, 2))
        .play(f"{point}/{point - 1} {point}/{point - 2}")
    )
    for player, name in zip((club.black, club.white), calls, strict=False):
        assert player.consult(Builder) == Move(name)
        player.play(name)


def test_the_bot_beats_the_random_one():
    wins = 0
    for seed in range(12):
        table = PracticeTable(Backgammon, seed)
        players = table.start(match_length=1)
        hero, seat = players[seed % 2], Backgammon.seats[seed % 2]
        while table.in_play:
            player = players[Backgammon.seats.index(table.game.turn)]
            player.play(player.consult(Builder if player is hero else RandomBot))
        wins += table.winners[0] == [seat]
    assert wins >= 11


def test_the_view_stays_small_and_tells_the_latest_turns():
    table = PracticeTable(Backgammon)
    players = dict(zip(Backgammon.seats, table.start(match_length=1), strict=True))
    while table.in_play:
        mover = players[table.game.turn]
        mover.play(step := mover.consult())
        assert len(mover.view["story"]) <= 16
    *_, last_roll, result = mover.view["story"]
    assert last_roll["steps"][-1] == {"start": step.args[0], "end": 0, "hit": False}
    assert (result["event"], result["seat"]) == ("won", mover.seat)
    assert mover.view.items() >= {"game": 1, "winner": mover.seat, "reason": "points"}.items()
    assert mover.view["rolls"] > 16


def test_resigning_at_the_table_ends_the_match_as_the_games_own_call_does():
    table = PracticeTable(Backgammon)
    white, black = table.start()
    white.call("frivolity.resign")
    assert black.told()[-1] == Call("match_won", "black", "resignation")
    assert (black.view["winner"], table.winners) == ("black", [["black"], ["white"]])


@pytest.mark.parametrize(
    ("options", "owner", "points", "reason"),
    [
        ({"jacoby": True}, "", 1, "jacoby"),
        ({"jacoby": True}, "black", 4, "gammon"),
        ({"jacoby": True, "doubling": False}, "", 2, "gammon"),
        ({}, "", 2, "gammon"),
    ],
)
def test_by_the_jacoby_rule_a_gammon_needs_a_turned_cube(options, owner, points, reason):
    club = Club(match_length=9, **options).arrange({1: 1}, {12: 15}, (2, 1))
    club.game.cube, club.game.cube_owner = 2 if owner else 1, owner
    club.play("1/0")
    assert Call("game_won", "white", points, reason, club.game.score) in club.white.told()


def offers(player):
    return [move.args[0] for move in player.legal_moves() if move.name == "resign_game"]


@pytest.mark.parametrize(
    ("options", "white", "margins"),
    [
        ({"match_length": 3}, {6: 15}, ["single", "gammon", "backgammon"]),
        ({"match_length": 2}, {6: 15}, ["single", "gammon"]),
        ({"match_length": 3}, {6: 14}, ["single"]),
        ({"match_length": 3, "jacoby": True}, {6: 15}, ["single"]),
    ],
)
def test_the_most_that_a_game_could_cost_is_resigned_unasked(options, white, margins):
    club = Club(**options).arrange(white, {24: 2}, (2, 1))
    assert (offers(club.white), offers(club.black)) == (margins, [])
    club.white.play("resign_game", margins[-1])
    score = {"white": 0, "black": len(margins)}
    assert Call("game_won", "black", len(margins), "conceded", score) in club.white.told()


def test_a_declined_resignation_gives_the_turn_back_and_a_higher_one_is_accepted():
    club = Club((3, 1), match_length=7).play("8/5")
    club.white.play("resign_game", "single")
    assert club.black.recover()[-2:] == [
        Call("offered", "white", 1),
        Call("turn", "black", "accept", [1]),
    ]
    for move in (["take"], ["resign_game", "single"]):
        with pytest.raises(Refusal):
            club.black.play(*move)
    club.black.play("decline")
    assert "6/5" in club.steps()
    with pytest.raises(Refusal, match="cannot_offer"):
        club.white.play("resign_game", "single")
    club.white.play("resign_game", "gammon")
    club.black.play("accept")
    assert (club.game.score, club.white.view["game"]) == ({"white": 0, "black": 2}, 2)


@pytest.mark.parametrize(
    ("white", "black", "margin", "answer"),
    [
        ({6: 15}, {19: 15}, "single", "accept"),
        ({13: 10, 6: 5}, {23: 8}, "single", "decline"),
        ({13: 10, 6: 5}, {23: 8}, "gammon", "accept"),
        ({24: 5, 6: 10}, {23: 3}, "gammon", "decline"),
    ],
)
def test_the_bot_plays_on_only_for_a_larger_win_that_is_likely(white, black, margin, answer):
    club = Club(match_length=7).arrange(white, black, (2, 1))
    club.white.play("resign_game", margin)
    assert club.black.consult(Builder) == Move(answer)
