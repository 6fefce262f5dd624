"""The table `hosts`: who serves a club, and which of them holds each shard and the lead.

A host changes only its own row, and deletes those of hosts whose sessions have ended.
"""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from frivolity.store.database import StoreError
from frivolity.store.peers import SHARDS
from frivolity.store.postgres import connection as connections
from frivolity.store.postgres.connection import PostgresConnection

LEAD = "*"
"""It is held like a shard."""
HOSTS = "hosts"
"""The signal that a row has changed."""

_IS_SILENT = "wait_event_type = 'Client' AND state_change < now() - make_interval(secs => ?)"
"""PostgreSQL's own timeouts do not run while it has only a part of a host's statements."""


class Taken(StoreError):
    """An account is served by a host that this one cannot join."""


class HostRow(NamedTuple):
    id: str
    club: str
    accounts: str
    """JSON."""
    shards: str
    is_alive: bool


class Hosts:
    def __init__(self, connection: PostgresConnection, me: str) -> None:
        self._connection = connection
        self._run = connection.execute
        self._me = me

    def rows(self) -> list[HostRow]:
        """Of every club, in the order in which they came."""
        rows = self._run(
            "SELECT id, club, accounts, shards, 'frivolity ' || id IN (SELECT application_name"
            f" FROM pg_stat_get_activity(NULL) WHERE ({_IS_SILENT}) IS NOT TRUE) IS TRUE"
            " FROM hosts ORDER BY number",
            [connections.IDLE_SECONDS],
        )
        return [HostRow(*row) for row in rows]

    def end_silent_sessions(self) -> None:
        """Outside a transaction, since they may hold any lock."""
        self._run(
            "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
            " WHERE application_name LIKE 'frivolity %' AND usename = current_user"
            f" AND datname = current_database() AND {_IS_SILENT}",
            [connections.IDLE_SECONDS],
        )

    def join(self, accounts: Collection[str]) -> str:
        """Returns the club's id. It is that of any host with one of these accounts."""
        rows = [each for each in self._locked(drops_the_dead=True) if each.id != self._me]
        club = next((it.club for it in rows if set(accounts) & set(json.loads(it.accounts))), "")
        self._run("DELETE FROM hosts WHERE id = ?", [self._me])
        self._run(
            "INSERT INTO hosts (id, club, accounts, shards, commits) VALUES (?, ?, '[]', '', 0)",
            (self._me, club or self._me),
        )
        self.serve(accounts)
        return club or self._me

    def serve(self, accounts: Collection[str]) -> None:
        """These too."""
        rows = self._locked(drops_the_dead=False)
        own = _row_of(rows, self._me)
        for row in rows:
            theirs = set(accounts) & set(json.loads(row.accounts))
            if theirs and row.club != own.club and row.is_alive:
                raise Taken(f"another host serves {min(theirs)}")
        listed = json.dumps(sorted({*accounts, *json.loads(own.accounts)}))
        self._run("UPDATE hosts SET accounts = ? WHERE id = ?", (listed, self._me))

    def require_one_machine(self, accounts: Collection[str]) -> None:
        """Raises `Taken` if a host with one of these accounts connects from another address."""
        query = "SELECT application_name FROM pg_stat_activity"
        far = {it for (it,) in self._run(f"{query} WHERE client_addr <> inet_client_addr()")}
        for row in self.rows():
            theirs = set(accounts) & set(json.loads(row.accounts))
            if theirs and row.is_alive and f"frivolity {row.id}" in far:
                raise Taken(
                    f"another machine serves {min(theirs)}, and could not reach this one, which"
                    " listens only on loopback: set web.host, so that both can serve"
                )

    def settle(self, in_use: str, drops_the_dead: bool) -> str:
        """Hold our share, and whatever is still `in_use`. Returns what that comes to."""
        held = "".join(sorted({*share(self._locked(drops_the_dead), self._me), *in_use}))
        self._run("UPDATE hosts SET shards = ? WHERE id = ?", (held, self._me))
        return held

    def leave(self) -> None:
        self._run("DELETE FROM hosts WHERE id = ?", [self._me])

    def _locked(self, drops_the_dead: bool) -> list[HostRow]:
        """Once a row has gone, no commit of its host can succeed."""
        self._connection.lock("hosts")
        self._run("SELECT pg_stat_clear_snapshot()")
        rows = self.rows()
        dead = [it.id for it in rows if drops_the_dead and not it.is_alive and it.id != self._me]
        self._connection.executemany("DELETE FROM hosts WHERE id = ?", [[it] for it in dead])
        return [each for each in rows if each.id not in dead]


def share(rows: Sequence[HostRow], me: str) -> str:
    """What a host should hold now: an equal part, of what it has and of what nobody has."""
    own = _row_of(rows, me)
    club = [each for each in rows if each.club == own.club]
    alive = [each.id for each in club if each.is_alive or each is own]
    rank, held = alive.index(me), "".join(each.shards for each in club)
    size = len(SHARDS) // len(alive) + (rank < len(SHARDS) % len(alive))
    shards = [it for it in SHARDS if it in own.shards] + [it for it in SHARDS if it not in held]
    leads = LEAD in own.shards or (LEAD not in held and not rank)
    return "".join(sorted([*shards[:size], *LEAD * leads]))


def _row_of(rows: Sequence[HostRow], me: str) -> HostRow:
    if not (row := next((each for each in rows if each.id == me), None)):
        raise StoreError("this host has been replaced")
    return row
