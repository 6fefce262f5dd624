"""What is kept of a table's spec beside the table: its key, and the quotas that it counts under."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from frivolity.store.sql import Connection


class KeyRow(NamedTuple):
    table_id: str
    is_closed: bool
    missing: list[str]


def is_played_out(table_id: str) -> str:
    """A condition on a column: the table was made for a game, which is over. No limit counts it."""
    return (
        f"(EXISTS (SELECT 1 FROM table_keys AS k WHERE k.table_id = {table_id})"
        f" AND EXISTS (SELECT 1 FROM games AS g WHERE g.table_id = {table_id}"
        " AND g.ended IS NOT NULL)"
        f" AND NOT EXISTS (SELECT 1 FROM games AS r WHERE r.table_id = {table_id}"
        " AND r.ended IS NULL))"
    )


class Bookings:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._run = database.execute

    def add(self, table_id: str, parlor: str, key: str, quotas: Iterable[str]) -> None:
        if key:
            query = "INSERT INTO table_keys VALUES (?, ?, ?, NULL, '[]')"
            self._run(query, (table_id, parlor, key))
        rows = [(table_id, name) for name in quotas]
        self._database.executemany("INSERT INTO table_quotas VALUES (?, ?)", rows)

    def find(self, parlor: str, key: str) -> KeyRow | None:
        query = "SELECT table_id, closed, missing FROM table_keys WHERE parlor = ? AND spec_key = ?"
        row = self._run(query, (parlor, key)).fetchone()
        return KeyRow(row[0], row[1] is not None, json.loads(row[2])) if row else None

    def of_table(self, table_id: str) -> tuple[str, str, list[str]] | None:
        """Its parlor, its key, and the seats that were missing."""
        query = "SELECT parlor, spec_key, missing FROM table_keys WHERE table_id = ?"
        row = self._run(query, (table_id,)).fetchone()
        return (row[0], row[1], json.loads(row[2])) if row else None

    def open_under(self, quota: str) -> int:
        query = "SELECT count(*) FROM table_quotas WHERE name = ?"
        query += f" AND NOT {is_played_out('table_quotas.table_id')}"
        return int(self._run(query, (quota,)).fetchone()[0])

    def note_closed(self, table_id: str, now: float, missing: Sequence[str]) -> None:
        query = "UPDATE table_keys SET closed = ?, missing = ? WHERE table_id = ?"
        self._run(query, (now, json.dumps(missing), table_id))
        self._run("DELETE FROM table_quotas WHERE table_id = ?", (table_id,))

    def forget(self, closed_before: float, most: int, parlors: Sequence[str]) -> int:
        """Delete the keys of closed tables that have no game left, and say how many went."""
        ours = f" AND parlor IN ({', '.join('?' * len(parlors))})" if parlors else ""
        old = self._run(
            f"SELECT table_id FROM table_keys WHERE closed < ?{ours} AND NOT EXISTS (SELECT 1"
            " FROM games WHERE games.table_id = table_keys.table_id AND ended IS NOT NULL) LIMIT ?",
            (closed_before, *parlors, most),
        ).fetchall()
        self._database.executemany("DELETE FROM table_keys WHERE table_id = ?", old)
        return len(old)
