"""Keeping the ladders for each game and pace in step with the records."""

from functools import partial

from frivolity.bookkeeper.rating import ratings_after
from frivolity.store.ratings import Ladder
from frivolity.store.records import Record, Records, base_uri, timestamp

RECORDS_PER_STEP = 25
ROWS_PER_STEP = 1000


def add_record(records: Records, record: Record, pace: str) -> str:
    """Store a record, and rate it if it has a rated pace. Returns its id."""
    record_id = records.add(record, pace)
    if pace:
        ratings, ruleset = records.ratings, base_uri(record["game_uri"])
        ladder = ratings.shown(ruleset, pace) or ratings.add_ladder(ruleset, pace, "shown")
        _rate(records, ladder, int(record_id), record)
    return record_id


def begin_rebuild(records: Records, ruleset: str, pace: str) -> None:
    records.ratings.add_ladder(ruleset, pace, "building")


def rebuild_some(records: Records) -> bool:
    """Do a few milliseconds of any rebuilding that has begun. Returns whether there was any."""
    ratings = records.ratings
    if building := ratings.ladders("building"):
        ladder = building[0]
        batch = records.rated(ladder.ruleset, ladder.pace, ladder.rated_through, RECORDS_PER_STEP)
        for record in batch:
            _rate(records, ladder, int(record["id"]), record)
        if len(batch) < RECORDS_PER_STEP:
            ratings.show(ladder)
    elif discarded := ratings.ladders("discarded"):
        ratings.erase_some(discarded[0], ROWS_PER_STEP)
    else:
        return False
    return True


def _rate(records: Records, ladder: Ladder, record_id: int, record: Record) -> None:
    after = ratings_after(record, partial(records.ratings.of, ladder))
    records.ratings.enter(ladder, record_id, timestamp(record["end_time"]), after)
