"""Tables, their games' journals, and the records that wait for the bookkeeper."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from frivolity.store.database import Durability, open_database, read_database, transaction

FILE = "tables.sqlite"

MIGRATIONS = [
    """
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        parlor TEXT NOT NULL,   -- bare JID
        ruleset TEXT NOT NULL,  -- as `game:` names it
        room TEXT NOT NULL,
        creator TEXT NOT NULL,  -- bare JID
        opened REAL NOT NULL,   -- Unix time, as are the others
        snapshot TEXT NOT NULL  -- JSON
    );
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        parlor TEXT NOT NULL,
        ruleset TEXT NOT NULL,
        started REAL NOT NULL,
        ended REAL,
        recorded INTEGER,       -- whether the table was recording
        record TEXT             -- JSON
    );
    CREATE INDEX games_by_end ON games (ended) WHERE ended IS NOT NULL;
    CREATE TABLE journal (
        game_id TEXT NOT NULL,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,    -- JSON: time, seat, name, arguments, digest
        PRIMARY KEY (game_id, number)
    ) WITHOUT ROWID;
    CREATE TABLE outbox (game_id TEXT PRIMARY KEY) WITHOUT ROWID
    """,
    """
    CREATE INDEX tables_by_creator ON tables (parlor, creator);
    CREATE TABLE services (
        account TEXT PRIMARY KEY, -- bare JID
        online INTEGER NOT NULL,
        uptime REAL NOT NULL      -- seconds in which its players could act
    ) WITHOUT ROWID
    """,
]

_FACTS = "id, parlor, ruleset, room, creator, opened"
_dump = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class TableFacts(NamedTuple):
    """What never changes about a table."""

    id: str
    parlor: str
    ruleset: str
    room: str
    creator: str
    opened: float

    @property
    def referee(self) -> str:
        return f"{self.parlor}/{self.id}"


class FinishedGame(NamedTuple):
    id: str
    table_id: str
    parlor: str
    ruleset: str
    recorded: bool
    record: dict[str, Any]


class Store:
    """Write inside `transaction`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    @staticmethod
    def open(folder: Path, durability: Durability = "crash") -> "Store":
        return Store(open_database(folder / FILE, MIGRATIONS, durability))

    @staticmethod
    def read_only(folder: Path, older_too: bool = False) -> "Store":
        return Store(read_database(folder / FILE, MIGRATIONS, older_too))

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._database)

    # Tables.

    def add_table(self, facts: TableFacts, snapshot: dict[str, Any]) -> None:
        self._run("INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?)", (*facts, _dump(snapshot)))

    def save_table(self, table_id: str, snapshot: dict[str, Any]) -> str:
        """Returns the snapshot as JSON."""
        self._run(
            "UPDATE tables SET snapshot = ? WHERE id = ?", (text := _dump(snapshot), table_id)
        )
        return text

    def delete_table(self, table_id: str) -> None:
        self._run("DELETE FROM tables WHERE id = ?", (table_id,))

    def table_ids(self, parlor: str) -> list[str]:
        rows = self._run("SELECT id FROM tables WHERE parlor = ? ORDER BY opened", (parlor,))
        return [table_id for (table_id,) in rows]

    def table_counts(self) -> dict[str, int]:
        return dict(self._run("SELECT parlor, count(*) FROM tables GROUP BY parlor"))

    def tables_opened_by(self, parlor: str, creator: str) -> int:
        query = "SELECT count(*) FROM tables WHERE parlor = ? AND creator = ?"
        return int(self._run(query, (parlor, creator)).fetchone()[0])

    def table(self, table_id: str) -> tuple[TableFacts, str]:
        """Its facts, and its snapshot as JSON. Raises `KeyError`."""
        query = f"SELECT {_FACTS}, snapshot FROM tables WHERE id = ?"
        if not (row := self._run(query, (table_id,)).fetchone()):
            raise KeyError(table_id)
        return TableFacts(*row[:-1]), row[-1]

    # Services.

    def services(self) -> dict[str, tuple[bool, float]]:
        """For each account, whether it is online, and its uptime."""
        rows = self._run("SELECT account, online, uptime FROM services")
        return {account: (bool(online), uptime) for account, online, uptime in rows}

    def save_service(self, account: str, is_online: bool, uptime: float) -> None:
        self._run(
            "INSERT INTO services VALUES (?, ?, ?) ON CONFLICT (account)"
            " DO UPDATE SET online = excluded.online, uptime = excluded.uptime",
            (account, int(is_online), uptime),
        )

    # Games.

    def begin_game(self, game_id: str, table: TableFacts, now: float) -> None:
        self._run(
            "INSERT INTO games (id, table_id, parlor, ruleset, started) VALUES (?, ?, ?, ?, ?)",
            (game_id, table.id, table.parlor, table.ruleset, now),
        )

    def append(self, game_id: str, number: int, entry: Sequence[Any]) -> None:
        self._run("INSERT INTO journal VALUES (?, ?, ?)", (game_id, number, _dump(entry)))

    def journal(self, game_id: str) -> list[Any]:
        rows = self._run("SELECT entry FROM journal WHERE game_id = ? ORDER BY number", (game_id,))
        return [json.loads(entry) for (entry,) in rows]

    def started(self, game_id: str) -> float:
        return float(self._run("SELECT started FROM games WHERE id = ?", (game_id,)).fetchone()[0])

    def end_game(self, game_id: str, now: float, recorded: bool, record: dict[str, Any]) -> None:
        self._run(
            "UPDATE games SET ended = ?, recorded = ?, record = ? WHERE id = ?",
            (now, recorded, _dump(record), game_id),
        )

    def finished_game(self, game_id: str) -> FinishedGame | None:
        """Only a game that has ended: a running game's journal holds its secrets."""
        return next(iter(self._finished("AND id = ?", game_id)), None)

    def finished_games(self, most: int) -> list[FinishedGame]:
        return self._finished("ORDER BY ended DESC LIMIT ?", most)

    def forget_games(self, ended_before: float, most: int) -> int:
        """Delete old games whose records have been delivered, and say how many went."""
        old = self._run(
            "SELECT id FROM games WHERE ended < ? AND id NOT IN outbox LIMIT ?",
            (ended_before, most),
        ).fetchall()
        self._database.executemany("DELETE FROM journal WHERE game_id = ?", old)
        self._database.executemany("DELETE FROM games WHERE id = ?", old)
        return len(old)

    # The outbox.

    def post(self, game_id: str) -> None:
        self._run("INSERT INTO outbox VALUES (?)", (game_id,))

    def delivered(self, game_id: str) -> None:
        self._run("DELETE FROM outbox WHERE game_id = ?", (game_id,))

    def undelivered(self, parlor: str) -> list[tuple[str, str]]:
        """The id of each game, oldest first, with that of its table."""
        query = "SELECT id, table_id FROM outbox CROSS JOIN games WHERE id = game_id AND parlor = ?"
        return self._run(f"{query} ORDER BY ended", (parlor,)).fetchall()

    def _finished(self, clause: str, argument: object) -> list[FinishedGame]:
        rows = self._run(
            "SELECT id, table_id, parlor, ruleset, recorded, record FROM games"
            f" WHERE ended IS NOT NULL {clause}",
            (argument,),
        )
        return [FinishedGame._make((*row[:4], bool(row[4]), json.loads(row[5]))) for row in rows]
