"""Which host serves an account: the one whose connection holds that account's advisory lock.

The same connection does all the writing, so a host that has lost a lock cannot commit.
"""

import secrets
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar

from frivolity.store.database import StoreError
from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import (
    IDLE_SECONDS,
    LOCK_KEY,
    Disconnected,
    PostgresConnection,
)
from frivolity.store.sql import upsert
from frivolity.store.transactions import Transactional

ANSWER_SECONDS = 20
RETRY_SECONDS = 0.25

S = TypeVar("S", bound=Transactional)
T = TypeVar("T")


class Taken(StoreError):
    """Another host holds a lock."""


class Lost(StoreError):
    """What the host has in memory is no longer what the database has."""


class Ownership:
    """One spell of owning. Every method blocks."""

    def __init__(self, url: str) -> None:
        self._id = secrets.token_hex(8)
        self.connection = PostgresConnection(url, f"frivolity {self._id}")
        self.connection.patience = ANSWER_SECONDS
        self.is_given_up = False
        """Another thread sets this to end the wait for a database that is away."""
        self._accounts: list[str] = []
        self._commits = 0

    def connect(self) -> None:
        if not self.connection.is_open:
            self.connection.open()

    def acquire(self, accounts: Collection[str]) -> None:
        """Own these accounts, and only then migrate. After a `StoreError`, none is owned."""
        connection = self.connection
        self.connect()
        schema.versions(connection)
        self._accounts = []
        self._end_silent_sessions()
        self._lock(accounts)
        try:
            connection.patience = None
            with connection.transaction(lock="formats"):
                schema.migrate(connection)
                self._sign(accounts)
        except BaseException:
            connection.close()
            raise
        finally:
            connection.patience = ANSWER_SECONDS
        self._accounts = sorted(accounts)

    def extend(self, accounts: Collection[str]) -> None:
        """Own these too."""
        if new := [each for each in accounts if each not in self._accounts]:
            self._lock(new)
            with self.connection.transaction():
                self._sign(new)
            self._accounts += new

    def confirm(self) -> None:
        """Show that we still own, if need be on a new connection."""
        with suppress(Disconnected):
            self.connection.execute("SELECT 1")
            return
        self._regain(is_in_doubt=False)

    def transact(self, store: S, work: Callable[[S], T]) -> T:
        """If the commit's answer is lost, this waits until the count of commits tells its fate."""
        if not self.connection.is_open:
            raise Disconnected("PostgreSQL is out of reach")
        is_committing, before = False, self._commits
        try:
            with store.transaction():
                result = work(store)
                if self.connection.has_written:
                    count = "UPDATE owners SET commits = ? WHERE account = ? AND owner = ?"
                    self.connection.execute(count, (before + 1, self._accounts[0], self._id))
                    is_committing = True
            self._commits += is_committing
        except Disconnected:
            if is_committing:
                self._settle()
            if self._commits == before:
                raise
        return result

    def _settle(self) -> None:
        while not self.is_given_up:
            try:
                return self._regain(is_in_doubt=True)
            except Lost:
                raise
            except StoreError:
                time.sleep(RETRY_SECONDS)
        raise Lost("PostgreSQL has not said whether the last commit happened")

    def _regain(self, is_in_doubt: bool) -> None:
        connection = self.connection.open()
        try:
            self._count()
            # Our last session may not know that it is cut off. Once it has gone, so has all doubt.
            connection.execute(
                "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
                " WHERE application_name = ? AND pid <> pg_backend_pid()",
                [f"frivolity {self._id}"],
            )
            self._lock(self._accounts)
            if (commits := self._count()) not in (self._commits, self._commits + is_in_doubt):
                raise Lost("the database has gone back to an earlier state")
            if commits != self._commits:
                # A commit shows once its session is ended, even if a synchronous replica lacks it.
                # Another write waits for both.
                connection.execute("UPDATE owners SET owner = owner WHERE owner = ?", [self._id])
        except BaseException:
            connection.close()
            raise
        self._commits = commits

    def _count(self) -> int:
        query = "SELECT account, commits FROM owners WHERE owner = ?"
        (is_there,) = self.connection.execute("SELECT to_regclass('owners')").fetchone()
        ours = dict(self.connection.execute(query, [self._id])) if is_there else {}
        if not ours.keys() >= set(self._accounts):
            raise Lost("another host has taken over, or the database has been replaced")
        return int(ours[self._accounts[0]])

    def _end_silent_sessions(self) -> None:
        """PostgreSQL's own timeouts do not run while it has only a part of a host's statements."""
        self.connection.execute(
            "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
            " WHERE application_name LIKE 'frivolity %' AND usename = current_user"
            " AND datname = current_database() AND wait_event_type = 'Client'"
            " AND state_change < now() - make_interval(secs => ?)",
            [IDLE_SECONDS],
        )

    def _lock(self, accounts: Collection[str]) -> None:
        """All or none, and in order, so that one of two rivals wins."""
        run, names = self.connection.execute, sorted(accounts)
        for number, account in enumerate(names):
            if not run(f"SELECT pg_try_advisory_lock({LOCK_KEY})", [account]).fetchone()[0]:
                for each in names[:number]:
                    run(f"SELECT pg_advisory_unlock({LOCK_KEY})", [each])
                raise Taken(f"another host serves {account}")

    def _sign(self, accounts: Collection[str]) -> None:
        rows = [(account, self._id, 0) for account in accounts]
        self.connection.executemany(upsert("owners", "account", "owner, commits"), rows)
