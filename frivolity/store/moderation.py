"""Reports, the log of moderators' acts, and what the bookkeeper has yet to be told of those."""

import json
from typing import NamedTuple

from frivolity.store.sql import Connection

SCHEMA = """
    CREATE TABLE reports (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time REAL NOT NULL,      -- Unix time
        reporter TEXT NOT NULL,  -- bare JID, as are the others
        subject TEXT NOT NULL,
        reason TEXT NOT NULL,
        table_id TEXT NOT NULL,
        lines TEXT NOT NULL,     -- JSON: [[account, text, whether it is the one reported]]
        is_open INTEGER NOT NULL
    );
    CREATE INDEX open_reports ON reports (is_open, id);
    CREATE INDEX reports_by_reporter ON reports (reporter);
    CREATE TABLE acts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time REAL NOT NULL,
        moderator TEXT NOT NULL, -- empty for the operator's commands
        act TEXT NOT NULL,
        subject TEXT NOT NULL,   -- empty if it is about no one person
        detail TEXT NOT NULL
    );
    CREATE INDEX acts_by_subject ON acts (subject, id);
    CREATE TABLE bookkeeper_outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        method TEXT NOT NULL,
        args TEXT NOT NULL       -- JSON
    )
"""

ERASE_NAME = "erase_name"

_ACT = "time, moderator, act, subject, detail, id"
_LAST_ID = 2**31 - 1


class Line(NamedTuple):
    account: str
    text: str
    is_reported: bool


class Report(NamedTuple):
    time: float
    reporter: str
    subject: str
    reason: str
    table_id: str
    lines: list[Line]
    id: int = 0


class Act(NamedTuple):
    time: float
    moderator: str
    act: str
    subject: str
    detail: str
    id: int = 0


class Moderation:
    """Write inside a transaction of the `ClubStore` that this belongs to."""

    def __init__(self, database: Connection) -> None:
        self._run = database.execute

    def add_report(self, report: Report) -> None:
        time, reporter, subject, reason, table_id, lines, _ = report
        self._run(
            "INSERT INTO reports (time, reporter, subject, reason, table_id, lines, is_open)"
            " VALUES (?, ?, ?, ?, ?, ?, 1)",
            (time, reporter, subject, reason, table_id, json.dumps(lines)),
        )

    def open_reports(self, most: int) -> list[Report]:
        """Oldest first."""
        return self._reports("is_open = 1 ORDER BY id LIMIT ?", most)

    def count_open_reports(self) -> int:
        return int(self._run("SELECT count(*) FROM reports WHERE is_open = 1").fetchone()[0])

    def open_reports_by(self, reporter: str) -> list[Report]:
        return self._reports("reporter = ? AND is_open = 1 ORDER BY id", reporter)

    def reports_by(self, reporter: str) -> list[Report]:
        return self._reports("reporter = ? ORDER BY id", reporter)

    def close_report(self, report_id: int) -> str:
        """Returns whom it was about, or nothing if it was not open."""
        query = "UPDATE reports SET is_open = 0 WHERE id = ? AND is_open = 1 RETURNING subject"
        return "".join(subject for (subject,) in self._run(query, (report_id,)))

    def close_reports_about(self, subject: str) -> None:
        self._run("UPDATE reports SET is_open = 0 WHERE is_open = 1 AND subject = ?", (subject,))

    def forget_closed_reports(self, made_before: float) -> None:
        self._run("DELETE FROM reports WHERE is_open = 0 AND time < ?", (made_before,))

    def log(self, act: Act) -> None:
        self._run(
            "INSERT INTO acts (time, moderator, act, subject, detail) VALUES (?, ?, ?, ?, ?)",
            (act.time, act.moderator, act.act, act.subject, act.detail),
        )

    def acts(self, most: int, *, before: int = 0, subject: str = "") -> list[Act]:
        """Latest first, from below the id `before` if given."""
        about = [subject] if subject else []
        rows = self._run(
            f"SELECT {_ACT} FROM acts"
            f" WHERE {'subject = ? AND' if subject else ''} id < ? ORDER BY id DESC LIMIT ?",
            (*about, before or _LAST_ID, most),
        )
        return [Act(*row) for row in rows]

    def latest(self, act: str) -> Act | None:
        """Of those that are about no one person."""
        query = f"SELECT {_ACT} FROM acts WHERE subject = '' AND act = ? ORDER BY id DESC LIMIT 1"
        return next((Act(*row) for row in self._run(query, (act,))), None)

    def queue_call(self, method: str, *args: str) -> None:
        query = "INSERT INTO bookkeeper_outbox (method, args) VALUES (?, ?)"
        self._run(query, (method, json.dumps(args)))

    def next_call(self, is_erasure: bool = False) -> tuple[int, str, list[str]] | None:
        """Erasures are the site's own to carry out, and wait for no bookkeeper."""
        relation = "=" if is_erasure else "!="
        query = f"SELECT id, method, args FROM bookkeeper_outbox WHERE method {relation} ?"
        row = self._run(f"{query} ORDER BY id LIMIT 1", (ERASE_NAME,)).fetchone()
        return (row[0], row[1], json.loads(row[2])) if row else None

    def drop_call(self, call_id: int) -> None:
        self._run("DELETE FROM bookkeeper_outbox WHERE id = ?", (call_id,))

    def _reports(self, clause: str, *values: object) -> list[Report]:
        query = "SELECT time, reporter, subject, reason, table_id, lines, id FROM reports"
        return [
            Report(time, by, about, why, table, [Line(*each) for each in json.loads(lines)], number)
            for time, by, about, why, table, lines, number in self._run(
                f"{query} WHERE {clause}", values
            )
        ]
