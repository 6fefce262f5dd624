"""The store: tables and their games' journals, with all else as its parts."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from frivolity.protocol.jids import intern
from frivolity.protocol.values import as_json
from frivolity.store.bookings import Bookings, is_played_out
from frivolity.store.challenges import Challenges
from frivolity.store.database import (
    Database,
    Durability,
    lock,
    open_database,
    read_database,
    transaction,
)
from frivolity.store.devices import Devices
from frivolity.store.exports import Exports
from frivolity.store.formats import MIGRATIONS
from frivolity.store.guests import GuestNames
from frivolity.store.holidays import Holidays
from frivolity.store.member_imports import MemberImports
from frivolity.store.moderation import Moderation
from frivolity.store.notices import NoticeRows
from frivolity.store.outbox import OutboxRows
from frivolity.store.people import People
from frivolity.store.records import Records
from frivolity.store.roster import Roster
from frivolity.store.seats import Seats
from frivolity.store.separate_files import put_aside
from frivolity.store.sql import Connection, outside_shards
from frivolity.store.tokens import Tokens
from frivolity.store.tournaments import Tournaments

FILE = "tables.sqlite"
SERVICES = "services"
"""The signal that one has been put online or offline."""

_FACTS = "id, parlor, ruleset, room, creator, opened"


def dump(value: object) -> str:
    return as_json(value).decode()


class TableFacts(NamedTuple):
    """What does not change while a table is awake."""

    id: str
    parlor: str
    ruleset: str
    room: str
    creator: str
    opened: float

    @property
    def referee(self) -> str:
        return intern(f"{self.parlor}/{self.id}")


class TableRow(NamedTuple):
    facts: TableFacts
    snapshot: str
    """JSON."""
    is_asleep: bool
    epoch: float | None


class FinishedGame(NamedTuple):
    id: str
    table_id: str
    parlor: str
    ruleset: str
    recorded: bool
    record: dict[str, Any]


def open_file(folder: Path, durability: Durability = "power") -> Database:
    """Create it or migrate it if need be."""
    database = open_database(folder / FILE, MIGRATIONS, durability)
    try:
        put_aside(folder)
    except BaseException:
        database.close()
        raise
    return database


class Store:
    """Write inside `transaction`, which all the parts share."""

    def __init__(self, database: Connection) -> None:
        self._database = database
        self._run = database.execute
        self.seats = Seats(database)
        self.bookings = Bookings(database)
        self.challenges = Challenges(database)
        self.signals: set[str] = set()
        """What a write adds here is told after its commit: see `Transactions.listen`."""
        self.notices = NoticeRows(database, self.signals.add)
        self.devices = Devices(database, self.signals.add)
        self.outbox = OutboxRows(database, self.signals.add)
        self.people = People(database, self.signals.add)
        self.member_imports = MemberImports(database)
        self.roster = Roster(database)
        self.tokens = Tokens(database, self.people.mark_changed)
        self.moderation = Moderation(database)
        self.guests = GuestNames(database)
        self.holidays = Holidays(database)
        self.records = Records(database)
        self.exports = Exports(database)
        self.tournaments = Tournaments(database, self.signals.add)

    @staticmethod
    def open(folder: Path) -> "Store":
        return Store(open_file(folder))

    @staticmethod
    def read_only(folder: Path, older_too: bool = False) -> "Store":
        return Store(read_database(folder / FILE, MIGRATIONS, older_too))

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._database)

    def locking_people(self) -> "Store":
        """Call it first in a transaction that changes anyone, since a command may do so too."""
        lock(self._database, "club")
        return self

    def locking(self, name: str) -> "Store":
        """Likewise for anything else that two hosts could decide on at once."""
        lock(self._database, name)
        return self

    # Tables.

    def add_table(self, facts: TableFacts, snapshot: str) -> None:
        query = f"INSERT INTO tables ({_FACTS}, snapshot) VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._run(query, (*facts, snapshot))

    def save_table(self, table_id: str, snapshot: str, epoch: float) -> None:
        query = "UPDATE tables SET snapshot = ?, epoch = ? WHERE id = ?"
        self._run(query, (snapshot, epoch, table_id))

    def delete_table(self, table_id: str) -> None:
        self._run("DELETE FROM tables WHERE id = ?", (table_id,))
        self._run("DELETE FROM seats WHERE table_id = ?", (table_id,))
        self._forget_chat(table_id)

    def table(self, table_id: str) -> TableRow | None:
        if not (row := self._run("SELECT * FROM tables WHERE id = ?", (table_id,)).fetchone()):
            return None
        is_asleep, epoch = row[7:9] or (False, None)  # A check before an upgrade reads format 1.
        return TableRow(TableFacts(*row[:6]), row[6], bool(is_asleep), epoch)

    def table_ids(self) -> list[str]:
        return [
            table_id for (table_id,) in self._run("SELECT id FROM tables ORDER BY parlor, opened")
        ]

    def awake_tables(self, parlor: str) -> list[str]:
        query = "SELECT id FROM tables WHERE parlor = ? AND asleep = 0 ORDER BY opened"
        return [table_id for (table_id,) in self._run(query, (parlor,))]

    def parlors(self) -> list[str]:
        """Those that have tables. It steps through the index, which may have millions of rows."""
        found, query = [""], "SELECT min(parlor) FROM tables WHERE parlor > ?"
        while parlor := self._run(query, found[-1:]).fetchone()[0]:
            found.append(parlor)
        return found[1:]

    def tables_opened_by(self, parlor: str, creator: str) -> int:
        """Not those that were booked for a game which is over."""
        query = "SELECT count(*) FROM tables WHERE parlor = ? AND creator = ?"
        query += f" AND NOT {is_played_out('tables.id')}"
        return int(self._run(query, (parlor, creator)).fetchone()[0])

    # Tables that sleep.

    def put_to_sleep(self, table_id: str, due: float | None, is_seeking: bool = False) -> None:
        query = "UPDATE tables SET asleep = 1, due = ?, seeking = ? WHERE id = ?"
        self._run(query, (due, int(is_seeking), table_id))

    def wake(self, table_id: str, room: str) -> None:
        query = "UPDATE tables SET asleep = 0, due = NULL, seeking = 0, room = ? WHERE id = ?"
        self._run(query, (room, table_id))

    def first_due(self, parlor: str, most: int, foreign: str = "") -> dict[str, float]:
        """The earliest deadlines of sleeping tables outside these shards, in order, by id."""
        query = "SELECT id, due FROM tables WHERE parlor = ? AND due IS NOT NULL"
        query += f" AND {outside_shards('id')} ORDER BY due LIMIT ?"
        return dict(self._run(query, (parlor, foreign, most)).fetchall())

    def seeking(self, parlor: str, most: int) -> list[TableFacts]:
        query = f"SELECT {_FACTS} FROM tables WHERE parlor = ? AND seeking = 1"
        rows = self._run(f"{query} ORDER BY opened DESC LIMIT ?", (parlor, most))
        return [TableFacts(*row) for row in rows]

    # Services.

    def services(self) -> dict[str, tuple[bool, float]]:
        """For each account, whether it is online, and its uptime."""
        rows = self._run("SELECT account, online, uptime FROM services")
        return {account: (bool(online), uptime) for account, online, uptime in rows}

    def save_service(self, account: str, is_online: bool | None, uptime: float) -> None:
        """With `None`, it stays online or offline."""
        self._run(
            "INSERT INTO services VALUES (?, 1, ?) ON CONFLICT (account)"
            " DO UPDATE SET uptime = excluded.uptime",
            (account, uptime),
        )
        if is_online is not None:
            self._run("UPDATE services SET online = ? WHERE account = ?", (int(is_online), account))
            self.signals.add(SERVICES)

    # Games.

    def begin_game(self, game_id: str, table: TableFacts, now: float) -> None:
        self._run(
            "INSERT INTO games (id, table_id, parlor, ruleset, started) VALUES (?, ?, ?, ?, ?)",
            (game_id, table.id, table.parlor, table.ruleset, now),
        )

    def append(self, game_id: str, number: int, entry: Sequence[Any]) -> None:
        self._run("INSERT INTO journal VALUES (?, ?, ?)", (game_id, number, dump(entry)))

    def journal(self, game_id: str) -> list[Any]:
        rows = self._run("SELECT entry FROM journal WHERE game_id = ? ORDER BY number", (game_id,))
        return [json.loads(entry) for (entry,) in rows]

    def started(self, game_id: str) -> float:
        return float(self._run("SELECT started FROM games WHERE id = ?", (game_id,)).fetchone()[0])

    def end_game(self, game_id: str, now: float, recorded: bool, record: dict[str, Any]) -> None:
        self._run(
            "UPDATE games SET ended = ?, recorded = ?, record = ? WHERE id = ?",
            (now, recorded, dump(record), game_id),
        )

    def finished_game(self, game_id: str) -> FinishedGame | None:
        """Only a game that has ended: a running game's journal holds its secrets."""
        return next(iter(self._finished("AND id = ?", game_id)), None)

    def last_game(self, table_id: str) -> FinishedGame | None:
        found = self._finished("AND table_id = ? ORDER BY ended DESC LIMIT 1", table_id)
        return next(iter(found), None)

    def finished_games(self, most: int) -> list[FinishedGame]:
        return self._finished("ORDER BY ended DESC LIMIT ?", most)

    def forget_games(self, ended_before: float, most: int, parlors: Sequence[str] = ()) -> int:
        """Delete old games whose records have been delivered, and keys. Says how many went.

        With no `parlors`, it takes those of any.
        """
        ours = f" AND parlor IN ({', '.join('?' * len(parlors))})" if parlors else ""
        old = self._run(
            f"SELECT id FROM games WHERE ended < ?{ours}"
            " AND id NOT IN (SELECT subject FROM outbox) LIMIT ?",
            (ended_before, *parlors, most),
        ).fetchall()
        self._database.executemany("DELETE FROM journal WHERE game_id = ?", old)
        self._database.executemany("DELETE FROM results WHERE game_id = ?", old)
        for game in old:
            query = "DELETE FROM games WHERE id = ? RETURNING table_id"
            for (table_id,) in self._run(query, game).fetchall():
                self._forget_chat(table_id)
        return max(
            len(old),
            *(it.forget(ended_before, most, parlors) for it in (self.bookings, self.challenges)),
        )

    def post(self, game_id: str) -> None:
        """Put its record in the outbox. That wakes nobody: its table sends it, after its news."""
        self._run(
            "INSERT INTO outbox (queue, kind, subject, detail)"
            " SELECT parlor, 'record', id, table_id FROM games WHERE id = ?",
            (game_id,),
        )

    def undelivered(self, parlor: str) -> list[tuple[str, str]]:
        """The id of each game, oldest first, with that of its table."""
        return [(each.subject, each.detail) for each in self.outbox.waiting(parlor)]

    def _forget_chat(self, table_id: str) -> None:
        """It lasts for as long as its table does, or any game that was played there."""
        self._run(
            "DELETE FROM chat WHERE table_id = ? AND NOT EXISTS (SELECT 1 FROM tables WHERE id = ?)"
            " AND NOT EXISTS (SELECT 1 FROM games WHERE table_id = ? AND ended IS NOT NULL)",
            (table_id,) * 3,
        )

    def _finished(self, clause: str, argument: object) -> list[FinishedGame]:
        rows = self._run(
            "SELECT id, table_id, parlor, ruleset, recorded, record FROM games"
            f" WHERE ended IS NOT NULL {clause}",
            (argument,),
        )
        return [FinishedGame._make((*row[:4], bool(row[4]), json.loads(row[5]))) for row in rows]
