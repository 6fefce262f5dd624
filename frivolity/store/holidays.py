"""The holidays that members have taken from their slow games. Times are Unix times."""

from typing import NamedTuple

from frivolity.store.sql import Connection, upsert


class Holiday(NamedTuple):
    begins: float
    ends: float


class Holidays:
    def __init__(self, database: Connection) -> None:
        self._run = database.execute

    def of(self, account: str, ending_after: float) -> list[Holiday]:
        """Oldest first."""
        query = "SELECT begins, ends FROM holidays WHERE account = ? AND ends > ? ORDER BY begins"
        return [Holiday(*row) for row in self._run(query, (account, ending_after))]

    def accounts_away(self, now: float) -> list[str]:
        query = "SELECT DISTINCT account FROM holidays WHERE ends > ? ORDER BY account"
        return [account for (account,) in self._run(query, (now,))]

    def keep(self, account: str, holiday: Holiday) -> None:
        self._run(upsert("holidays", "account, begins", "ends"), (account, *holiday))

    def erase(self, account: str) -> None:
        self._run("DELETE FROM holidays WHERE account = ?", (account,))
