"""Every finished game, a few at a time, with its moves where the journal is still kept."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from frivolity.store.sql import Connection

MOST_GAMES = 100
MOST_MOVES = 1500
"""A batch ends at either, so that no move waits long for one."""

_MARKS = "records.rated_pace, records.void"
_GAMES = (
    f"SELECT games.ended, games.id, games.record, {_MARKS}, games.ruleset, table_id, recorded"
    " FROM games LEFT JOIN records ON records.parlor = games.parlor AND records.game_id = games.id"
)


class Place(NamedTuple):
    """How far a reader has come. Records that have outlasted their journals come first."""

    record: int = 0
    ended: float = 0
    game_id: str = ""


class StoredGame(NamedTuple):
    record: dict[str, Any]
    is_rated: bool
    is_void: bool
    ruleset: str = ""
    table_id: str = ""
    is_recorded: bool = True
    moves: list[list[Any]] | None = None
    """Each is a time, a seat, a name and arguments. The seed is never among them."""


class Exports:
    def __init__(self, database: Connection) -> None:
        self._run = database.execute

    def after(
        self, place: Place, is_wanted: Callable[[StoredGame], bool], with_moves: bool
    ) -> tuple[list[StoredGame], Place | None]:
        """A batch, which may be empty, and where the next begins if there may be one."""
        if not place.game_id and (rows := self.records_after(place.record)):
            games = (_game(*row[1:]) for row in rows if row[1])
            return list(filter(is_wanted, games)), Place(rows[-1][0])
        rows = self._run(
            f"{_GAMES} WHERE games.ended >= ? AND (games.ended > ? OR games.id > ?)"
            " ORDER BY games.ended, games.id LIMIT ?",
            (place.ended, place.ended, place.game_id, MOST_GAMES),
        ).fetchall()
        batch, moves = [], 0
        for ended, game_id, *row in rows:
            if is_wanted(game := _game(*row)):
                batch.append(game._replace(moves=self.moves(game_id)) if with_moves else game)
                moves += len(batch[-1].moves or ())
            if moves >= MOST_MOVES or game_id == rows[-1][1]:
                return batch, Place(0, ended, game_id)
        return [], None

    def last_at(self, table_id: str) -> StoredGame | None:
        query = f"{_GAMES} WHERE table_id = ? AND games.ended IS NOT NULL ORDER BY games.ended DESC"
        row = self._run(f"{query} LIMIT 1", (table_id,)).fetchone()
        return _game(*row[2:])._replace(moves=self.moves(row[1])) if row else None

    def records_after(self, number: int) -> list[Any]:
        """The record is null where the game itself is still stored."""
        return self._run(
            f"SELECT records.id, CASE WHEN games.id IS NULL THEN records.record END, {_MARKS}"
            " FROM records LEFT JOIN games ON games.id = records.game_id"
            " WHERE records.id > ? ORDER BY records.id LIMIT ?",
            (number, 5 * MOST_GAMES),
        ).fetchall()

    def moves(self, game_id: str) -> list[list[Any]]:
        """Without those that were taken back, which stay in the journal."""
        rows = self._run("SELECT entry FROM journal WHERE game_id = ? ORDER BY number", (game_id,))
        standing: dict[int, list[Any]] = {}
        for number, entry in enumerate(msgspec.json.decode(text) for (text,) in rows):
            if entry[1:3] == ["", "takeback"]:
                standing = {n: each for n, each in standing.items() if n < entry[3][0]}
            elif entry[1:2] != [""]:
                standing[number] = entry[:4]
        return list(standing.values())


def _game(record: str, pace: str | None, void: int | None, *more: Any) -> StoredGame:
    return StoredGame(msgspec.json.decode(record), bool(pace), bool(void), *more)
