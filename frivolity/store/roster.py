"""The list of members, as the operator reads it."""

import re
from typing import NamedTuple

from frivolity.store.people import VISIBLE
from frivolity.store.sql import Connection

_ADDRESS = "SELECT address FROM channels WHERE channels.account = people.account AND medium ="
_COLUMNS = f"account, ({_ADDRESS} 'email'), ({_ADDRESS} 'new_email'), password_hash IS NOT NULL"


class Listed(NamedTuple):
    account: str
    email: str
    is_confirmed: bool
    has_password: bool


class Search(NamedTuple):
    name: str = ""
    """Any part of one, folded."""
    address: str = ""
    """Any part of an email address, or a whole account, in lower case."""


class Roster:
    """With accounts that have signed in, and anyone whom a moderator has dealt with."""

    def __init__(self, database: Connection) -> None:
        self._run = database.execute

    def count(self, search: Search) -> int:
        clause, values = _matching(search)
        return int(self._run(f"SELECT count(*) FROM {VISIBLE} {clause}", values).fetchone()[0])

    def page(self, search: Search, most: int, start: int) -> list[Listed]:
        """In the order of their names."""
        clause, values = _matching(search)
        order = "ORDER BY folded_name NULLS FIRST, account LIMIT ? OFFSET ?"
        query = f"SELECT {_COLUMNS} FROM {VISIBLE} {clause} {order}"
        return [_read(*row) for row in self._run(query, (*values, most, start))]

    def members_after(self, folded_name: str, most: int) -> list[tuple[str, Listed]]:
        """Each with the folded name to ask from next."""
        clause = "WHERE kind = 'member' AND folded_name > ? ORDER BY folded_name LIMIT ?"
        query = f"SELECT folded_name, {_COLUMNS} FROM {VISIBLE} {clause}"
        return [(name, _read(*rest)) for name, *rest in self._run(query, (folded_name, most))]

    def players(self, now: float, most: int) -> list[str]:
        """The members who are not banned, in the order of their names."""
        clause = "WHERE kind = 'member' AND banned_until <= ? ORDER BY folded_name LIMIT ?"
        return [it for (it,) in self._run(f"SELECT account FROM {VISIBLE} {clause}", (now, most))]

    def without_password(self, import_id: str, after: int, most: int) -> list[tuple[int, str, str]]:
        """The change, account and name of such members, in the order in which they were added."""
        query = (
            f"SELECT change, account, name FROM {VISIBLE} WHERE change > ? AND kind = 'member'"
            f" AND password_hash IS NULL {'AND import_id = ?' if import_id else ''}"
            " ORDER BY change LIMIT ?"
        )
        return self._run(query, (after, *filter(None, [import_id]), most)).fetchall()


def _read(account: str, confirmed: str | None, new: str | None, has_password: int) -> Listed:
    return Listed(account, confirmed or new or "", bool(confirmed), bool(has_password))


def _matching(search: Search) -> tuple[str, list[str]]:
    clause, like = "WHERE kind <> 'deleted'", "LIKE ? ESCAPE '!'"
    if search.address:
        mailed = f"SELECT account FROM channels WHERE medium <> 'webhook' AND lower(address) {like}"
        values = [search.address, _pattern(search.address)]
        return f"{clause} AND (account = ? OR account IN ({mailed}))", values
    if search.name:
        return f"{clause} AND folded_name {like}", [_pattern(search.name)]
    return clause, []


def _pattern(part: str) -> str:
    return "%" + re.sub("[!%_]", r"!\g<0>", part) + "%"
