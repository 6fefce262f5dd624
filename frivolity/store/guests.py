"""The names of the site's guests, by bare JID."""

from pathlib import Path

from frivolity.store.database import open_database, transaction

MOST_KEPT = 100_000

_MIGRATIONS = [
    "CREATE TABLE names (serial INTEGER PRIMARY KEY AUTOINCREMENT, jid TEXT UNIQUE, name TEXT)"
]


class GuestNames:
    """Beyond `most`, the names that were used longest ago are forgotten."""

    def __init__(self, state_dir: Path, most: int = MOST_KEPT) -> None:
        self._database = open_database(state_dir / "guests.sqlite", _MIGRATIONS)
        self._most = most

    def get(self, jid: str) -> str | None:
        row = self._database.execute("SELECT name FROM names WHERE jid = ?", [jid]).fetchone()
        return row[0] if row else None

    def keep(self, jid: str, name: str) -> None:
        with transaction(self._database):
            self._database.execute("REPLACE INTO names (jid, name) VALUES (?, ?)", [jid, name])
            self._database.execute(
                "DELETE FROM names WHERE serial <= last_insert_rowid() - ?", [self._most]
            )

    def close(self) -> None:
        self._database.close()
