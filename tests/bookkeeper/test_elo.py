"""A lead of 400 points expects 10/11 of a point, and one of 800 expects 100/101."""

import random

import pytest

from frivolity.bookkeeper.elo import standings_after
from frivolity.store.records import Standing
from tests.bookkeeper.samples import ANN, BOB, CY, DI, PARLOR, record


def ratings(game, before=()):
    known = {(player,): Standing(*standing) for player, standing in dict(before).items()}
    return {team: each.rating for team, each in standings_after(game, known.get).items()}


def test_newcomers_move_by_half_of_k():
    assert standings_after(record(), {}.get) == {(ANN,): (1515, 1), (BOB,): (1485, 1)}


def test_an_upset_is_worth_more_than_an_expected_win():
    before = {ANN: (1900, 3), BOB: (1500, 3)}
    assert ratings(record([[ANN]], [[BOB]]), before) == pytest.approx(
        {(ANN,): 1900 + 30 / 11, (BOB,): 1500 - 30 / 11}
    )
    assert ratings(record([[BOB]], [[ANN]]), before) == pytest.approx(
        {(ANN,): 1900 - 300 / 11, (BOB,): 1500 + 300 / 11}
    )


def test_a_tie_favours_the_weaker():
    after = ratings(record([[ANN], [BOB]]), {ANN: (1900, 3)})
    assert after == pytest.approx({(ANN,): 1900 - 135 / 11, (BOB,): 1500 + 135 / 11})


def test_k_halves_after_twenty_games():
    assert ratings(record(), {ANN: (1500, 19), BOB: (1500, 20)}) == {(ANN,): 1515, (BOB,): 1492.5}


def test_every_seat_meets_every_other_at_the_ratings_from_before():
    after = ratings(record([[ANN]], [[BOB], [CY]]), {ANN: (1100, 0), CY: (1900, 50)})
    assert after == pytest.approx(
        {
            (ANN,): 1100 + 30 * (10 / 11 + 100 / 101),
            (BOB,): 1500 + 30 * (-10 / 11 + 1 / 2 - 1 / 11),
            (CY,): 1900 + 15 * (-100 / 101 + 1 / 2 - 10 / 11),
        }
    )


def test_a_team_is_rated_apart_from_its_members():
    after = ratings(record([[BOB, ANN]], [[CY]]), {ANN: (2000, 5)})
    assert after == {(ANN, BOB): 1515, (CY,): 1485}


def test_a_leaver_takes_the_result_of_the_stand_in():
    assert ratings(record([[ANN]], [[BOB, PARLOR]])) == {(ANN,): 1515, (BOB,): 1485}


def test_seats_of_one_account_are_not_compared_and_count_as_one_game():
    game = record([[PARLOR]], [[ANN]], [[PARLOR]], [[PARLOR]])
    assert standings_after(game, {}.get) == {(ANN,): (1515, 1), (PARLOR,): (1485, 1)}


@pytest.mark.parametrize(
    "game", [record(finished=False), record([[ANN]]), record([[ANN]], [[ANN]])]
)
def test_some_games_rate_nobody(game):
    assert ratings(game) == {}


def test_points_are_conserved_while_k_is_the_same():
    chance = random.Random(1)
    for _ in range(200):
        players = chance.sample([ANN, BOB, CY, DI], 4)
        cut = chance.randint(1, 3)
        before = {player: (chance.uniform(800, 2400), 0) for player in players}
        game = record([[each] for each in players[:cut]], [[each] for each in players[cut:]])
        total = sum(rating for rating, _ in before.values())
        assert sum(ratings(game, before).values()) == pytest.approx(total)
