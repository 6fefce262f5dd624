from collections import Counter
from itertools import combinations

import pytest

from frivolity.protocol.problems import Problem
from frivolity.tournament import changes
from frivolity.tournament.knockout import bracket
from frivolity.tournament.model import Over, Result, Settings
from frivolity.tournament.pairing import next_step
from frivolity.tournament.standings import standings
from tests.tournament.rig import field, no_engine, pair, play_out, seeds_win


def boards(round_):
    return [sorted(game.players) for game in round_.games]


def points(tournament):
    return {it.player: it.points for it in standings(tournament)}


@pytest.mark.parametrize(
    ("settings", "game", "code"),
    [
        ({"format": "swiss", "rounds": 9}, {"sizes": [2], "players": 4}, "too_many_rounds"),
        ({"format": "knockout"}, {"sizes": [2], "has_winner": False}, "tournament_needs_winner"),
        ({"format": "knockout", "seats": 4}, {"sizes": [4]}, "knockout_needs_two_seats"),
        (
            {"format": "swiss", "seats": 4, "least_seats": 3},
            {"sizes": [4]},
            "table_size_unplayable",
        ),
        ({"format": "swiss", "least_seats": 3}, {"sizes": [2, 3]}, "least_seats_above_seats"),
        ({"format": "arena", "seats": 1}, {"sizes": [1]}, "tournament_for_one"),
        ({"format": "swiss", "seats": 4}, {"sizes": [4], "players": 3}, "too_few_entrants"),
        ({"format": "round-robin"}, {"sizes": [2], "players": 201}, "tournament_full"),
    ],
)
def test_what_cannot_work_is_refused(settings, game, code):
    with pytest.raises(Problem) as refusal:
        changes.check(Settings(**settings), **game)
    assert refusal.value.code == code
    assert str(refusal.value).endswith(".")


def test_a_swiss_whose_field_shrinks_ends_early():
    tournament = field(6, "swiss")
    pair(tournament)
    seeds_win(tournament)
    for player in ("p2", "p3", "p5", "p6"):
        changes.withdraw(tournament, player)
    assert next_step(tournament, no_engine) == Over("no_pairing")
    changes.withdraw(tournament, "p4")
    assert next_step(tournament, no_engine) == Over("too_few")


def test_leaving_and_returning_gains_neither_points_nor_the_bye():
    tournament = field(7, "swiss")
    assert pair(tournament).byes == ["p7"]
    seeds_win(tournament)
    changes.withdraw(tournament, "p6")
    pair(tournament)
    seeds_win(tournament)
    changes.enter(tournament, "p6", "Player 6")
    assert points(tournament)["p6"] == 0
    assert pair(tournament).byes not in (["p6"], ["p7"])


def test_a_late_entrant_gets_the_stated_draws():
    tournament = field(8, "swiss", late_draws=2)
    for _ in range(3):
        pair(tournament)
        seeds_win(tournament)
    changes.enter(tournament, "p9", "Late")
    assert points(tournament)["p9"] == 1


def test_one_who_does_not_come_is_withdrawn_and_a_correction_moves_the_points():
    tournament = field(2, "swiss", rounds=1)
    (game,) = pair(tournament).games
    changes.record(tournament, game, Result(absent=["p1"]))
    assert (tournament.active(), points(tournament)) == (["p2"], {"p1": 0, "p2": 1})
    changes.record(tournament, game, Result([["p1"]]))
    assert points(tournament) == {"p1": 1, "p2": 0}
    with pytest.raises(Problem, match="names only"):
        changes.record(tournament, game, Result([["p1"]], absent=["p1"]))


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("format", ["swiss", "round-robin", "arena"])
def test_a_forbidden_pair_never_meets(format, seats):
    for players in (8, 9, 12):
        tournament = field(players, format, seats=seats, rounds=4)
        changes.forbid(tournament, "p1", "p2")
        changes.forbid(tournament, "p1", "p5")
        assert play_out(tournament) in ("complete", "time_up")
        others = {it for game in tournament.games() if "p1" in game.players for it in game.players}
        assert others and not others & {"p2", "p5"}


def test_tables_avoid_repeats_and_even_out_seats():
    tournament = field(32, "swiss", seats=4, rounds=4)
    play_out(tournament)
    met = Counter(frozenset(it) for g in tournament.games() for it in combinations(g.players, 2))
    assert max(met.values()) == 1
    seats = Counter(it for game in tournament.games() for it in enumerate(game.players))
    assert max(seats.values()) <= 2


