from collections import Counter
from itertools import combinations

import pytest

from frivolity.site.dutch import pair_dutch
from frivolity.tournament.scoring import bye_points, points_of, rows_of
from frivolity.tournament.standings import standings
from tests.tournament.rig import field, play_out

FORMATS = {
    "swiss": {"format": "swiss", "rounds": 7},
    "swiss of four": {"format": "swiss", "seats": 4},
    "swiss of three to five": {"format": "swiss", "seats": 5, "least_seats": 3},
    "round robin": {"format": "round-robin"},
    "double league": {"format": "round-robin", "cycles": 2, "at_once": 0},
    "league of four": {"format": "round-robin", "seats": 4, "at_once": 2},
    "knockout": {"format": "knockout", "match_games": 2},
    "arena": {"format": "arena"},
    "arena of four": {"format": "arena", "seats": 4},
}
SLOW_AT_200 = ("league of four",)


@pytest.mark.parametrize("name", FORMATS)
def test_every_event_ends_with_sound_rounds_and_points(name):
    for players in (*range(2, 18), 31, 50 if name in SLOW_AT_200 else 200):
        for seed in range(3 if players < 20 else 1):
            tournament = field(players, **FORMATS[name])
            play_out(tournament, seed, 0.1, check=lambda it, t=tournament: check_round(t, it))
            check_points(tournament)


@pytest.mark.parametrize("players", [2, 3, 6, 21, 200])
def test_so_does_a_swiss_that_the_dutch_system_pairs(players):
    tournament = field(players, "swiss", rounds=3)
    play_out(tournament, players, 0.1, pair_dutch, lambda it: check_round(tournament, it))
    check_points(tournament)
    assert tournament.rounds[0].method == "dutch"


def check_round(tournament, round_):
    settings, active = tournament.settings, set(tournament.active())
    named = [it for game in round_.games for it in game.players] + round_.byes
    assert len(set(named)) == len(named)
    to_play = {it for game in round_.games if game.result is None for it in game.players}
    assert to_play <= active
    assert all(settings.least <= len(it.players) <= settings.seats for it in round_.games)
    if settings.format == "arena":
        assert not to_play & {it for game in tournament.in_play() for it in game.players}
    if settings.format == "swiss":
        assert set(named) == active
    byes = Counter(it for earlier in tournament.rounds for it in earlier.byes)
    assert all(byes[it] <= byes[other] for it in round_.byes for other in to_play)
    if settings.format == "swiss" and settings.seats == 2:
        met = {frozenset(it.players) for it in tournament.games() if not it.result.absent}
        assert not met & {frozenset(it.players) for it in round_.games}


def check_points(tournament):
    settings, table = tournament.settings, standings(tournament)
    assert not tournament.in_play()
    assert sorted(it.player for it in table) == sorted(tournament.entrants)
    given = 0
    for game in tournament.games():
        points = sum(points_of(settings, game).values())
        whole = settings.win * len(game.players) / 2
        assert points <= whole if len(game.result.absent) > 1 else points == pytest.approx(whole)
        given += points
    given += bye_points(settings) * sum(len(it.byes) for it in tournament.rounds)
    if settings.format == "swiss":
        given += settings.win / 2 * sum(it.joined > 0 for it in tournament.entrants.values())
    scored = sum(it.points for it in table)
    if settings.format == "arena":
        assert given <= scored <= 2 * given
    else:
        assert scored == pytest.approx(given, abs=1e-3)
    if settings.format != "knockout":
        assert [it.points for it in table] == sorted((it.points for it in table), reverse=True)


@pytest.mark.parametrize("cycles", [1, 2])
def test_a_round_robin_has_every_pair_and_even_seats(cycles):
    for players in range(2, 14):
        tournament = field(players, "round-robin", cycles=cycles)
        assert play_out(tournament) == "complete"
        met = Counter(frozenset(it.players) for it in tournament.games())
        assert met == {frozenset(it): cycles for it in combinations(tournament.entrants, 2)}
        assert len(tournament.rounds) == cycles * (players - 1 + players % 2)
        for row in rows_of(tournament).values():
            seats = Counter(cell.seat for cell in row if cell.opponents)
            assert abs(seats[0] - seats[1]) <= 2 - cycles


def test_at_tables_of_four_all_meet_and_play_about_as_often():
    for players in range(4, 22):
        tournament = field(players, "round-robin", seats=4)
        assert play_out(tournament) == "complete"
        met = {frozenset(it) for game in tournament.games() for it in combinations(game.players, 2)}
        assert len(met) == players * (players - 1) // 2
        played = Counter(it for game in tournament.games() for it in game.players).values()
        assert max(played) - min(played) <= 1
        assert len(tournament.rounds) <= players
