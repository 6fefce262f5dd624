"""What must follow a change. It is written in that change's commit, and `delivery` sends it."""

from collections.abc import Callable
from typing import NamedTuple

from frivolity.store.sql import Connection

CORRECTIONS = "corrections"
"""The queue of what the site tells the bookkeeper. Each parlor's records have its bare JID."""
TOURNAMENT_RESULTS = "tournament results"
"""The queue of tournaments' games that have ended, each with the id of its origin."""
TOURNAMENT_TABLES = "tournament tables"
"""The queue of tables that a tournament wants closed."""
WELCOMES = "welcomes"
"""The queue of imported members who are to be mailed a link."""

_COLUMNS = "queue, kind, subject, detail"


class Item(NamedTuple):
    queue: str
    kind: str
    """It chooses the handler."""
    subject: str
    detail: str = ""


class OutboxRows:
    def __init__(self, database: Connection, signal: Callable[[str], None]) -> None:
        self._run = database.execute
        self._signal = signal

    def post(self, item: Item, wakes: bool = True) -> None:
        """Unless the same is waiting already."""
        query = f"INSERT INTO outbox ({_COLUMNS}) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
        self._run(query, item)
        if wakes:
            self._signal(item.queue)

    def waiting(self, queue: str, most: int = 2**31 - 1) -> list[Item]:
        """Oldest first."""
        query = f"SELECT {_COLUMNS} FROM outbox WHERE queue = ? ORDER BY id LIMIT ?"
        return [Item(*row) for row in self._run(query, (queue, most))]

    def drop(self, item: Item) -> None:
        query = "DELETE FROM outbox WHERE queue = ? AND kind = ? AND subject = ? AND detail = ?"
        self._run(query, item)
