"""Keeping the ladders for each game and pace in step with the records."""

from functools import partial

from frivolity.bookkeeper.rating import ratings_after, stored_pace
from frivolity.store.ratings import OPEN, Ladder
from frivolity.store.records import Record, Records, base_uri, timestamp

RECORDS_PER_STEP = 25
ROWS_PER_STEP = 1000


def add_record(records: Records, record: Record, pace: str) -> str:
    """Store a record, and rate it if it counts for a pace. Returns its id."""
    record_id = records.add(record, "" if pace == OPEN else pace)
    if pace and (ladder := _ladder_to_enter(records, base_uri(record["game_uri"]), pace)):
        _rate(records, ladder, int(record_id), record)
    return record_id


def void(records: Records, record: Record) -> None:
    """Mark a stored record void, and begin to rebuild the ladder that it was on."""
    records.void(record)
    if pace := stored_pace(record):
        begin_rebuild(records, base_uri(record["game_uri"]), pace)


def begin_rebuild(records: Records, ruleset: str, pace: str) -> None:
    records.ratings.add_ladder(ruleset, pace, "building")


def rebuild_some(records: Records) -> bool:
    """Do a few milliseconds of any rebuilding that has begun. Returns whether there was any."""
    ratings = records.ratings
    if building := ratings.ladders("building"):
        ladder = building[0]
        batch = records.next_for(ladder, RECORDS_PER_STEP)
        for record in batch:
            if stored_pace(record) == ladder.pace:
                _rate(records, ladder, int(record["id"]), record)
        if len(batch) < RECORDS_PER_STEP:
            ratings.show(ladder)
        else:
            ratings.advance(ladder, int(batch[-1]["id"]))
    elif discarded := ratings.ladders("discarded"):
        ratings.erase_some(discarded[0], ROWS_PER_STEP)
    else:
        return False
    return True


def _ladder_to_enter(records: Records, ruleset: str, pace: str) -> Ladder | None:
    """None while the first one is being built: that will come to the game in its turn."""
    ratings = records.ratings
    if shown := ratings.shown(ruleset, pace):
        return shown
    if any((each.ruleset, each.pace) == (ruleset, pace) for each in ratings.ladders("building")):
        return None
    return ratings.add_ladder(ruleset, pace, "shown")


def _rate(records: Records, ladder: Ladder, record_id: int, record: Record) -> None:
    after = ratings_after(record, partial(records.ratings.of, ladder))
    records.ratings.enter(ladder, record_id, timestamp(record["end_time"]), after)
