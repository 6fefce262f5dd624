"""Imports that are under way: the file, and the members whom it has added but nobody can see.

A long list takes many short transactions, so that no move waits for it. Its members are hidden
while their import has a row here, and deleting that one row shows them all at once.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from frivolity.store.people import NameKeys
from frivolity.store.sql import Connection, marks

State = Literal["uploading", "checking", "ready", "abandoned"]

_PARTS_AT_ONCE = 10


class Newcomer(NamedTuple):
    account: str
    name: str
    keys: NameKeys
    email: str
    """Where to mail their link, if anywhere."""
    email_token: str


class MemberImports:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._run = database.execute

    def begin(self, import_id: str, now: float) -> None:
        """It takes the place of any other."""
        self._run("UPDATE member_imports SET state = 'abandoned'")
        query = "INSERT INTO member_imports VALUES (?, 'uploading', 0, ?) ON CONFLICT DO NOTHING"
        self._run(query, (import_id, now))

    def advance(self, import_id: str, before: State, after: State, now: float) -> bool:
        """Says whether it was in that state."""
        query = "UPDATE member_imports SET state = ?, touched = ? WHERE id = ? AND state = ?"
        return bool(self._run(query, (after, now, import_id, before)).rowcount)

    def finish(self, import_id: str) -> bool:
        query = "DELETE FROM member_imports WHERE id = ? AND state = 'ready'"
        return bool(self._run(query, (import_id,)).rowcount)

    # The file.

    def add_part(self, import_id: str, content: str) -> int:
        """Returns the length of all its parts."""
        query = "INSERT INTO import_parts SELECT id, size, ? FROM member_imports WHERE id = ?"
        self._run(query, (content, import_id))
        query = "UPDATE member_imports SET size = size + ? WHERE id = ? RETURNING size"
        return sum(size for (size,) in self._run(query, (len(content), import_id)).fetchall())

    def take_parts(self, import_id: str) -> list[str]:
        """The first few, which are deleted."""
        query = "SELECT start, content FROM import_parts WHERE import_id = ? ORDER BY start LIMIT ?"
        parts = self._run(query, (import_id, _PARTS_AT_ONCE)).fetchall()
        query = "DELETE FROM import_parts WHERE import_id = ? AND start <= ?"
        self._run(query, (import_id, parts[-1][0] if parts else -1))
        return [content for _, content in parts]

    # Its members.

    def add(self, import_id: str, newcomers: Sequence[Newcomer], now: float) -> None:
        """Each gets a change's number now, so that hosts read them a few at a time."""
        (latest,) = self._run("SELECT coalesce(max(change), 0) FROM people").fetchone()
        self._database.executemany(
            "INSERT INTO people (account, name, folded_name, skeleton, joined, change, import_id,"
            " kind, is_moderator, muted_until, banned_until)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, 'member', 0, 0, 0) ON CONFLICT (account) DO NOTHING",
            [
                (it.account, it.name, *it.keys, now, change, import_id)
                for change, it in enumerate(newcomers, latest + 1)
            ],
        )
        self._database.executemany(
            "INSERT INTO channels (account, address, token, asked, medium, is_on, challenge)"
            " VALUES (?, ?, ?, ?, 'new_email', 0, '') ON CONFLICT DO NOTHING",
            [(it.account, it.email, it.email_token, now) for it in newcomers if it.email],
        )

    def is_hidden(self, account: str) -> bool:
        query = "SELECT 1 FROM people JOIN member_imports ON id = import_id WHERE account = ?"
        return bool(self._run(query, (account,)).fetchone())

    # Those that are never finished.

    def abandoned(self, idle_since: float) -> list[str]:
        query = "SELECT id FROM member_imports WHERE state = 'abandoned' OR touched < ? ORDER BY id"
        return [each for (each,) in self._run(query, (idle_since,))]

    def delete_some(self, import_id: str, most: int) -> bool:
        """Says whether there may be more. One that has been finished is left alone."""
        query = "UPDATE member_imports SET state = 'abandoned' WHERE id = ?"
        if not self._run(query, (import_id,)).rowcount:
            return False
        query = "SELECT account FROM people WHERE import_id = ? ORDER BY change LIMIT ?"
        self._delete(accounts := [account for (account,) in self._run(query, (import_id, most))])
        if accounts or self.take_parts(import_id):
            return True
        self._run("DELETE FROM member_imports WHERE id = ?", (import_id,))
        return False

    def _delete(self, accounts: Sequence[str]) -> None:
        """The latest change stays, as a nameless row, or its number would be given again."""
        among = f"IN ({marks(accounts)})"
        self._run(f"DELETE FROM channels WHERE account {among}", accounts)
        self._run(f"DELETE FROM outbox WHERE subject {among}", accounts)
        latest = "SELECT max(change) FROM people"
        self._run(f"DELETE FROM people WHERE account {among} AND change < ({latest})", accounts)
        self._run(
            "UPDATE people SET kind = 'deleted', name = '', folded_name = NULL, skeleton = NULL,"
            f" import_id = NULL WHERE account {among}",
            accounts,
        )
