"""The names of the site's guests, by bare JID."""

from frivolity.store.database import mark_erased
from frivolity.store.sql import Connection

MOST_KEPT = 100_000


class GuestNames:
    """Beyond `most`, the names that were used longest ago are forgotten."""

    def __init__(self, database: Connection, most: int = MOST_KEPT) -> None:
        self._database = database
        self._most = most

    def all(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT jid, name FROM names"))

    def keep(self, jid: str, name: str) -> list[str]:
        """Returns whose names were forgotten to make room."""
        self.forget(jid)
        insert = "INSERT INTO names (jid, name) VALUES (?, ?) RETURNING serial"
        (serial,) = self._database.execute(insert, [jid, name]).fetchone()
        prune = "DELETE FROM names WHERE serial <= ? RETURNING jid"
        return [each for (each,) in self._database.execute(prune, [serial - self._most])]

    def forget(self, jid: str) -> None:
        self._database.execute("DELETE FROM names WHERE jid = ?", [jid])

    def erase(self, jid: str) -> None:
        """For a deleted member, who may have had the same name as a guest."""
        self.forget(jid)
        mark_erased(self._database, "names")
