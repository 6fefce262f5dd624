"""The bookkeeper's part of the store: game records, open records, ratings and stances."""

import json
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from frivolity.store import ratings
from frivolity.store.database import mark_erased
from frivolity.store.sql import Connection, upsert

ALL = 2**31 - 1
"""As a number of rows."""

Record = dict[str, Any]
"""As `volity.record_game` takes it."""

_WITH_TERMS = '%"terms":{"%'
_dump = json.JSONEncoder(separators=(",", ":")).encode


class OpenRecord(NamedTuple):
    players: list[str]
    opened: float


class Stance(NamedTuple):
    player: str
    stance: int
    reason: str


def base_uri(game_uri: str) -> str:
    return game_uri.partition("?")[0]


def timestamp(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def players_in(record: Record) -> set[str]:
    return {player for history in record["seats"].values() for player in history}


def _public(hidden_parlors: Collection[str]) -> str:
    """A condition, with a parameter for each of the parlors."""
    return "hidden = 0" + " AND parlor != ?" * len(hidden_parlors)


class Records:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._run = database.execute
        self.ratings = ratings.Ratings(database)

    # Games that have been authorized and not yet recorded.

    def open_record(self, referee: str) -> OpenRecord | None:
        query = "SELECT players, opened FROM open_records WHERE referee = ?"
        row = self._run(query, (referee,)).fetchone()
        return OpenRecord(json.loads(row[0]), row[1]) if row else None

    def keep_open(self, referee: str, record: OpenRecord, now: float) -> None:
        values = referee, _dump(record.players), record.opened, now
        self._run(upsert("open_records", "referee", "players, opened, touched"), values)

    def close_record(self, referee: str) -> None:
        self._run("DELETE FROM open_records WHERE referee = ?", (referee,))

    def forget_open_records(self, touched_before: float) -> None:
        self._run("DELETE FROM open_records WHERE touched < ?", (touched_before,))

    # Records.

    def has(self, record: Record) -> bool:
        """Without a `game_id`, every record is a new one."""
        query = "SELECT 1 FROM records WHERE parlor = ? AND game_id = ?"
        return self._exists(query, record["parlor"], record.get("game_id"))

    def add(self, record: Record, rated_pace: str = "") -> str:
        """Returns its id here."""
        parlor, game_id, uri = record["parlor"], record.get("game_id"), record["game_uri"]
        values = parlor, game_id, base_uri(uri), uri, timestamp(record["end_time"]), _dump(record)
        (number,) = self._run(
            "INSERT INTO records (parlor, game_id, ruleset, game_uri, ended, record, hidden,"
            " rated_pace) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            (*values, int(record.get("hidden", False)), rated_pace or None),
        ).fetchone()
        participants = [(player, number) for player in players_in(record)]
        self._database.executemany("INSERT INTO participants VALUES (?, ?)", participants)
        return str(number)

    def search(
        self,
        *,
        ruleset: str = "",
        parlor: str = "",
        player: str = "",
        since: float | None = None,
        most: int = ALL,
        only_public: bool = False,
        only_rated: bool = False,
        before: int = 0,
        hidden_parlors: Collection[str] = (),
    ) -> Iterator[Record]:
        """Newest first, each with its `id`. The ruleset is a base URI, or a full one."""
        conditions = {
            "ruleset = ?": base_uri(ruleset),
            "game_uri = ?": ruleset if "?" in ruleset else "",
            "parlor = ?": parlor,
            "id IN (SELECT record_id FROM participants WHERE player = ?)": player,
            "ended >= ?": since,
            "(ended, id) < (SELECT ended, id FROM records WHERE id = ?)": before or None,
            # Games without terms are on the open ladder.
            "(rated_pace IS NOT NULL OR void = 1 OR record NOT LIKE ?)": _WITH_TERMS
            if only_rated
            else None,
        }
        given = {clause: value for clause, value in conditions.items() if value not in ("", None)}
        where = " AND ".join([*given, _public(hidden_parlors) if only_public else "TRUE"])
        query = f"records WHERE {where} ORDER BY ended DESC, id DESC LIMIT ?"
        return self._records(query, *given.values(), *(hidden_parlors if only_public else ()), most)

    def games_of(
        self, player: str, viewer: str, before: int, most: int, hidden_parlors: Collection[str] = ()
    ) -> Iterator[Record]:
        """Latest first, from below the id `before` if given. Hidden ones only if `viewer`'s too."""
        return self._records(
            "participants AS own CROSS JOIN records WHERE id = own.record_id"
            f" AND own.player = ? AND own.record_id < ? AND ({_public(hidden_parlors)} OR EXISTS"
            " (SELECT 1 FROM participants WHERE player = ? AND record_id = id))"
            " ORDER BY own.record_id DESC LIMIT ?",
            *(player, before or 2**62, *hidden_parlors, viewer, most),
        )

    def next_for(self, ladder: ratings.Ladder, most: int) -> list[Record]:
        """In order of arrival, those that it has yet to read. An open one reads all the unrated."""
        is_open = ladder.pace == ratings.OPEN
        which = "rated_pace IS NULL AND void = 0" if is_open else "rated_pace = ?"
        query = f"records WHERE {which} AND ruleset = ? AND id > ? ORDER BY id LIMIT ?"
        pace = () if is_open else (ladder.pace,)
        return list(self._records(query, *pace, ladder.ruleset, ladder.rated_through, most))

    def find(self, parlor: str, game_id: str) -> Record | None:
        query = "records WHERE parlor = ? AND game_id = ?"
        return next(self._records(query, parlor, game_id), None)

    def numbered(self, record_id: int) -> Record | None:
        return next(self._records("records WHERE id = ?", record_id), None)

    def void(self, record: Record) -> None:
        self._run("UPDATE records SET void = 1, rated_pace = NULL WHERE id = ?", (record["id"],))

    def has_met(self, player: str, other: str) -> bool:
        """At a table, or as its parlor."""
        return self._exists(
            "SELECT 1 FROM participants AS own CROSS JOIN records WHERE id = own.record_id"
            " AND own.player = ? AND (parlor = ? OR EXISTS"
            " (SELECT 1 FROM participants WHERE player = ? AND record_id = id))",
            *(player, other, other),
        )

    def has_played(self, player: str, ruleset: str) -> bool:
        query = "SELECT 1 FROM participants CROSS JOIN records WHERE id = record_id"
        return self._exists(f"{query} AND player = ? AND ruleset = ?", player, ruleset)

    def mentions(self, jid: str) -> bool:
        as_player = "SELECT 1 FROM participants WHERE player = ?"
        as_parlor = "SELECT 1 FROM records WHERE parlor = ?"
        return self._exists(f"{as_player} UNION ALL {as_parlor}", jid, jid)

    # Stances.

    def set_stance(self, subject: str, stance: Stance) -> None:
        self._run(upsert("stances", "subject, player", "stance, reason"), (subject, *stance))

    def stance(self, subject: str, player: str) -> Stance | None:
        query = "SELECT player, stance, reason FROM stances WHERE subject = ? AND player = ?"
        row = self._run(query, (subject, player)).fetchone()
        return Stance(*row) if row else None

    def stances(self, subject: str, most: int) -> list[Stance]:
        query = "SELECT player, stance, reason FROM stances WHERE subject = ? ORDER BY player"
        return [Stance(*row) for row in self._run(f"{query} LIMIT ?", (subject, most))]

    def forget_stances(self, player: str) -> None:
        """Their own, and those about them."""
        query = "DELETE FROM stances WHERE player = ? OR subject = ?"
        if self._run(query, (player, player)).rowcount:
            mark_erased(self._database, "stances")

    def anonymise(self, player: str) -> None:
        self.ratings.anonymise(player)
        self.forget_stances(player)

    def reputation(self, subject: str) -> int:
        query = "SELECT coalesce(sum(stance), 0) FROM stances WHERE subject = ?"
        return int(self._run(query, (subject,)).fetchone()[0])

    def _records(self, source: str, *values: object) -> Iterator[Record]:
        rows = self._run(f"SELECT id, record, rated_pace, void FROM {source}", values)
        for number, record, pace, is_void in rows:
            marks = {"rated": pace} if pace else {"void": True} if is_void else {}
            yield {"id": str(number), **json.loads(record), **marks}

    def _exists(self, query: str, *values: object) -> bool:
        return bool(self._run(f"SELECT EXISTS ({query})", values).fetchone()[0])
