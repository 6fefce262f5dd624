"""A host's place in the table `hosts`, which fences all that it writes and reads.

One connection does all the writing, and the others keep a host's row only while that lives. Each
commit and each read checks, in its own transaction, that the row is still there.
"""

import secrets
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar

from frivolity.store.database import StoreError
from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import LOCK_KEY, Disconnected, PostgresConnection
from frivolity.store.postgres.hosts import HOSTS, Hosts, Taken
from frivolity.store.transactions import Transactional

ANSWER_SECONDS = 20
MIGRATION_SECONDS = 3600
RETRY_SECONDS = 0.25

_COUNT_COMMIT = (
    "WITH counted AS (UPDATE hosts SET commits = commits + 1"
    " WHERE id = ? AND commits = ? RETURNING 1)"
    " SELECT 1 / count(*) FROM counted"
)
"""Fails unless it changes a row. The server must check that, as COMMIT is sent along with it."""

S = TypeVar("S", bound=Transactional)
T = TypeVar("T")


class Lost(StoreError):
    """What the host has in memory is no longer what the database has."""


class Ownership:
    """One spell of owning. Every method blocks. The `reader` and its methods have a thread."""

    def __init__(self, url: str) -> None:
        self.id = secrets.token_hex(8)
        self.club = self.held = ""
        """As `acquire` found them."""
        self.connection = PostgresConnection(url, f"frivolity {self.id}")
        self.reader = PostgresConnection(url, f"frivolity {self.id} reader")
        self.hosts = Hosts(self.connection, self.id)
        self._url = url
        self.connection.patience = self.reader.patience = ANSWER_SECONDS
        self.is_given_up = False
        """Another thread sets this to end the wait for a database that is away."""
        self._accounts: list[str] = []
        self._commits = 0
        self._is_in_doubt = False

    def connect(self) -> None:
        if not self.connection.is_open:
            self.connection.open()

    def new_listener(self) -> PostgresConnection:
        connection = PostgresConnection(self._url, f"frivolity {self.id} listener")
        connection.patience = ANSWER_SECONDS
        return connection

    def acquire(self, accounts: Collection[str], is_on_loopback: bool = False) -> None:
        """Join the hosts that serve these accounts, or be the first. `StoreError` says why not.

        A host whose site `is_on_loopback` joins none on another machine.
        """
        connection = self.connection
        self.connect()
        found = schema.versions(connection)
        connection.end_namesakes()
        self.hosts.end_silent_sessions()
        if found and not schema.is_current(found):
            with connection.transaction():
                self._lock("pg_try_advisory_xact_lock", accounts)
        elif found and is_on_loopback:
            self.hosts.require_one_machine(accounts)
        try:
            with connection.transaction(lock="formats"):
                if (found := schema.versions(connection)) and not schema.is_current(found):
                    self._lock("pg_try_advisory_xact_lock", accounts)
                    self._put_out_other_hosts("owners" if found["hosts"] == 1 else "hosts")
                    connection.patience = MIGRATION_SECONDS
                schema.migrate(connection)
                connection.send()
                connection.patience = ANSWER_SECONDS
                self._mark_served(accounts)
                self.club = self.hosts.join(accounts)
                if is_on_loopback:
                    self.hosts.require_one_machine(accounts)
                self.held = self.hosts.settle("", drops_the_dead=False)
                connection.wake_hosts(f"{self.id} {HOSTS}")
        except BaseException:
            connection.close()
            raise
        finally:
            connection.patience = ANSWER_SECONDS
        self._accounts = sorted(accounts)

    def extend(self, accounts: Collection[str]) -> None:
        """Serve these too."""
        if new := [each for each in accounts if each not in self._accounts]:
            with self.connection.transaction():
                self.hosts.serve(new)
                self._mark_served(new)
            self._accounts += new

    def leave(self) -> None:
        """The others need not wait to find that the session has ended."""
        if self._accounts and self.connection.is_open:
            with suppress(StoreError), self.connection.transaction():
                self.hosts.leave()
                self.connection.wake_hosts(f"{self.id} {HOSTS}")
        self.connection.close()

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
                    self.connection.execute(_COUNT_COMMIT, (self.id, before))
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
            ours = run("SELECT 1 FROM hosts WHERE id = ? AND commits >= ?", (self.id, answered))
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
            self._mark_served(self._accounts)
            if (commits := self._check_count(is_in_doubt)) != self._commits:
                # A commit shows once its session is ended, even if a synchronous replica lacks it.
                # Another write waits for both.
                connection.execute("UPDATE hosts SET club = club WHERE id = ?", [self.id])
        except BaseException:
            connection.close()
            raise
        self._commits = commits

    def _check_count(self, is_in_doubt: bool = False) -> int:
        if (commits := self._count()) not in (self._commits, self._commits + is_in_doubt):
            raise Lost("the database has gone back to an earlier state")
        return commits

    def _count(self) -> int:
        run = self.connection.execute
        (is_there,) = run("SELECT to_regclass('hosts')").fetchone()
        row = is_there and run("SELECT commits FROM hosts WHERE id = ?", [self.id]).fetchone()
        if not row:
            raise Lost("another host has taken over, or the database has been replaced")
        return int(row[0])

    def _put_out_other_hosts(self, table: str) -> None:
        """Those with other accounts would go on writing the older format into the newer."""
        run, column = self.connection.execute, "owner" if table == "owners" else "id"
        run(f"LOCK TABLE {table}")
        run(
            "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
            " WHERE usename = current_user AND pid <> pg_backend_pid()"
            f" AND application_name IN (SELECT 'frivolity ' || {column} FROM {table})"
        )
        run(f"DELETE FROM {table}")

    def _mark_served(self, accounts: Collection[str]) -> None:
        """For as long as the session lasts, a newer release waits instead of migrating."""
        self._lock("pg_try_advisory_lock_shared", accounts)

    def _lock(self, function: str, accounts: Collection[str]) -> None:
        for account in sorted(accounts):
            query = f"SELECT {function}({LOCK_KEY})"
            if not self.connection.execute(query, [account]).fetchone()[0]:
                raise Taken(f"another host serves {account}, with another release")
