"""A running host's use of the SQLite file: one writer, whose commits wait for the disk in a thread.

The work itself runs on the reactor. In a thread, it would wait for the interpreter lock again
after each statement.
"""

import sqlite3
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred, execute, fail
from twisted.python.failure import Failure

from frivolity.runtime.scheduling import Alarm
from frivolity.store.database import Database, StoreError, open_read_only, reported_as
from frivolity.store.transactions import S, T, Transactions

LOCK_WAIT_SECONDS = 5
"""For a command, in another process, that is writing."""
LOCK_RETRY_SECONDS = 0.002
SCRUB_SECONDS = 1
"""The least time between two scrubs, so that nobody can keep the writer busy with them."""
SCRUBBED_ROWS_PER_SECOND = 1000
"""After one of larger tables, the next waits longer."""
BETWEEN_TABLES_SECONDS = 0.1


class SqliteTransactions(Transactions[S]):
    """All work that comes in one turn of the reactor, or during one commit, shares the next commit.

    Reads have a connection of their own, to which SQLite shows a commit only once it is synced.
    """

    shares_commits = True

    def __init__(
        self,
        database: Database,
        store_on: Callable[[sqlite3.Connection], S],
        reactor: Any,
        threads: Executor,
    ) -> None:
        super().__init__(store_on(database), store_on(open_read_only(database.path)))
        database.execute("PRAGMA busy_timeout = 0")
        # Writing a page before the commit could sync the log's header on the reactor.
        database.execute("PRAGMA cache_spill = OFF")
        self._database = database
        self._reactor = reactor
        self._threads = threads
        self._waiting: list[tuple[Callable[[S], Any], Deferred[Any]]] = []
        self._outcomes: list[tuple[Deferred[Any], Any]] = []
        self._commit: Future[int] | None = None
        self._next_batch, self._next_scrub = Alarm(reactor), Alarm(reactor)
        self._scrubbed = 0
        self._is_closed = False

    def run(self, work: Callable[[S], T]) -> Deferred[T]:
        if self._is_closed:
            return fail(self._closed())
        self._waiting.append((work, result := Deferred[T]()))
        self._schedule()
        return result

    def read(self, work: Callable[[S], T]) -> Deferred[T]:
        return fail(self._closed()) if self._is_closed else execute(self._read, work)

    def close(self) -> None:
        """It first waits for the disk, and answers all the work that it has been given."""
        while self._commit or self._waiting:
            if self._commit:
                self._finish(self._commit)
            else:
                self._database.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
                self._begin(patience=0)
        with suppress(StoreError):
            while self._database.scrub() or self._database.to_rewrite:
                pass
        self._is_closed = True
        self._next_batch.cancel()
        self._next_scrub.cancel()
        self._reader.close()
        super().close()

    def _closed(self) -> StoreError:
        return StoreError(f"{self._database.path.name} is closed")

    def _schedule(self) -> None:
        if self._waiting and not (self._commit or self._next_batch.is_set):
            self._next_batch.set(0, self._begin)

    def _begin(self, patience: float = LOCK_WAIT_SECONDS) -> None:
        batch, self._waiting = self._waiting, []
        try:
            self._database.execute("BEGIN IMMEDIATE")
            self._outcomes = [(result, self._attempt(work)) for work, result in batch]
        except (sqlite3.Error, StoreError) as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY") and patience > 0:
                self._waiting = batch + self._waiting
                now = self._reactor.seconds
                until = now() + patience
                self._next_batch.set(LOCK_RETRY_SECONDS, lambda: self._begin(until - now()))
            else:
                self._fail([result for _, result in batch], error)
        else:
            if scrubs := self._database.erased and not self._next_scrub.is_set:
                self._next_scrub.set(SCRUB_SECONDS, self._scrub_again)
            self._commit = self._threads.submit(self._sync, scrubs)
            self._commit.add_done_callback(
                lambda commit: self._reactor.callFromThread(self._finish, commit)
            )

    def _attempt(self, work: Callable[[S], Any]) -> Any:
        """Work that fails undoes only itself, unless SQLite has given up the whole transaction."""
        self._database.execute("SAVEPOINT work")
        try:
            outcome = work(self._store)
        except Exception as error:
            if not self._database.in_transaction:
                raise
            outcome = Failure(reported_as(error))
            self._database.execute("ROLLBACK TO work")
        self._database.execute("RELEASE work")
        return outcome

    def _sync(self, scrubs: bool) -> int:
        """The only part that runs in a thread. Returns how many rows it wrote afresh."""
        self._database.commit()
        if scrubs:
            with suppress(StoreError):
                return self._database.scrub()
        return 0

    def _finish(self, commit: Future[int]) -> None:
        if commit is not self._commit:
            return
        error = commit.exception()
        outcomes, self._outcomes, self._commit = self._outcomes, [], None
        if error:
            self._fail([result for result, _ in outcomes], error)
        else:
            if commit.result():
                self._rest_from_scrub(commit.result())
            signals = self._take_signals() if self._store.signals else None
            for result, outcome in outcomes:
                result.callback(outcome)
            if signals:
                self.tell(signals)
        self._schedule()

    def _fail(self, results: list[Deferred[Any]], error: BaseException) -> None:
        with suppress(sqlite3.Error):
            self._database.rollback()
        reason = f"cannot write to the database: {error.__cause__ or error}"
        for result in results:
            result.errback(StoreError(reason))

    def _rest_from_scrub(self, rows: int) -> None:
        self._scrubbed += rows
        if self._database.rewriting:
            self._next_scrub.set(BETWEEN_TABLES_SECONDS, self._scrub_again)
        else:
            pause, self._scrubbed = self._scrubbed / SCRUBBED_ROWS_PER_SECOND, 0
            self._next_scrub.set(max(pause, SCRUB_SECONDS), self._scrub_again)

    def _scrub_again(self) -> None:
        if self._database.erased:
            scrubbed = self.run(lambda store: None)
            scrubbed.addErrback(lambda _: self._next_scrub.set(SCRUB_SECONDS, self._scrub_again))
