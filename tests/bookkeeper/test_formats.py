import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from frivolity.bookkeeper.results import history_of, ladders_of
from tests.bookkeeper.samples import (
    ANN,
    BOB,
    CY,
    DI,
    ED,
    GAME,
    PARLOR,
    WEREWOLF,
    enter,
    finish_rebuilding,
    open_records,
    record,
)

LONG = f"{GAME}?rounds=3"
FIRST = record(
    game_uri=LONG,
    game_id="table-1",
    start_time="2026-03-01T11:00:00Z",
    notes="Close.",
    history=[1, {"a": 2}],
)


def dump(number):
    """What a release stored. Never edit one."""
    return Path(__file__).with_name(f"records-{number}.sql").read_text()


def upgraded(folder, number):
    with closing(sqlite3.connect(folder / "records.sqlite")) as database:
        database.executescript(dump(number))
    return closing(open_records(folder))


def standings(records, ruleset):
    return {
        ladder["pace"]: [(*each["players"], each["games"]) for each in ladder["entries"]]
        for ladder in ladders_of(records, ruleset, 9)
    }


@pytest.mark.sqlite
def test_format_1_opens_whole(tmp_path):
    with upgraded(tmp_path, 1) as records:
        assert list(records.search()) == [
            record([[ANN], [CY]], id="3", end_time="2026-03-03T12:00:00Z", finished=False),
            record([[BOB, CY]], [[DI]], id="2", end_time="2026-03-02T12:00:00Z"),
            {"id": "1", **FIRST},
        ]
        assert [each["id"] for each in records.search(ruleset=GAME, player=BOB)] == ["2", "1"]
        assert records.has(FIRST)

        finish_rebuilding(records)
        assert standings(records, GAME) == {"open": [(ANN, 1), (CY, 1), (BOB, 2), (DI, 1)]}
        assert records.stances(BOB, 10) == [(ANN, 1, "Fair.")]

        with records.transaction():
            records.forget_open_records(touched_before=1772700000)
            assert records.add(record()) == "4"
        verified = [f"{ANN}/home", f"{BOB}/work"]
        assert records.open_record(f"{PARLOR}/table") == (verified, 1772600000)


@pytest.mark.sqlite
def test_format_2_opens_whole(tmp_path):
    with upgraded(tmp_path, 2) as records:
        assert_format_2_is_rebuilt(records)


def assert_format_2_is_rebuilt(records):
    """In the dump, game 3 is void and Di is anonymous. Ann lost rating by winning game 12, and
    the Werewolf ladder was half rebuilt."""
    assert [each["game_id"] for each in records.search()] == [f"game-{n}" for n in range(12, 0, -1)]
    assert records.stances(BOB, 10) == [(ANN, 1, "Fair.")]
    assert records.open_record(f"{PARLOR}/table") == ([f"{ANN}/home"], 1772600000)

    enter(records, record([[ED]], [[CY]]))
    assert "open" not in standings(records, GAME)
    finish_rebuilding(records)
    assert standings(records, GAME) == {
        "open": [(ANN, 1), (ED, 1), (BOB, 3), (CY, 2)],
        "live": [(CY, 1), (BOB, 1)],
        "slow": [(ANN, 1), (BOB, 1)],
    }
    assert standings(records, WEREWOLF) == {"live": [(ANN, 4), (BOB, 4), (CY, 4), (ED, 4)]}
    ratings = [rating for _, rating, _ in history_of(records, ANN, ANN, WEREWOLF, "live")]
    assert len(ratings) == 4 and ratings == sorted(set(ratings))
