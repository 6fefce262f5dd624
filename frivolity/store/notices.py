"""Where each account wants its notices, and the outbox of those that are to be sent."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from frivolity.store.sql import Connection, upsert

Medium = Literal["xmpp", "email", "webhook"]
Kind = Literal["turn", "secret_turn", "time", "challenge", "over"]

_KEY = "table_id, account, kind, medium"
_SAME = "table_id = ? AND account = ? AND kind = ? AND medium = ?"


class Channel(NamedTuple):
    account: str
    medium: Medium
    address: str
    is_on: bool = True
    token: str = ""
    """For an email address, what unsubscribes it."""
    challenge: str = ""
    """Until an email address is confirmed, the hash of what confirms it."""
    asked: float = 0.0
    """When that was sent, in Unix time."""


class Notice(NamedTuple):
    """Its times are in its parlor's uptime, so nothing piles up while the host is down."""

    table_id: str
    account: str
    kind: Kind
    occasion: str
    """Notices that differ only in the members below are the same one, and are sent once."""
    is_hidden: bool
    due: float
    expires: float


class Queued(NamedTuple):
    notice: Notice
    medium: Medium
    attempts: int

    @property
    def identity(self) -> tuple[str, ...]:
        return (*self.notice[:3], self.medium, self.notice.occasion)


class NoticeRows:
    def __init__(self, database: Connection) -> None:
        self._run = database.execute

    # Channels.

    def channels(self, account: str) -> dict[Medium, Channel]:
        return {each.medium: each for each in self._channels("account = ?", account)}

    def confirmed_at(self, address: str, most: int) -> list[Channel]:
        condition = "medium = 'email' AND lower(address) = ? AND challenge = '' LIMIT ?"
        return self._channels(condition, address.lower(), most)

    def with_token(self, token: str) -> Channel | None:
        return next(iter(self._channels("medium = 'email' AND token = ?", token)), None)

    def keep(self, channel: Channel) -> None:
        query = upsert("channels", "account, medium", "address, is_on, token, challenge, asked")
        self._run(query, channel._replace(is_on=int(channel.is_on)))  # type: ignore[arg-type]

    def drop(self, account: str, medium: Medium) -> None:
        self._run("DELETE FROM channels WHERE account = ? AND medium = ?", (account, medium))

    # The outbox.

    def replace(self, parlor: str, table_id: str, notices: Sequence[Notice]) -> None:
        """These are all that hold for the table now. Only news of a game's end outlasts them."""
        query = "SELECT account, kind, medium, occasion FROM notices WHERE table_id = ?"
        held = {row[:3]: row[3] for row in self._run(query, (table_id,)).fetchall()}
        columns = "occasion, hidden, due, expires, parlor, attempts"
        for notice in notices:
            for medium, channel in self.channels(notice.account).items():
                key = notice.account, notice.kind, medium
                if channel.is_on and held.pop(key, None) != notice.occasion:
                    values = notice.occasion, int(notice.is_hidden), notice.due, notice.expires
                    self._run(
                        upsert("notices", _KEY, columns), (table_id, *key, *values, parlor, 0)
                    )
        for key in held:
            self._run(f"DELETE FROM notices WHERE {_SAME} AND kind <> 'over'", (table_id, *key))

    def withdraw_result(self, account: str, game_id: str) -> None:
        condition = "account = ? AND due IS NOT NULL AND kind = 'over' AND occasion = ?"
        self._run(f"DELETE FROM notices WHERE {condition}", (account, game_id))

    def recipients(self, parlor: str, due: float, most: int) -> list[tuple[str, Medium]]:
        """Of the first so many notices that are due, each account and medium once."""
        query = "SELECT account, medium FROM notices WHERE parlor = ? AND due <= ?"
        rows = self._run(f"{query} ORDER BY due LIMIT ?", (parlor, due, most))
        return list(dict.fromkeys(rows))

    def queued(self, parlor: str, account: str, medium: Medium, due: float) -> list[Queued]:
        """Those that are due, and those that wait to be tried again."""
        rows = self._run(
            "SELECT table_id, account, kind, occasion, hidden, due, expires, attempts FROM notices"
            " WHERE account = ? AND medium = ? AND parlor = ? AND due IS NOT NULL"
            " AND (due <= ? OR attempts > 0) ORDER BY expires",
            (account, medium, parlor, due),
        )
        return [
            Queued(Notice._make((*row[:4], bool(row[4]), *row[5:7])), medium, row[7])
            for row in rows
        ]

    def postpone(self, notices: Iterable[Queued], due: float) -> None:
        query = f"UPDATE notices SET due = ?, attempts = attempts + 1 WHERE {_SAME}"
        for each in notices:
            self._run(f"{query} AND occasion = ?", (due, *each.identity))

    def settle(self, notices: Iterable[Queued]) -> None:
        """One that could be queued again is remembered, for as long as it holds."""
        for each in notices:
            is_last = each.notice.kind == "over"
            change = "DELETE FROM notices" if is_last else "UPDATE notices SET due = NULL"
            self._run(f"{change} WHERE {_SAME} AND occasion = ?", each.identity)

    def _channels(self, condition: str, *values: object) -> list[Channel]:
        rows = self._run(f"SELECT * FROM channels WHERE {condition}", values)
        return [Channel._make((*row[:3], bool(row[3]), *row[4:])) for row in rows]
