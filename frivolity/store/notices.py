"""Where each account wants its notices, and the outbox of those that are to be sent."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from frivolity.store.database import mark_erased
from frivolity.store.devices import Devices
from frivolity.store.sql import Connection, outside_shards, upsert

Medium = Literal["xmpp", "email", "webhook", "push", "new_email"]
"""`new_email` is an address that has yet to be confirmed. It is never on.

`push` has no `Channel`: it is on for whoever has a device.
"""
Kind = Literal["turn", "secret_turn", "offer", "time", "challenge", "start", "over", "webhook_off"]

NOTICES, PUSHES, REVIEWS = "notices", "pushes", "notice reviews"
"""The signals that one has been queued."""

_EVENTS = ("start", "over", "webhook_off")
"""The kinds that no later commit of a table queues again."""
_KEY = "table_id, account, kind, medium"
_OTHERS = "occasion, hidden, due, expires, parlor, attempts"
_SAME = "table_id = ? AND account = ? AND kind = ? AND medium = ?"
_IDENTICAL = f"{_SAME} AND occasion = ? AND expires = ?"


class Channel(NamedTuple):
    account: str
    medium: Medium
    address: str
    is_on: bool = True
    token: str = ""
    """For an email address, what names it in a link."""
    challenge: str = ""
    """For a new email address, the hash of what confirms it."""
    asked: float = 0.0
    """When that was sent, in Unix time."""
    trouble: str = ""
    """A code for why the last message did not arrive."""
    not_before: float = 0.0
    """Until when its server has asked for nothing to be sent, in Unix time."""


class Notice(NamedTuple):
    """Its times are in its parlor's uptime, so nothing piles up while the host is down."""

    table_id: str
    """Empty for `webhook_off`."""
    account: str
    kind: Kind
    occasion: str
    """Notices that differ only in the members below are the same one, and are sent once."""
    is_hidden: bool
    due: float
    expires: float
    is_only_pushed: bool = False
    """Read as it is queued, and not stored."""


class Queued(NamedTuple):
    notice: Notice
    medium: Medium
    attempts: int

    @property
    def identity(self) -> tuple[object, ...]:
        """Only `expires` tells a turn from the next, which may come while this is being sent."""
        return (*self.notice[:3], self.medium, self.notice.occasion, self.notice.expires)


