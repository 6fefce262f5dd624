"""Each person's challenges and invitations, which outlast their tables; and their recent seats."""

import json
from collections.abc import Sequence

import msgspec

from frivolity.protocol.listings import Challenge
from frivolity.store.database import lock
from frivolity.store.sql import Connection, upsert

SEATS_KEPT = 10


class Challenges:
    def __init__(self, database: Connection) -> None:
        self._database = database
        self._run = database.execute

    def keep(self, parlor: str, table_id: str, challenges: Sequence[Challenge], now: float) -> None:
        """A table's own that is no longer among them has had its game."""
        if all(each.invitee for each in challenges):
            self._end(table_id, "accepted", now, " AND invitee = '' ", is_seen=True)
        rows = [
            (
                *(table_id, it.invitee, account, parlor, it.state, now),
                int(not it.is_news_to(account)),
                msgspec.json.encode(it).decode(),
            )
            for it in challenges
            for account in it.players
        ]
        others = "parlor, state, changed, is_seen, details"
        query = upsert("challenges", "table_id, invitee, account", others)
        unless_over = "WHERE 'open' IN (challenges.state, excluded.state)"
        self._database.executemany(f"{query} {unless_over}", rows)

    def note_closed(self, table_id: str, now: float) -> None:
        self._end(table_id, "void", now, "", is_seen=False)

    def of(self, account: str, parlor: str, most: int) -> list[Challenge]:
        """Those that are open, and then those whose end is news to the account, latest first."""
        order = "ORDER BY state <> 'open', changed DESC, table_id LIMIT ?"
        return self._where(
            f"account = ? AND parlor = ? AND is_seen = 0 {order}", account, parlor, most
        )

    def at(self, table_id: str, account: str, parlor: str) -> list[Challenge]:
        """The latest, if there is one."""
        clause = "table_id = ? AND account = ? AND parlor = ? ORDER BY changed DESC, invitee"
        return self._where(f"{clause} LIMIT 1", table_id, account, parlor)

    def dismiss(self, table_id: str, account: str) -> None:
        self._run(
            "UPDATE challenges SET is_seen = 1"
            " WHERE table_id = ? AND account = ? AND state <> 'open'",
            (table_id, account),
        )

    def recent_seats(self, account: str, parlor: str) -> list[str]:
        query = "SELECT seats FROM recent_seats WHERE account = ? AND parlor = ?"
        row = self._run(query, (account, parlor)).fetchone()
        return list(json.loads(row[0])) if row else []

    def note_seat(self, account: str, parlor: str, seat: str, now: float) -> None:
        """For several accounts, call it in their order, or two hosts may wait for each other."""
        lock(self._database, f"recent seats of {account}")
        seats = json.dumps([*self.recent_seats(account, parlor), seat][-SEATS_KEPT:])
        query = upsert("recent_seats", "account, parlor", "changed, seats")
        self._run(query, (account, parlor, now, seats))

    def forget(self, before: float, most: int, parlors: Sequence[str]) -> int:
        """Delete what is old and over, and say how much of either kind went."""
        ours = f" AND parlor IN ({', '.join('?' * len(parlors))})" if parlors else ""
        counts = []
        for table, key, is_over in (
            ("challenges", ["table_id", "invitee", "account"], " AND state <> 'open'"),
            ("recent_seats", ["account", "parlor"], ""),
        ):
            query = f"SELECT {', '.join(key)} FROM {table} WHERE changed < ?{is_over}{ours} LIMIT ?"
            old = self._run(query, (before, *parlors, most)).fetchall()
            same = " AND ".join(f"{column} = ?" for column in key)
            self._database.executemany(f"DELETE FROM {table} WHERE {same}", old)
            counts.append(len(old))
        return max(counts)

    def _end(self, table_id: str, state: str, now: float, clause: str, is_seen: bool) -> None:
        self._run(
            "UPDATE challenges SET state = ?, changed = ?, is_seen = ?"
            f" WHERE table_id = ? AND state = 'open'{clause}",
            (state, now, int(is_seen), table_id),
        )

    def _where(self, clause: str, *values: object) -> list[Challenge]:
        rows = self._run(f"SELECT state, details FROM challenges WHERE {clause}", values)
        return [
            msgspec.convert(json.loads(details) | {"state": state}, Challenge)
            for state, details in rows
        ]
