"""Reports, the log of moderators' acts, and the names of members who have just been deleted."""

import hashlib
import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from frivolity.i18n import Words
from frivolity.protocol import acts
from frivolity.store.database import mark_erased
from frivolity.store.sql import Connection, marks, upsert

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
    """From `acts.particulars`, or an announcement's words."""
    id: int = 0

    @property
    def words(self) -> str:
        return acts.in_words(self.act, self.detail, Words())


class Moderation:
    def __init__(self, database: Connection) -> None:
        self._database = database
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

    def reword_about(self, account: str, reword: Callable[[str], str]) -> None:
        """What people wrote in the reports that involve this account, and in its log."""
        involved = "? IN (reporter, subject) OR lines LIKE ?"
        for report in self._reports(involved, account, f"%{account}%"):
            lines = [each._replace(text=reword(each.text)) for each in report.lines]
            query = "UPDATE reports SET reason = ?, lines = ? WHERE id = ?"
            self._run(query, (reword(report.reason), json.dumps(lines), report.id))
            mark_erased(self._database, "reports")
        for act in self.acts(_LAST_ID, subject=account):
            detail = acts.reworded(act.detail, reword)
            self._run("UPDATE acts SET detail = ? WHERE id = ?", (detail, act.id))
            mark_erased(self._database, "acts")

    # A held name is stored only as digests of its keys.

    def hold_name(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._run(upsert("held_names", "digest", "since"), (_digest(key), None))

    def held_among(self, keys: Iterable[str]) -> set[str]:
        by_digest = {_digest(key): key for key in keys}
        query = f"SELECT digest FROM held_names WHERE digest IN ({marks(by_digest)})"
        return {by_digest[digest] for (digest,) in self._run(query, list(by_digest))}

    def release_names(self, now: float, seconds: float) -> None:
        """A hold counts from the first of these calls that finds it."""
        self._run("UPDATE held_names SET since = ? WHERE since IS NULL", (now,))
        self._run("DELETE FROM held_names WHERE since < ?", (now - seconds,))

    def _reports(self, clause: str, *values: object) -> list[Report]:
        query = "SELECT time, reporter, subject, reason, table_id, lines, id FROM reports"
        return [
            Report(time, by, about, why, table, [Line(*each) for each in json.loads(lines)], number)
            for time, by, about, why, table, lines, number in self._run(
                f"{query} WHERE {clause}", values
            )
        ]


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
