import random
from contextlib import closing

import pytest

from frivolity.bookkeeper import ladders
from frivolity.bookkeeper.rating import NEWCOMER, pace_of, ratings_after
from frivolity.bookkeeper.record import checked
from frivolity.bookkeeper.results import history_of, ladders_of
from frivolity.store import synthetic
from frivolity.store.ratings import Rating
from tests.bookkeeper.samples import (
    ANN,
    BOB,
    CY,
    DI,
    GAME,
    LIVE,
    PARLOR,
    enter,
    finish_rebuilding,
    open_records,
    record,
)

GUEST = "guest-1@games.example.org"
FORFEIT = [{"seat": "s10", "reason": "time"}]


def pace(*places, terms=LIVE, **members):
    return pace_of(record(*places, terms=terms, **members), {GUEST, PARLOR}.__contains__)


def test_which_games_count():
    assert pace() == "live"
    assert pace(terms={"per_move": 86400, "rated": True}) == "slow"
    assert pace([[ANN]], [[BOB, PARLOR]], forfeits=FORFEIT) == "live"
    assert not any(
        [
            pace(terms={"bank": 300}),
            pace(terms={"rated": True}),
            pace(finished=False),
            pace(aborted=True),
            pace([[ANN]]),
            pace([[ANN]], [[GUEST]]),
            pace([[ANN]], [[PARLOR]]),
            pace([[ANN]], [[BOB, CY]]),
            pace([[ANN]], [[BOB, CY]], forfeits=FORFEIT),
            pace([[ANN]], [[BOB, PARLOR]]),
            pace([[ANN]], [[BOB], [ANN]]),
        ]
    )


def test_a_game_without_terms_is_open_whoever_plays_it():
    for other in ([BOB], [GUEST], [PARLOR], [BOB, CY], [BOB, PARLOR]):
        assert pace([[ANN]], [other], terms={}) == "open"
    assert not any(
        [
            pace(terms={}, finished=False),
            pace(terms={}, aborted=True),
            pace([[ANN]], terms={}),
            pace([[ANN]], [[ANN, PARLOR]], terms={}),
        ]
    )


def test_a_seat_that_a_stand_in_finished_counts_for_its_first_holder():
    after = ratings_after(record([[ANN]], [[BOB, PARLOR]]), {}.get)
    assert set(after) == {ANN, BOB}
    assert after[ANN].rating - 1500 == pytest.approx(1500 - after[BOB].rating)
    assert after[ANN].rating > 1500
    assert after[ANN].deviation < NEWCOMER.deviation


def test_places_order_the_gains_and_a_tie_shares_them():
    after = ratings_after(record([[CY]], [[ANN], [DI]], [[BOB]]), {}.get)
    assert after[CY].rating > after[ANN].rating == after[DI].rating > after[BOB].rating


def test_an_uncertain_rating_moves_more():
    after = ratings_after(record(), {BOB: Rating(1500, 60, 50, 50)}.get)
    assert after[ANN].rating - 1500 > 10 * (1500 - after[BOB].rating) > 0


def beat(rivals, day=lambda n: 1):
    known = {}
    for n, rival in enumerate(rivals):
        game = record([[ANN]], [[rival]], end_time=f"2026-03-{day(n):02}T12:00:00Z")
        known |= ratings_after(game, known.get)
    return known[ANN]


def test_repeats_against_one_opponent_count_for_less_and_do_not_settle_a_newcomer():
    assert beat([BOB] * 3).experience == pytest.approx(1 + 1 / 2 + 1 / 3)
    assert beat([BOB] * 3, day=lambda n: 1 + 7 * n).experience == 3
    farmed, earned = beat([BOB] * 50), beat([f"{n}@example.org" for n in range(10)])
    assert farmed.is_provisional
    assert not earned.is_provisional
    assert farmed.rating < earned.rating


@pytest.fixture
def records(tmp_path):
    with closing(open_records(tmp_path)) as records:
        yield records


def play(records, numbers):
    players = [f"p{n:02}@example.org" for n in range(30)]
    for number in numbers:
        one, other = random.Random(number).sample(players, 2)
        ladders.add_record(records, record([[one]], [[other]], game_id=str(number)), "live")


def everything(records):
    ladder = records.ratings.shown(GAME, "live")
    rungs = records.ratings.rungs(ladder, 0, 100)
    assert ladder.size == len(rungs)
    return rungs, [records.ratings.history(ladder, each.player, 100) for each in rungs]


