"""A finished game as a line of JSON, as rows of CSV, or as PGN, PDN or SGF."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import msgspec

from frivolity.protocol.messages import Message
from frivolity.protocol.records import Forfeit
from frivolity.protocol.values import Value
from frivolity.site.spreadsheets import as_csv, as_text

COLUMNS = ("game_id", "game", "started", "ended", "finished", "rated", "void")
SEAT_COLUMNS = ("seat", "name", "place", "score", "forfeit")


class Played(Message):
    time: float
    """Seconds of play."""
    seat: str
    move: list[Value]


class ExportedGame(Message, kw_only=True):
    game_id: str
    game: str
    game_uri: str
    table: str | None
    """Only for those who played, since a table may be hidden."""
    start_time: str
    end_time: str
    seats: dict[str, list[str]]
    """The names of all who held each."""
    bots: list[str] = []
    """The seats that a bot member held."""
    terms: dict[str, Value]
    origin: dict[str, str] | None
    finished: bool
    rated: bool
    void: bool
    winners: list[list[str]]
    scores: dict[str, int | float]
    forfeits: list[Forfeit]
    notes: str
    history: Value
    moves: list[Played]
    has_all_moves: bool
    tournament: str | None = None
    """The name of the one that it was part of."""
    round: int | None = None


class Format(NamedTuple):
    content_type: str
    write: Callable[[ExportedGame], str]
    heading: str = ""
    has_moves: bool = False


def format_of(history: Value) -> str:
    """`pgn`, `pdn`, `sgf` or nothing. A record does not say, and its rules may not be installed."""
    if isinstance(history, str) and history.startswith("[Event "):
        return "pdn" if '\n[GameType "' in history else "pgn"
    return "sgf" if isinstance(history, str) and history.startswith("(;FF[") else ""


def _json_line(game: ExportedGame) -> str:
    return msgspec.json.encode(game).decode() + "\n"


def _csv_rows(game: ExportedGame) -> str:
    """One for each seat. Seats that tie share a place."""
    marks = (int(each) for each in (game.finished, game.rated, game.void))
    common = as_text(game.game_id), as_text(game.game), game.start_time, game.end_time, *marks
    reasons = {each.seat: as_text(each.reason) for each in game.forfeits}
    rows: list[Iterable[object]] = []
    for seats in game.winners:
        place = len(rows) + 1 if game.finished else ""
        for seat in seats:
            name = as_text(" & ".join(game.seats[seat]))
            rows.append(
                [*common, as_text(seat), name, place, game.scores.get(seat), reasons.get(seat)]
            )
    return as_csv(rows)


def _with_tags(kind: str, game: ExportedGame) -> str:
    """PGN or PDN. A referee writes it, but knows neither the names nor the date."""
    if format_of(game.history) != kind:
        return ""
    tags = {seat.title(): " & ".join(names) for seat, names in game.seats.items()}
    tags |= {"Date": _day(game).replace("-", "."), "Event": _event(game)}
    if game.round:
        tags["Round"] = str(game.round)

    def filled(line: re.Match[str]) -> str:
        return _tag(line[1], tags[line[1]]) if line[1] in tags else line[0]

    heading, _, moves = re.sub(r"(?m)^\[(\w+) .*$", filled, game.history).partition("\n\n")
    titles = (_tag(f"{seat.title()}Title", "BOT") for seat in game.bots)
    return "\n".join([heading, *titles, _tag("GameId", game.game_id), "", moves, "\n"])


def _tag(name: str, value: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", " ".join(value.split()))
    return f'[{name} "{escaped}"]'


def _sgf(game: ExportedGame) -> str:
    """What the referee does not know goes after the root's first property."""
    if format_of(game.history) != "sgf":
        return ""
    black, white = (" & ".join(game.seats.get(seat, ())) for seat in ("black", "white"))
    facts = {"PB": black, "PW": white, "DT": _day(game), "EV": _event(game), "GN": game.game_id}
    facts["RO"] = str(game.round or "")
    added = "".join(_property(name, value) for name, value in facts.items() if value)
    return str(game.history).replace("]", f"]{added}", 1) + "\n"


def _property(name: str, value: str) -> str:
    escaped = re.sub(r"[]\\]", r"\\\g<0>", " ".join(value.split()))
    return f"{name}[{escaped}]"


def _day(game: ExportedGame) -> str:
    return (game.start_time or game.end_time)[:10]


def _event(game: ExportedGame) -> str:
    return game.tournament or ("Rated game" if game.rated else "Casual game")


FORMATS = {
    "jsonl": Format("application/x-ndjson", _json_line, has_moves=True),
    "csv": Format("text/csv; charset=utf-8", _csv_rows, as_csv([COLUMNS + SEAT_COLUMNS])),
    "pgn": Format("application/x-chess-pgn; charset=utf-8", partial(_with_tags, "pgn")),
    "pdn": Format("text/plain; charset=utf-8", partial(_with_tags, "pdn")),
    "sgf": Format("application/x-go-sgf; charset=utf-8", _sgf),
}
