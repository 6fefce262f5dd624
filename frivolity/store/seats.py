"""What brings players back to their tables: the index of seats, unseen results, and chat."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from frivolity.store.database import mark_erased
from frivolity.store.sql import Connection

CHAT_LINES = 50


class SeatRow(NamedTuple):
    table_id: str
    account: str
    parlor: str
    seat: str
    """Empty for a creator who has none, but keeps the table open."""
    state: str
    challenged: bool
    waited_for: bool
    due: float | None
    """When the running clock ends, in the parlor's uptime."""
    players: list[str]
    asked: str = ""
    """What the account has yet to answer: `takeback`, `suspension` or `offer`."""


class Seats:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._run = database.execute

    def replace(self, table_id: str, rows: Iterable[SeatRow]) -> None:
        self._run("DELETE FROM seats WHERE table_id = ?", (table_id,))
        values = [
            (*row[:5], int(row[5]), int(row[6]), row.due, json.dumps(row.players), row.asked)
            for row in rows
        ]
        query = "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._database.executemany(query, values)

    def at(self, table_id: str) -> list[SeatRow]:
        return self._rows("table_id = ? AND seat <> ''", table_id)

    def of(self, account: str, parlor: str, most: int) -> list[SeatRow]:
        """The most urgent."""
        order = "ORDER BY waited_for DESC, due NULLS LAST, seat = '', table_id LIMIT ?"
        return self._rows(f"account = ? AND parlor = ? {order}", account, parlor, most)

    def states(self, account: str, parlor: str) -> dict[str, str]:
        """That of each of the account's tables, by its id."""
        query = "SELECT table_id, state FROM seats WHERE account = ? AND parlor = ?"
        return dict(self._run(query, (account, parlor)).fetchall())

    def count_waiting(self, account: str) -> int:
        """At all parlors. A live table's turn is here only if one of its players has push."""
        query = "SELECT count(*) FROM seats WHERE account = ? AND waited_for = 1"
        return int(self._run(query, (account,)).fetchone()[0])

    def add_result(self, account: str, game_id: str) -> None:
        self._run("INSERT INTO results VALUES (?, ?) ON CONFLICT DO NOTHING", (account, game_id))

    def results(self, account: str, parlor: str, most: int) -> list[tuple[str, dict[str, Any]]]:
        """Each table's id and game's record, newest first."""
        rows = self._run(
            "SELECT table_id, record FROM results CROSS JOIN games"
            " WHERE account = ? AND id = game_id AND parlor = ? ORDER BY ended DESC LIMIT ?",
            (account, parlor, most),
        )
        return [(table_id, json.loads(record)) for table_id, record in rows]

    def delete_result(self, account: str, game_id: str) -> None:
        self._run("DELETE FROM results WHERE account = ? AND game_id = ?", (account, game_id))

    def add_line(
        self, table_id: str, time: float, speaker: str, words: str, after_news: int = 0
    ) -> None:
        """Only the last `CHAT_LINES` are kept. `after_news` numbers the table's latest news."""
        query = "SELECT coalesce(max(number), 0) + 1 FROM chat WHERE table_id = ?"
        (number,) = self._run(query, (table_id,)).fetchone()
        line = table_id, number, time, speaker, words, after_news
        self._run("INSERT INTO chat VALUES (?, ?, ?, ?, ?, ?)", line)
        oldest = number - CHAT_LINES
        self._run("DELETE FROM chat WHERE table_id = ? AND number <= ?", (table_id, oldest))

    def chat(self, table_id: str) -> list[tuple[float, str, str, int]]:
        query = (
            "SELECT time, speaker, words, after_news FROM chat WHERE table_id = ? ORDER BY number"
        )
        return self._run(query, (table_id,)).fetchall()

    def forget_chat(self, table_id: str) -> None:
        self._run("DELETE FROM chat WHERE table_id = ?", (table_id,))

    def lines_near(self, account: str) -> list[tuple[str, int, str]]:
        """The table, number and words of each line where that member has sat, played or spoken."""
        return self._run(
            "SELECT table_id, number, words FROM chat WHERE table_id IN ("
            "SELECT table_id FROM chat WHERE speaker = ?"
            " UNION SELECT table_id FROM seats WHERE account = ?"
            " UNION SELECT table_id FROM games WHERE ended IS NOT NULL"
            " AND table_id IN (SELECT table_id FROM chat) AND record LIKE ?"
            ") ORDER BY table_id, number",
            (f"{account}/web", account, f"%{account}%"),
        ).fetchall()

    def reword(self, table_id: str, number: int, words: str) -> None:
        query = "UPDATE chat SET words = ? WHERE table_id = ? AND number = ?"
        self._run(query, (words, table_id, number))
        mark_erased(self._database)

    def _rows(self, condition: str, *values: object) -> list[SeatRow]:
        return [
            SeatRow._make(
                (*row[:5], bool(row[5]), bool(row[6]), row[7], json.loads(row[8]), row[9])
            )
            for row in self._run(f"SELECT * FROM seats WHERE {condition}", values)
        ]