def test_after_a_void_the_ladder_is_as_if_the_game_was_never_played(records, tmp_path):
    play(records, range(150))
    before = everything(records)
    ladders.void(records, records.find(PARLOR, "3"))
    assert ladders.rebuild_some(records)
    assert everything(records) == before
    ladders.void(records, records.find(PARLOR, "7"))
    assert ladders.rebuild_some(records)
    play(records, range(150, 160))
    with closing(open_records(tmp_path)) as restarted:
        while ladders.rebuild_some(restarted):
            pass

    (tmp_path / "other").mkdir()
    with closing(open_records(tmp_path / "other")) as other:
        play(other, [n for n in range(160) if n not in (3, 7)])
        assert everything(records) == everything(other)
    assert records._run("SELECT count(*) FROM rating_history").fetchone() == (2 * 158,)
    assert records.find(PARLOR, "3")["void"]


def test_open_games_have_a_ladder_apart_and_a_void_one_leaves_it(records):
    casual = [record([[CY]], [[DI]], terms={"bank": 60})] * (2 * ladders.RECORDS_PER_STEP)
    enter(records, record(terms=LIVE), *casual, record([[BOB]], [[ANN]]))
    before = {each["pace"]: each["entries"] for each in ladders_of(records, GAME, 9)}
    assert {pace: [x["players"] for x in entries] for pace, entries in before.items()} == {
        "live": [[ANN], [BOB]],
        "open": [[BOB], [ANN]],
    }
    assert [each.get("rated") for each in records.search(player=ANN)] == [None, "live"]

    enter(records, record([[CY]], [[BOB]], game_id="thrown"))
    ladders.void(records, records.find(PARLOR, "thrown"))
    finish_rebuilding(records)
    assert {each["pace"]: each["entries"] for each in ladders_of(records, GAME, 9)} == before
    ladders.void(records, records.find(PARLOR, "thrown"))
    assert not ladders.rebuild_some(records)


def test_a_hidden_game_counts_but_only_its_player_sees_when(records):
    enter(records, record(), record(hidden=True))
    own, public = (history_of(records, ANN, viewer, GAME, "open") for viewer in (f"{ANN}/a", CY))
    assert (len(own), public) == (2, own[:1])


def test_pages_and_searches_agree_on_ranks_with_the_provisional_last(records):
    play(records, range(170))
    ratings = records.ratings
    ladder, (whole, _) = ratings.shown(GAME, "live"), everything(records)
    assert [each.rank for each in whole] == list(range(1, 31))
    order = [(each.rating.is_provisional, -each.rating.rating) for each in whole]
    assert order == sorted(order)
    assert {provisional for provisional, _ in order} == {True, False}
    assert ratings.rungs(ladder, 25, 25) == whole[25:]
    assert ratings.rungs_of(ladder, [ANN, *(each.player for each in whole[::-7])]) == whole[1::7]


def test_an_anonymous_player_stays_off_the_ladder_and_changes_no_other_rating(records):
    play(records, range(40))
    (first, *others), _ = everything(records)
    records.ratings.anonymise(first.player)
    ladders.begin_rebuild(records, GAME, "live")
    for _ in range(2):
        assert everything(records)[0] == [each._replace(rank=each.rank - 1) for each in others]
        while ladders.rebuild_some(records):
            pass


def test_a_hidden_game_is_listed_only_to_its_players(records):
    for hidden in (False, True, False):
        records.add(record(hidden=hidden))

    def ids(found):
        return "".join(each["id"] for each in found)

    assert ids(records.search(only_public=True)) == "31"
    assert ids(records.games_of(ANN, CY, 0, 9)) == "31"
    assert ids(records.games_of(ANN, BOB, 0, 9)) == "321"
    assert ids(records.games_of(ANN, ANN, 3, 1)) == "2"


@pytest.mark.sqlite
def test_a_made_up_club_is_one_that_the_bookkeeper_can_rebuild(tmp_path):
    synthetic.fill(tmp_path, 20, 200, "games.example.org", PARLOR, GAME)
    with closing(open_records(tmp_path)) as records:
        stored = list(records.search())
        assert {pace_of(checked(each), lambda _: False) for each in stored} == {"live"}
        ladders.begin_rebuild(records, GAME, "live")
        while ladders.rebuild_some(records):
            pass
        rungs, _ = everything(records)
        assert (len(rungs), sum(each.rating.games for each in rungs)) == (20, 2 * len(stored))
