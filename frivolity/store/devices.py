"""Browsers' subscriptions to Web Push. Each is in its session's row, and so ends with that."""

from collections.abc import Callable
from typing import NamedTuple

from frivolity.store.people import hashed
from frivolity.store.sql import Connection

DEVICES = "devices"
"""The signal that someone has subscribed or unsubscribed."""

_HAS_ONE = "push_url <> ''"
"""In a query's text, so that the partial index is used."""
_SET = "UPDATE sessions SET push_url = ?, push_key = ?, push_secret = ?"


class Device(NamedTuple):
    url: str
    key: str
    """The browser's public key, in Base64url, as `secret` is."""
    secret: str


class Devices:
    def __init__(self, database: Connection, signal: Callable[[str], None]) -> None:
        self._signal = signal
        self._database = database
        self._run = database.execute

    def accounts(self) -> list[str]:
        rows = self._run(f"SELECT DISTINCT account FROM sessions WHERE {_HAS_ONE}")
        return [account for (account,) in rows]

    def of(self, account: str, now: float = 0) -> list[Device]:
        query = "SELECT push_url, push_key, push_secret FROM sessions WHERE account = ?"
        query += f" AND expires > ? AND {_HAS_ONE} ORDER BY push_url"
        return list(map(Device._make, self._run(query, (account, now))))

    def url_in_session(self, token: str) -> str:
        query = "SELECT push_url FROM sessions WHERE token_hash = ?"
        row = self._run(query, (hashed(token),)).fetchone()
        return str(row[0]) if row else ""

    def keep(self, token: str, device: Device) -> str:
        """It leaves any other session. Returns the account, or nothing if the session has ended."""
        self.drop(device.url)
        query = f"{_SET} WHERE token_hash = ? RETURNING account"
        rows = self._run(query, (*device, hashed(token))).fetchall()
        self._signal(DEVICES)
        return str(rows[0][0]) if rows else ""

    def drop(self, url: str) -> None:
        if self._run(f"{_SET} WHERE push_url = ? AND {_HAS_ONE}", ("", "", "", url)).rowcount:
            self._signal(DEVICES)

    def signing_key(self, drawn: str) -> str:
        """The first that any host has drawn."""
        self._run("INSERT INTO push_key VALUES ('vapid', ?) ON CONFLICT DO NOTHING", (drawn,))
        return str(self._run("SELECT hex FROM push_key").fetchone()[0])
