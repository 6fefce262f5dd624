"""The club's people, their sessions, their one-time links and their blocks."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from frivolity.protocol.messages import SESSION_SECONDS
from frivolity.protocol.standings import Standing
from frivolity.store.database import mark_erased
from frivolity.store.sql import Connection, marks, upsert

PEOPLE = "people"
"""The signal that `changed_after` has something new."""

_DAY = 86400
"""From when it was last used."""
MOST_SESSIONS = 20

_IS_HIDDEN = "coalesce(import_id, '') IN (SELECT id FROM member_imports)"
VISIBLE = f"(SELECT * FROM people WHERE NOT {_IS_HIDDEN}) AS people"
"""All but those of an import that is not finished."""

_LINKS_SWEPT = 50
_DETAILS = "kind, name, joined, is_moderator, muted_until, banned_until, is_organiser, language"


class Kind(StrEnum):
    MEMBER = "member"
    ACCOUNT = "account"
    """An XMPP account."""
    GUEST = "guest"
    """Stored only once a moderator has dealt with them, or they have blocked someone."""
    DELETED = "deleted"


class Person(NamedTuple):
    account: str
    kind: Kind
    name: str = ""
    joined: float = 0
    is_moderator: bool = False
    muted_until: float = 0
    banned_until: float = 0
    is_organiser: bool = False
    language: str = ""


class NameKeys(NamedTuple):
    folded: str
    skeleton: str


class People:
    def __init__(self, database: Connection, signal: Callable[[str], None]) -> None:
        self._signal = signal
        self._database = database
        self._run = database.execute

    def get(self, account: str) -> Person | None:
        return next(iter(self._where("account = ?", account)), None)

    def named(self, folded: str) -> Person | None:
        return next(iter(self._where("folded_name = ?", folded)), None)

    def resembling(self, keys: NameKeys) -> list[Person]:
        return self._where("folded_name = ? OR skeleton = ?", keys.folded, keys.skeleton)

    def holders(self, keys: Sequence[NameKeys]) -> list[tuple[str, NameKeys]]:
        """The name and keys of everyone who is `resembling` any of these."""
        among = f"folded_name IN ({marks(keys)}) OR skeleton IN ({marks(keys)})"
        values = [it.folded for it in keys] + [it.skeleton for it in keys]
        query = f"SELECT name, folded_name, skeleton FROM {VISIBLE} WHERE {among} ORDER BY name"
        return [(name, NameKeys(*held)) for name, *held in self._run(query, values)]

    def starting_with(self, folded: str, most: int, start: int = 0) -> list[Person]:
        """In the order of their names."""
        clause = "folded_name >= ? AND folded_name < ? ORDER BY folded_name LIMIT ? OFFSET ?"
        return self._where(clause, folded, f"{folded}\U0010ffff", most, start)

    def marked(self, now: float, most: int) -> list[Person]:
        """Moderators, and then organisers, the muted and the banned, latest first."""
        clause = "is_moderator = 1 OR is_organiser = 1 OR muted_until > ? OR banned_until > ?"
        return self._where(
            f"{clause} ORDER BY is_moderator DESC, change DESC LIMIT ?", now, now, most
        )

    def changed_after(self, change: int, most: int | None = None) -> tuple[list[Person], int]:
        """With the number to ask from next time. It has those whom an import still hides."""
        (latest,) = self._run("SELECT coalesce(max(change), 0) FROM people").fetchone()
        latest = min(latest, change + most) if most else latest
        return self._where("change > ? AND change <= ?", change, latest, among="people"), latest

    def keep(self, person: Person) -> None:
        account, kind, name, joined, is_moderator, muted_until, banned_until, *_ = person
        values = account, kind.value, name, joined, int(is_moderator), muted_until, banned_until
        self._run(
            upsert("people", "account", _DETAILS),
            (*values, int(person.is_organiser), person.language),
        )
        if kind == Kind.DELETED:
            mark_erased(self._database, "people", "sessions")
        self.mark_changed(account)

    def set_language(self, account: str, language: str) -> None:
        self.keep((self.get(account) or Person(account, Kind.ACCOUNT))._replace(language=language))

    def set_name_keys(self, account: str, keys: NameKeys | None) -> None:
        """An unfinished import holds no name: if it has this one, it is abandoned."""
        if keys:
            rivals = f"(folded_name = ? OR skeleton = ?) AND {_IS_HIDDEN}"
            theirs = f"id IN (SELECT import_id FROM people WHERE {rivals})"
            self._run(f"UPDATE member_imports SET state = 'abandoned' WHERE {theirs}", keys)
            self._run(f"UPDATE people SET folded_name = NULL, skeleton = NULL WHERE {rivals}", keys)
        query = "UPDATE people SET folded_name = ?, skeleton = ? WHERE account = ?"
        self._run(query, (*(keys or (None, None)), account))

    def password_hash(self, account: str) -> str:
        row = self._run("SELECT password_hash FROM people WHERE account = ?", (account,)).fetchone()
        return (row and row[0]) or ""

    def set_password_hash(self, account: str, password_hash: str | None) -> None:
        """This ends the member's sessions, and any link to reset the password."""
        self._run("UPDATE people SET password_hash = ? WHERE account = ?", (password_hash, account))
        self._run("DELETE FROM sessions WHERE account = ?", (account,))
        self.drop_reset_links(account)
        self.mark_changed(account)

    # Sessions and links. Only a token's hash is stored, so a copy of the file signs nobody in.

    def start_session(self, account: str, now: float) -> str:
        """Returns its token. Beyond `MOST_SESSIONS`, those that expire first are ended."""
        token, expires = secrets.token_urlsafe(32), now + SESSION_SECONDS
        query = "INSERT INTO sessions (token_hash, account, expires) VALUES (?, ?, ?)"
        self._run(query, (hashed(token), account, expires))
        kept = "SELECT token_hash FROM sessions WHERE account = ? ORDER BY expires DESC LIMIT ?"
        query = f"DELETE FROM sessions WHERE account = ? AND token_hash NOT IN ({kept})"
        self._run(query, (account, account, MOST_SESSIONS))
        return token

    def find_session(self, token: str, now: float) -> tuple[str, bool]:
        """Its account, or nothing if it has ended, and whether it is time to extend it."""
        query = "SELECT account, expires FROM sessions WHERE token_hash = ? AND expires > ?"
        row = self._run(query, (hashed(token), now)).fetchone()
        return (row[0], row[1] < now + SESSION_SECONDS - _DAY) if row else ("", False)

    def extend_session(self, token: str, now: float) -> None:
        query = "UPDATE sessions SET expires = ? WHERE token_hash = ?"
        self._run(query, (now + SESSION_SECONDS, hashed(token)))

    def end_session(self, token: str) -> None:
        query = "DELETE FROM sessions WHERE token_hash = ? RETURNING account"
        for (account,) in self._run(query, (hashed(token),)).fetchall():
            self.mark_changed(account)

    def add_link(self, account: str, uses: int, expires: float) -> str:
        """Returns its token."""
        token = secrets.token_urlsafe(24)
        self._run("INSERT INTO links VALUES (?, ?, ?, ?)", (hashed(token), account, uses, expires))
        return token

    def link(self, token: str, now: float) -> str | None:
        """The account of one that can still be used."""
        query = "SELECT account FROM links WHERE token_hash = ? AND uses > 0 AND expires > ?"
        row = self._run(query, (hashed(token), now)).fetchone()
        return str(row[0]) if row else None

    def use_link(self, token: str, now: float) -> None:
        self._run("UPDATE links SET uses = uses - 1 WHERE token_hash = ?", (hashed(token),))
        self._run("DELETE FROM links WHERE token_hash = ? AND uses < 1", (hashed(token),))
        expired = "SELECT token_hash FROM links WHERE expires <= ? LIMIT ?"
        self._run(f"DELETE FROM links WHERE token_hash IN ({expired})", (now, _LINKS_SWEPT))

    def drop_reset_links(self, account: str) -> None:
        self._run("DELETE FROM links WHERE account = ?", (account,))

    # Blocks.

    def blocked_by(self, blocker: str) -> list[str]:
        query = "SELECT blocked FROM blocks WHERE blocker = ? ORDER BY blocked"
        return [blocked for (blocked,) in self._run(query, (blocker,))]

    def block(self, blocker: str, blocked: str) -> None:
        self._run("INSERT INTO blocks VALUES (?, ?) ON CONFLICT DO NOTHING", (blocker, blocked))
        self.keep(self.get(blocker) or Person(blocker, Kind.GUEST))

    def unblock(self, blocker: str, blocked: str) -> None:
        self._run("DELETE FROM blocks WHERE blocker = ? AND blocked = ?", (blocker, blocked))
        self.mark_changed(blocker)

    def standings(self, change: int, reached: int) -> list[Standing]:
        """Of those whom `changed_after` gives."""
        clause, blocks = "change > ? AND change <= ?", defaultdict(list)
        query = (
            f"SELECT blocker, blocked FROM people JOIN blocks ON blocker = account WHERE {clause}"
        )
        for blocker, blocked in self._run(f"{query} ORDER BY blocked", (change, reached)):
            blocks[blocker].append(blocked)
        return [
            Standing(
                it.account,
                float(it.banned_until),
                float(it.muted_until),
                it.kind == Kind.DELETED,
                blocks[it.account],
            )
            for it in self._where(clause, change, reached, among="people")
        ]

    def mark_changed(self, account: str) -> None:
        self._signal(PEOPLE)
        following = "SELECT coalesce(max(change), 0) + 1 FROM people"
        self._run(f"UPDATE people SET change = ({following}) WHERE account = ?", (account,))

    def _where(self, clause: str, *values: object, among: str = VISIBLE) -> list[Person]:
        rows = self._run(f"SELECT account, {_DETAILS} FROM {among} WHERE {clause}", values)
        return [
            Person(
                account,
                Kind(kind),
                name,
                joined,
                bool(moderates),
                muted,
                banned,
                bool(organises),
                language,
            )
            for account, kind, name, joined, moderates, muted, banned, organises, language in rows
        ]


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
