"""From what a parlor has stored of a game to its result in the tournament."""

from typing import Any, NamedTuple

from frivolity.store.outbox import Item
from frivolity.store.tables import Store
from frivolity.tournament import changes
from frivolity.tournament.model import Game, Result, Settings


class Outcome(NamedTuple):
    parlor: str
    key: str
    table_id: str
    game_id: str
    record: dict[str, Any]
    """Empty if the table closed before its game."""
    missing: list[str]


def find(store: Store, item: Item) -> Outcome | None:
    game = store.finished_game(item.subject) if item.kind == "ended" else None
    table_id = game.table_id if game else item.subject
    if not (booked := store.bookings.of_table(table_id)):
        return None
    parlor, key, missing = booked
    game_id, record = (game.id, game.record) if game else ("", {})
    return Outcome(parlor, key, table_id, game_id, record, missing)


def result_of(outcome: Outcome, settings: Settings, seats: dict[str, str]) -> Result:
    """An aborted game's record has its seats tied, but here whoever forfeited it loses."""
    record = outcome.record
    if record.get("finished"):
        places = [[seats[seat] for seat in place] for place in record["winners"]]
        return Result(places, scores={seats[seat]: it for seat, it in _scores(record).items()})
    forfeits = record.get("forfeits", [])
    absent = outcome.missing or [it["seat"] for it in forfeits if it["reason"] != "resigned"]
    if not (absent or forfeits):
        return changes.unfinished_result(settings, Game(list(seats.values())))
    resigned = [it["seat"] for it in reversed(forfeits) if it["seat"] not in absent]
    stayed = [player for seat, player in seats.items() if seat not in (*absent, *resigned)]
    places = [stayed, *([seats[seat]] for seat in resigned)]
    return Result(list(filter(None, places)), [seats[seat] for seat in absent])


def _scores(record: dict[str, Any]) -> dict[str, float]:
    """With more as better. The places show which way the game counts; a full tie has none."""
    scores, out = record.get("scores", {}), {it["seat"] for it in record.get("forfeits", [])}
    ranked = [scores[it[0]] for it in record["winners"] if it[0] in scores.keys() - out]
    if not ranked or ranked[0] == ranked[-1]:
        return {}
    return {seat: it if ranked[0] > ranked[-1] else -it for seat, it in scores.items()}