class NoticeRows:
    def __init__(self, database: Connection, signal: Callable[[str], None]) -> None:
        self._signal = signal
        self._database = database
        self._run = database.execute
        self._devices = Devices(database, signal)

    # Channels.

    def channels(self, account: str) -> dict[Medium, Channel]:
        return {each.medium: each for each in self._channels("account = ?", account)}

    def confirmed_at(self, address: str, most: int) -> list[Channel]:
        condition = "medium = 'email' AND lower(address) = ? LIMIT ?"
        return self._channels(condition, address.lower(), most)

    def with_token(self, medium: Literal["email", "new_email"], token: str) -> Channel | None:
        """The medium is in the query's text, so that its partial index is used."""
        return next(iter(self._channels(f"medium = '{medium}' AND token = ?", token)), None)

    def keep(self, channel: Channel) -> None:
        """Not for a member who has been deleted while they chose it."""
        query = "SELECT 1 FROM people WHERE account = ? AND kind = 'deleted'"
        if self._run(query, (channel.account,)).fetchone():
            return
        query = upsert("channels", "account, medium", ", ".join(Channel._fields[2:]))
        self._run(query, channel._replace(is_on=int(channel.is_on)))  # type: ignore[arg-type]

    def choose(self, channel: Channel, now: float) -> None:
        """Keep a player's choice. If that turns an address on, it is owed all that holds now."""
        account, medium = channel[:2]
        before = self.channels(account).get(medium)
        if before and (before.address, before.is_on) == (channel.address, channel.is_on):
            return
        self.keep(channel)
        if medium == "webhook":
            self.withdraw_webhook_off(account)
        if channel.is_on:
            self._run(
                "DELETE FROM notices WHERE account = ? AND medium = ? AND kind <> 'over'"
                " AND table_id IN (SELECT table_id FROM seats WHERE account = ?)",
                (account, medium, account),
            )
            self.ask_for_reviews(account, now)

    def confirm(self, new: Channel, is_on: bool, now: float) -> None:
        """The address itself is not erased, so the table is written afresh only if another is."""
        earlier = self.channels(new.account).get("email")
        self._run("DELETE FROM channels WHERE account = ? AND medium = 'new_email'", (new.account,))
        self.choose(Channel(new.account, "email", new.address, is_on, new.token), now)
        if earlier:
            mark_erased(self._database, "channels")

    def drop(self, account: str, medium: Medium) -> None:
        query = "DELETE FROM channels WHERE account = ? AND medium = ?"
        if self._run(query, (account, medium)).rowcount and medium != "xmpp":
            mark_erased(self._database, "channels")
        if medium == "webhook":
            self.withdraw_webhook_off(account)

    # Tables at which someone has turned a medium on.

    def ask_for_reviews(self, account: str, now: float) -> None:
        self._run(
            "INSERT INTO notice_reviews SELECT parlor, table_id, ? FROM seats"
            " WHERE account = ? ON CONFLICT DO NOTHING",
            (now, account),
        )
        self._signal(REVIEWS)

    def next_review(self, parlor: str, foreign: str = "") -> str:
        query = "SELECT table_id FROM notice_reviews WHERE parlor = ?"
        query += f" AND {outside_shards('table_id')} ORDER BY asked LIMIT 1"
        row = self._run(query, (parlor, foreign)).fetchone()
        return row[0] if row else ""

    def end_review(self, parlor: str, table_id: str) -> None:
        query = "DELETE FROM notice_reviews WHERE parlor = ? AND table_id = ?"
        self._run(query, (parlor, table_id))

    # The outbox.

    def replace(self, parlor: str, table_id: str, notices: Sequence[Notice]) -> None:
        """These are all that hold for the table now. News of its start and end outlasts them."""
        query = "SELECT account, kind, medium, occasion FROM notices WHERE table_id = ?"
        held = {row[:3]: row[3] for row in self._run(query, (table_id,)).fetchall()}
        for notice, medium in self._wanted(notices):
            if held.pop((notice.account, notice.kind, medium), None) != notice.occasion:
                self._queue(upsert("notices", _KEY, _OTHERS), parlor, notice, medium)
        if any(each.is_hidden for each in notices):
            query = "UPDATE notices SET hidden = 1 WHERE table_id = ? AND hidden = 0"
            self._run(query, (table_id,))
        for key in held:
            if key[1] not in _EVENTS:
                self._run(f"DELETE FROM notices WHERE {_SAME}", (table_id, *key))

    def add(self, parlor: str, notices: Sequence[Notice]) -> None:
        """Those that are neither queued nor remembered as sent."""
        query = f"INSERT INTO notices ({_KEY}, {_OTHERS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        for notice, medium in self._wanted(notices):
            self._queue(f"{query} ON CONFLICT DO NOTHING", parlor, notice, medium)

    def withdraw_result(self, account: str, game_id: str) -> None:
        condition = "account = ? AND due IS NOT NULL AND kind = 'over' AND occasion = ?"
        self._run(f"DELETE FROM notices WHERE {condition}", (account, game_id))

    def recipients(
        self, parlor: str, due: float, most: int, but: Sequence[Medium] = ()
    ) -> list[tuple[str, Medium]]:
        """Of the first so many notices that are due, each account and medium once."""
        query = "SELECT account, medium FROM notices WHERE parlor = ? AND due <= ?"
        query += " AND medium <> ?" * len(but)
        rows = self._run(f"{query} ORDER BY due LIMIT ?", (parlor, due, *but, most))
        return list(dict.fromkeys(rows))

    def next_due(self, parlor: str, after: float) -> float | None:
        query = "SELECT min(due) FROM notices WHERE parlor = ? AND due > ?"
        due: float | None = self._run(query, (parlor, after)).fetchone()[0]
        return due

    def queued(self, parlor: str, account: str, medium: Medium, due: float) -> list[Queued]:
        """Those that are due, and those that wait to be tried again."""
        rows = self._run(
            "SELECT table_id, account, kind, occasion, hidden, due, expires, attempts FROM notices"
            " WHERE account = ? AND medium = ? AND parlor = ? AND due IS NOT NULL"
            " AND (due <= ? OR attempts > 0) ORDER BY expires",
            (account, medium, parlor, due),
        )
        return [
            Queued(Notice._make((*row[:4], bool(row[4]), *row[5:7], False)), medium, row[7])
            for row in rows
        ]

    def postpone(self, notices: Iterable[Queued], due: float) -> None:
        query = f"UPDATE notices SET due = ?, attempts = ? WHERE {_IDENTICAL}"
        for each in notices:
            self._run(query, (due, each.attempts + 1, *each.identity))

    def settle(self, notices: Iterable[Queued]) -> None:
        """One that could be queued again is remembered, for as long as it holds."""
        for each in notices:
            is_last = each.notice.kind in _EVENTS
            change = "DELETE FROM notices" if is_last else "UPDATE notices SET due = NULL"
            self._run(f"{change} WHERE {_IDENTICAL}", each.identity)

    def withdraw_webhook_off(self, account: str) -> None:
        self._run("DELETE FROM notices WHERE table_id = '' AND account = ?", (account,))

    def _queue(self, query: str, parlor: str, notice: Notice, medium: Medium) -> None:
        self._run(query, _row(parlor, notice, medium))
        self._signal(PUSHES if medium == "push" else NOTICES)

    def _wanted(self, notices: Iterable[Notice]) -> Iterator[tuple[Notice, Medium]]:
        for notice in notices:
            if self._devices.of(notice.account):
                yield notice, "push"
            if notice.is_only_pushed:
                continue
            for medium, channel in self.channels(notice.account).items():
                if channel.is_on:
                    yield notice, medium

    def _channels(self, condition: str, *values: object) -> list[Channel]:
        rows = self._run(f"SELECT * FROM channels WHERE {condition}", values)
        return [Channel._make((*row[:3], bool(row[3]), *row[4:])) for row in rows]


def _row(parlor: str, notice: Notice, medium: Medium) -> tuple[object, ...]:
    return (*notice[:3], medium, notice.occasion, int(notice.is_hidden), *notice[5:7], parlor, 0)
