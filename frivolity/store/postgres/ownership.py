"""Which host serves an account: the one whose connection holds that account's advisory lock.

The same connection does all the writing, so a host that has lost a lock cannot commit. Each commit
and each read also checks, in its own transaction, that the table `owners` still names this host.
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
MIGRATION_SECONDS = 3600
RETRY_SECONDS = 0.25

_COUNT_COMMIT = (
    "WITH counted AS (UPDATE owners SET commits = commits + 1"
    " WHERE account = ? AND owner = ? AND commits = ? RETURNING 1)"
    " SELECT 1 / count(*) FROM counted"
)
"""Fails unless it changes a row. The server must check that, as COMMIT is sent along with it."""

S = TypeVar("S", bound=Transactional)
T = TypeVar("T")


class Taken(StoreError):
    """Another host holds a lock."""


class Lost(StoreError):
    """What the host has in memory is no longer what the database has."""


class Ownership:
    """One spell of owning. Every method blocks. The `reader` and its methods have a thread."""

    def __init__(self, url: str) -> None:
        self._id = secrets.token_hex(8)
        self.connection = PostgresConnection(url, f"frivolity {self._id}")
        self.reader = PostgresConnection(url, f"frivolity {self._id} reader")
        self.connection.patience = self.reader.patience = ANSWER_SECONDS
        self.is_given_up = False
        """Another thread sets this to end the wait for a database that is away."""
        self._accounts: list[str] = []
        self._commits = 0
        self._is_in_doubt = False

    def connect(self) -> None:
        if not self.connection.is_open:
            self.connection.open()

    def acquire(self, accounts: Collection[str]) -> None:
        """Own these accounts, and only then migrate. After a `StoreError`, none is owned."""
        connection = self.connection
        self.connect()
        schema.versions(connection)
        self._accounts = []
        connection.end_namesakes()
        self._end_silent_sessions()
        self._lock(accounts)
        try:
            with connection.transaction(lock="formats"):
                if (found := schema.versions(connection)) and not schema.is_current(found):
                    self._put_out_other_hosts()
                    connection.patience = MIGRATION_SECONDS
                schema.migrate(connection)
                connection.send()
                connection.patience = ANSWER_SECONDS
                self._sign(accounts)
            connection.listen()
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
        """Show that we still own and can write, if need be on a new connection."""
        with suppress(Disconnected):
            if self.connection.execute("SHOW transaction_read_only").fetchone() == ("off",):
                self._check_count()
                return
        self.connection.close()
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
                    is_committing = True
                    self.connection.execute(_COUNT_COMMIT, (self._accounts[0], self._id, before))
            self._commits += is_committing
        except ValueError:
            if is_committing:
                self._check_count()
            raise
        except Disconnected:
            if is_committing:
                self._settle()
            if self._commits == before:
                raise
        return result

    def read(self, store: S, work: Callable[[S], T]) -> T:
        """For a store on the `reader`. If that has been cut off, it connects again."""
        with suppress(Disconnected):
            return self._read(store, work)
        self.reader.open()
        return self._read(store, work)

    def keep_reader_alive(self) -> None:
        with suppress(StoreError):
            self.reader.execute("SELECT 1")

    def _read(self, store: S, work: Callable[[S], T]) -> T:
        answered, run = self._commits, self.reader.execute
        with self.reader.transaction():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            query = "SELECT 1 FROM owners WHERE account = ? AND owner = ? AND commits >= ?"
            ours = run(query, (self._accounts[0], self._id, answered))
            result = work(store)
        if self._is_in_doubt or not ours.fetchone():
            self.reader.close()
            raise StoreError("this host may have been replaced, or its database may have")
        return result

    def _settle(self) -> None:
        self._is_in_doubt = True
        while not self.is_given_up:
            try:
                self._regain(is_in_doubt=True)
            except Lost:
                raise
            except StoreError:
                time.sleep(RETRY_SECONDS)
            else:
                self._is_in_doubt = False
                return
        raise Lost("PostgreSQL has not said whether the last commit happened")

    def _regain(self, is_in_doubt: bool) -> None:
        connection = self.connection.open()
        try:
            self._count()
            connection.end_namesakes()  # Once our last session has gone, so has all doubt.
            self._lock(self._accounts)
            connection.listen()
            if (commits := self._check_count(is_in_doubt)) != self._commits:
                # A commit shows once its session is ended, even if a synchronous replica lacks it.
                # Another write waits for both.
                connection.execute("UPDATE owners SET owner = owner WHERE owner = ?", [self._id])
        except BaseException:
            connection.close()
            raise
        self._commits = commits

    def _check_count(self, is_in_doubt: bool = False) -> int:
        if (commits := self._count()) not in (self._commits, self._commits + is_in_doubt):
            raise Lost("the database has gone back to an earlier state")
        return commits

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

    def _put_out_other_hosts(self) -> None:
        """Those with other accounts would go on writing the older format into the newer."""
        run = self.connection.execute
        run("LOCK TABLE owners")
        run(
            "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
            " WHERE usename = current_user AND pid <> pg_backend_pid()"
            " AND application_name IN (SELECT 'frivolity ' || owner FROM owners)"
        )
        run("DELETE FROM owners")

    def _lock(self, accounts: Collection[str]) -> None:
        """All or none, and in order, so that one of two rivals wins."""
        run, names = self.connection.execute, sorted(accounts)
        for number, account in enumerate(names):
            if not run(f"SELECT pg_try_advisory_lock({LOCK_KEY})", [account]).fetchone()[0]:
                for each in names[:number]:
                    run(f"SELECT pg_advisory_unlock({LOCK_KEY})", [each])
                raise Taken(f"another host serves {account}")

    def _sign(self, accounts: Collection[str]) -> None:
        """A host that owned any of these loses all its rows, and so the one that it counts on."""
        self.connection.executemany(
            "DELETE FROM owners WHERE owner <> ?"
            " AND owner = (SELECT owner FROM owners WHERE account = ?)",
            [(self._id, account) for account in accounts],
        )
        rows = [(account, self._id, 0) for account in accounts]
        self.connection.executemany(upsert("owners", "account", "owner, commits"), rows)
