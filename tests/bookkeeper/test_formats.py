import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from frivolity.store.records import FILE, Records
from tests.bookkeeper.samples import ANN, BOB, CY, DI, GAME, PARLOR, record

LONG = f"{GAME}?rounds=3"
FIRST = record(
    game_uri=LONG,
    game_id="table-1",
    start_time="2026-03-01T11:00:00Z",
    notes="Close.",
    history=[1, {"a": 2}],
)


@pytest.mark.sqlite
@pytest.mark.parametrize("number", [1])
def test_every_format_that_was_released_still_opens_whole(tmp_path, number):
    """Each format has a dump of the same contents. Never edit one."""
    with closing(sqlite3.connect(tmp_path / FILE)) as database:
        database.executescript(Path(__file__).with_name(f"records-{number}.sql").read_text())

    with closing(Records.open(tmp_path)) as records:
        assert list(records.search()) == [
            record([[ANN], [CY]], id="3", end_time="2026-03-03T12:00:00Z", finished=False),
            record([[BOB, CY]], [[DI]], id="2", end_time="2026-03-02T12:00:00Z"),
            {"id": "1", **FIRST},
        ]
        assert [each["id"] for each in records.search(ruleset=GAME, player=BOB)] == ["2", "1"]
        assert records.has(FIRST)

        assert records.ladders(GAME) == [GAME, LONG]
        assert records.standing(GAME, (BOB, CY)) == (1515, 1)
        assert records.ladder(LONG) == [
            {"players": [ANN], "rating": 1515, "games": 1},
            {"players": [BOB], "rating": 1485, "games": 1},
        ]
        assert records.stances(BOB, 10) == [(ANN, 1, "Fair.")]

        with records.transaction():
            records.forget_open_records(touched_before=1772700000)
            assert records.add(record()) == "4"
        verified = [f"{ANN}/home", f"{BOB}/work"]
        assert records.open_record(f"{PARLOR}/table") == (verified, 1772600000)
