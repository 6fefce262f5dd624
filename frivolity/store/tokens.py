"""Members' API tokens, and who owns each bot member. Only a token's hash is stored."""

import secrets
from collections.abc import Callable, Iterable
from typing import NamedTuple

from frivolity.store.people import hashed
from frivolity.store.sql import Connection

PREFIX = "friv_"
"""By which a scanner can tell a token that has been published by mistake."""


class Token(NamedTuple):
    id: str
    account: str
    label: str
    scopes: list[str]
    made: float


class Tokens:
    def __init__(self, database: Connection, mark_changed: Callable[[str], None]) -> None:
        self._run = database.execute
        self._mark_changed = mark_changed

    def add(self, account: str, label: str, scopes: Iterable[str], now: float) -> str:
        """Returns its secret."""
        secret = PREFIX + secrets.token_hex(24)
        values = secrets.token_hex(6), account, label, " ".join(scopes), now, hashed(secret)
        self._run("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)", values)
        return secret

    def find(self, secret: str) -> Token | None:
        return next(iter(self._where("token_hash = ?", hashed(secret))), None)

    def of(self, account: str) -> list[Token]:
        return self._where("account = ? ORDER BY made, id", account)

    def revoke(self, token: Token) -> None:
        self._run("DELETE FROM tokens WHERE id = ?", (token.id,))
        self._mark_changed(token.account)

    def revoke_all(self, account: str) -> None:
        """Those of the account's bots too."""
        for each in (account, *self.bots_of(account)):
            for token in self.of(each):
                self.revoke(token)

    def set_owner(self, bot: str, owner: str) -> None:
        self._run("INSERT INTO bot_owners VALUES (?, ?)", (bot, owner))

    def drop_owner(self, bot: str) -> None:
        self._run("DELETE FROM bot_owners WHERE bot = ?", (bot,))

    def owner_of(self, bot: str) -> str:
        """Empty for a bot that is the operator's."""
        row = self._run("SELECT owner FROM bot_owners WHERE bot = ?", (bot,)).fetchone()
        return str(row[0]) if row else ""

    def bots_of(self, owner: str) -> list[str]:
        query = "SELECT bot FROM bot_owners WHERE owner = ? ORDER BY bot"
        return [bot for (bot,) in self._run(query, (owner,))]

    def _where(self, clause: str, value: str) -> list[Token]:
        query = f"SELECT id, account, label, scopes, made FROM tokens WHERE {clause}"
        return [
            Token(token_id, account, label, scopes.split(), made)
            for token_id, account, label, scopes, made in self._run(query, (value,))
        ]