def test_tables_shrink_before_anyone_sits_out_and_the_games_score_breaks_ties():
    tournament = field(7, "swiss", seats=4, least_seats=3)
    four, three = pair(tournament).games
    changes.record(tournament, four, Result([["p1"], ["p2", "p3"]], scores={"p1": 5}))
    changes.record(tournament, three, Result([["p5"], ["p6"], ["p7"]], scores={"p5": 9}))
    assert [(it.player, it.points) for it in standings(tournament)[:2]] == [("p5", 3), ("p1", 3)]
    assert [points(tournament)[it] for it in ("p2", "p3", "p6", "p4")] == [1.5, 1.5, 1.5, 0]


def test_where_lower_scores_are_better_a_bye_is_not_the_best_score():
    tournament = field(5, "swiss", seats=4)
    (game,) = pair(tournament).games
    scores = {"p1": -1, "p2": -4, "p3": -4, "p4": -17}
    changes.record(tournament, game, Result([["p1"], ["p2", "p3"]], scores=scores))
    level = [(it.player, it.tie_breaks[0]) for it in standings(tournament) if it.points == 1.5]
    assert level == [("p2", -4), ("p3", -4), ("p5", -6.5)]


def test_a_league_keeps_a_few_rounds_in_play_and_settles_on_its_last_day():
    tournament = field(6, "round-robin", at_once=2)
    pair(tournament)
    pair(tournament)
    assert next_step(tournament, no_engine) is None
    for game in tournament.in_play():
        changes.record(tournament, game, changes.unfinished_result(tournament.settings, game))
    assert next_step(tournament, no_engine, is_time_up=True) == Over("time_up")
    assert set(points(tournament).values()) == {1}


def test_a_late_entrant_of_a_round_robin_plays_everyone():
    tournament = field(5, "round-robin")
    pair(tournament)
    seeds_win(tournament)
    changes.enter(tournament, "p6", "Late", 3000)
    play_out(tournament)
    met = [frozenset(game.players) for game in tournament.games()]
    assert (len(met), len(set(met)), len(tournament.rounds)) == (15, 15, 6)


def test_a_knockout_gives_its_byes_to_the_top_seeds_who_meet_last():
    tournament = field(6, "knockout")
    first = pair(tournament)
    assert (first.byes, boards(first)) == (["p1", "p2"], [["p4", "p5"], ["p3", "p6"]])
    with pytest.raises(Problem, match="too late"):
        changes.enter(tournament, "p7", "Late")
    for expected in ([["p1", "p4"], ["p2", "p3"]], [["p1", "p2"]]):
        seeds_win(tournament)
        assert boards(pair(tournament)) == expected
    seeds_win(tournament)
    assert next_step(tournament, no_engine) == Over("complete")
    assert [it.rank for it in standings(tournament)] == [1, 2, 3, 3, 5, 5]


@pytest.mark.parametrize(
    ("winners", "winner"),
    [(["p2", "p2"], "p2"), (["p1", "p2", None, "p2"], "p2"), ([None] * 5, "p1")],
)
def test_a_match_ends_when_won_then_by_playoff_then_by_seed(winners, winner):
    tournament = field(2, "knockout", match_games=3, playoff_games=2)
    for number, won in enumerate(winners):
        (game,) = pair(tournament).games
        assert game.players[number % 2] == "p1"
        changes.record(tournament, game, Result([[won]] if won else []))
    assert next_step(tournament, no_engine) == Over("complete")
    assert bracket(tournament)[0][0].winner == winner


def test_an_arena_doubles_a_streak_and_avoids_an_instant_rematch():
    tournament = field(2, "arena")
    for _ in range(4):
        pair(tournament)
        seeds_win(tournament)
    assert points(tournament) == {"p1": 6, "p2": 0}
    tournament = field(4, "arena")
    changes.record(tournament, pair(tournament).games[0], Result([["p1"]]))
    assert next_step(tournament, no_engine) is None
    seeds_win(tournament)
    assert boards(pair(tournament)) == [["p1", "p3"], ["p2", "p4"]]


@pytest.mark.parametrize("format", ["swiss", "arena"])
def test_partners_change_each_round_and_are_not_opponents(format):
    tournament = field(4, format, seats=4, partners=(2, 3, 0, 1))
    for _ in range(3):
        [game] = pair(tournament).games
        changes.record(tournament, game, Result([game.players[::2], game.players[1::2]]))
    for row in standings(tournament):
        assert len({row.player, *(cell.partner for cell in row.cells)}) == 4
        assert all(len({*cell.opponents} - {cell.partner}) == 2 for cell in row.cells)
        assert (row.cells[0].points, row.cells[0].is_win) in [(2.5, True), (0.5, False)]
