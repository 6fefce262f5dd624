"""Sides of several players, and ties that are no sides."""

import random

import pytest

from frivolity.bookkeeper.rating import pace_of, ratings_after
from frivolity.bookkeeper.record import checked
from frivolity.store.ratings import Rating
from tests.bookkeeper.samples import ANN, BOB, CY, DI, ED, LIVE, PARLOR, WEREWOLF, record

VILLAGE, WOLF = [[ANN], [BOB], [CY], [DI]], [[ED]]


def gains(game, before=()):
    before = dict(before)
    after = ratings_after(checked(game), before.get)
    return {who: new.rating - before.get(who, [1500])[0] for who, new in after.items()}


@pytest.mark.parametrize("which", [{"game_uri": f"{WEREWOLF}?werewolf=1"}, {"teams": True}])
def test_a_strong_player_gains_as_much_as_the_rest_of_the_winning_team(which):
    moved = gains(record(VILLAGE, WOLF, terms=LIVE, **which), {ANN: Rating(1800, 250)})
    assert moved[ANN] == pytest.approx(moved[BOB])
    assert moved[ANN] > 10
    assert sum(moved.values()) == pytest.approx(0, abs=1e-6)


def test_the_larger_team_is_not_the_favourite():
    won, lost = (gains(record(*each, teams=True)) for each in [(VILLAGE, WOLF), (WOLF, VILLAGE)])
    assert lost == pytest.approx({player: -gain for player, gain in won.items()})


def test_teammates_are_not_opponents_who_have_met():
    after = ratings_after(record(VILLAGE, WOLF, teams=True), {}.get)
    assert [met for _, met in after[ANN].meetings] == [[ED]]
    assert [met for _, met in after[ED].meetings] == [[ANN, BOB, CY, DI]]


def test_a_forfeit_earns_the_losing_team_nothing():
    forfeits = [{"seat": "s20", "reason": "time"}]
    game = record([[ANN], [BOB]], [[CY], [DI]], WOLF, teams=True, terms=LIVE, forfeits=forfeits)
    assert {player for player, gain in gains(game).items() if gain >= 0} == {ANN, BOB}


def test_one_team_alone_has_beaten_nobody():
    assert not pace_of(record(VILLAGE, teams=True, terms=LIVE), lambda _: False)


def test_individuals_who_tie_are_still_compared():
    strong = {ANN: Rating(1800, 250)}
    drawn = gains(record([[ANN], [BOB]]), strong)
    assert drawn[ANN] < 0 < drawn[BOB]
    second = gains(record([[CY]], [[ANN], [BOB]], [[DI]]), strong)
    assert second[ANN] < second[BOB] - 10


def test_a_winner_never_loses_rating_and_a_winning_team_always_gains():
    chance = random.Random(1)
    for _ in range(300):
        players = [f"p{n}@example.org" for n in range(chance.randint(2, 9))]
        before = {x: Rating(chance.uniform(800, 2400), chance.uniform(40, 250)) for x in players}
        cut, seats = chance.randrange(1, len(players)), [[each] for each in players]
        as_teams = gains(record(seats[:cut], seats[cut:], teams=True), before)
        assert [each for each in players if as_teams[each] > 0] == players[:cut]
        as_ties = gains(record(seats[:cut], seats[cut:]), before)
        assert min(as_ties[each] for each in players[:cut]) >= 0


def test_those_who_share_a_seat_in_an_open_game_are_a_team():
    moved = gains(record([[BOB, ANN]], [[CY]]))
    assert moved[ANN] == moved[BOB] == pytest.approx(-moved[CY] / 2)
    assert moved[ANN] > 0


def test_an_account_with_several_seats_plays_one_game_and_gets_what_they_all_do():
    game = record([[PARLOR]], [[PARLOR]], [[PARLOR]], [[ANN]])
    assert gains(game)[PARLOR] == pytest.approx(-gains(game)[ANN])
    assert {each.games for each in ratings_after(game, {}.get).values()} == {1}
