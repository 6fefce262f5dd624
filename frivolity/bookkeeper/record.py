"""Checking a game record from a parlor, and giving it one spelling."""

from datetime import UTC, datetime

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.store.records import Record

MAX_SEATS = 200
MAX_TEXT = 2000


def checked(given: dict[str, Value]) -> Record:
    """Raises fault 606. Members that neither Volity nor we define are dropped."""
    seats = _seats(given.get("seats"))
    record = {
        "game_uri": _text("game_uri", given.get("game_uri")),
        "parlor": _account("parlor", given.get("parlor")),
        "seats": seats,
        "winners": _winners(given.get("winners"), seats),
        "end_time": _time("end_time", given.get("end_time")),
        "finished": _flag("finished", given.get("finished", True)),
    }
    if "start_time" in given:
        record["start_time"] = _time("start_time", given["start_time"])
    if "game_id" in given:
        record["game_id"] = _text("game_id", given["game_id"])
    flags = ("aborted", "hidden", "teams")
    record |= {name: _flag(name, given[name]) for name in flags if name in given}
    if "terms" in given:
        record["terms"] = _terms(given["terms"])
    if "origin" in given:
        origin = given["origin"] if isinstance(given["origin"], dict) else {}
        record["origin"] = {key: _text(f"origin.{key}", origin.get(key)) for key in ("kind", "id")}
    if "forfeits" in given:
        record["forfeits"] = _forfeits(given["forfeits"], seats)
    if scores := _scores(given.get("scores"), seats):
        record["scores"] = scores
    if not isinstance(given.get("notes", ""), str):
        raise Fault.of("record_notes")
    return record | {name: given[name] for name in ("notes", "history") if name in given}


def account_of(jid: str) -> str:
    """As records spell it."""
    return jids.normalize(jids.bare(jid))


def _seats(value: Value) -> dict[str, list[str]]:
    if not (isinstance(value, dict) and 0 < len(value) <= MAX_SEATS):
        raise Fault.of("record_seat_count", most=MAX_SEATS)
    if not all(history and isinstance(history, list) for history in value.values()):
        raise Fault.of("record_seats")
    return {
        _text("seat id", seat): list(dict.fromkeys(_account("player", jid) for jid in history))
        for seat, history in value.items()
    }


def _winners(value: Value, seats: dict[str, list[str]]) -> list[list[str]]:
    if not (isinstance(value, list) and all(isinstance(place, list) for place in value)):
        raise Fault.of("record_winners")
    placed = [_text("winner", seat) for place in value for seat in place]
    if sorted(placed) != sorted(seats):
        raise Fault.of("record_ranking")
    return [place for place in value if place]


def _terms(value: Value) -> dict[str, Value]:
    if not isinstance(value, dict):
        raise Fault.of("record_terms")
    terms = {name: value[name] for name in ("bank", "increment", "per_move") if name in value}
    if not all(isinstance(seconds, int | float) for seconds in terms.values()):
        raise Fault.of("record_seconds")
    flags = (name for name in ("rated", "takebacks") if name in value)
    return terms | {name: _flag(f"terms.{name}", value[name]) for name in flags}


def _scores(value: Value, seats: dict[str, list[str]]) -> dict[str, float]:
    """Another parlor may mean something else by the name, which is no reason to lose its record."""
    scores = value.items() if isinstance(value, dict) else ()
    return {seat: score for seat, score in scores if seat in seats and type(score) in (int, float)}


def _forfeits(value: Value, seats: dict[str, list[str]]) -> list[dict[str, str]]:
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise Fault.of("record_forfeits")
    forfeits = [
        {name: _text(f"forfeit's {name}", each.get(name)) for name in ("seat", "reason")}
        for each in value
    ]
    if len(forfeits) > len(seats) or not all(each["seat"] in seats for each in forfeits):
        raise Fault.of("record_forfeit_seats")
    return forfeits


def _text(name: str, value: Value) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= MAX_TEXT):
        raise Fault.of("record_text", name=name, most=MAX_TEXT)
    return value


def _account(name: str, value: Value) -> str:
    jid = jids.normalize(_text(name, value))
    if not jids.is_valid(jid) or jids.resource(jid):
        raise Fault.of("record_jid", name=name)
    return jid


def _flag(name: str, value: Value) -> bool:
    if value not in (0, 1):
        raise Fault.of("record_boolean", name=name)
    return bool(value)


def _time(name: str, value: Value) -> str:
    complaint = Fault.of("record_time", name=name)
    try:
        time = datetime.fromisoformat(_text(name, value))
        if not time.tzinfo:
            raise complaint
        return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    except (ValueError, OverflowError):
        raise complaint from None
