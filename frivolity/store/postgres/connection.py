"""A blocking connection to PostgreSQL that takes the statements of the SQLite stores.

In a transaction, statements are sent together when a result is first needed, so one that only
writes takes a single round trip. That is done on libpq's own pipeline: psycopg's cursors would
cost more than the rest of a move.
"""

import re
import select
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg.adapt import Transformer
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import DiagnosticField, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

from frivolity.store.database import StoreError

IDLE_SECONDS = 7
"""PostgreSQL ends a session that is silent for this long, which frees a frozen host's tables."""
LOCK_SECONDS = 10
"""It refuses a statement that has waited so long for a lock. A frozen host's are free by then."""
SIGNALS = "frivolity"
"""The channel on which a commit tells the hosts what it has changed."""
CONNECT_SECONDS = 5
MOST_UNSENT = 1000
LOCK_KEY = "hashtextextended(current_schema() || '/' || ?, 0)"
"""Turns a name into the key of an advisory lock."""

_TIMEOUTS = "idle_session_timeout", "idle_in_transaction_session_timeout", "tcp_user_timeout"
_MISUSE = (b"22", b"23")
"""The classes of SQLSTATE for a bad value and for a broken constraint."""


class Disconnected(StoreError):
    """If a commit had been sent, it may or may not have happened."""


def check_url(url: str) -> None:
    """What libpq says of a malformed URL would repeat the password."""
    with suppress(psycopg.Error, UnicodeError):
        parts = {key: str(value) for key, value in conninfo_to_dict(url).items()}
        has_port = re.fullmatch(r"[\d,]*", parts.get("port", ""))
        if has_port and "@" not in parts.get("host", "") + parts.get("dbname", ""):
            return
    raise StoreError(
        "database: expected postgresql://USER:PASSWORD@HOST:PORT/NAME,"
        " with any @, / or % in the password percent-encoded"
    )


class Rows:
    """The result of a statement that may not have been sent yet."""

    __slots__ = ("_connection", "result")

    def __init__(self, connection: "PostgresConnection") -> None:
        self._connection = connection
        self.result: PGresult | None = None

    @property
    def rowcount(self) -> int:
        return self._awaited().command_tuples or 0

    def fetchone(self) -> Any:
        return next(iter(self), None)

    def fetchall(self) -> list[Any]:
        result, loader = self._awaited(), Transformer()
        loader.set_pgresult(result)
        return loader.load_rows(0, result.ntuples, tuple)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.fetchall())

    def _awaited(self) -> PGresult:
        if self.result is None:
            self._connection.send()
        assert self.result is not None
        return self.result


class PostgresConnection:
    """For one thread at a time. It raises `StoreError`, or `ValueError` for a refused value."""

    def __init__(self, url: str, name: str = "frivolity") -> None:
        check_url(url)
        self.patience: float | None = None
        """Seconds without an answer, after which the connection counts as lost."""
        self.in_transaction = False
        self.has_written = False
        """Whether the latest transaction has had anything but a SELECT."""
        self.is_command = False
        """Whether each write wakes the hosts."""
        self._url = url
        self._name = name
        self._session: psycopg.Connection[Any] | None = None
        self._unsent: list[tuple[bytes, list[bytes | None], Rows]] = []

    @property
    def is_open(self) -> bool:
        return self._session is not None

    @property
    def libpq(self) -> PGconn:
        if not self._session:
            raise Disconnected("PostgreSQL is out of reach")
        return self._session.pgconn

    def open(self, may_idle: bool = False) -> "PostgresConnection":
        """Connect, or connect again, to the first of the URL's servers that can be written to."""
        try:
            self._session = psycopg.connect(
                self._url,
                application_name=self._name,
                client_encoding="UTF8",
                connect_timeout=CONNECT_SECONDS,
                target_session_attrs="read-write",
                # A server whose machine is lost is noticed even while it runs a long statement.
                keepalives_idle=IDLE_SECONDS,
                keepalives_interval=1,
            )
        except psycopg.Error as error:
            raise _disconnected(error) from None
        self._session.pgconn.enter_pipeline_mode()
        try:
            self._refuse_pooler(self._session.pgconn.backend_pid)
            self._configure(may_idle)
        except StoreError:
            self.close()
            raise
        return self

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def execute(self, query: str, values: Sequence[Any] = (), /) -> Rows:
        rows = Rows(self)
        self._unsent.append((_numbered(query), [_text(each) for each in values], rows))
        self.has_written = self.has_written or not query.startswith("SELECT")
        if not self.in_transaction or len(self._unsent) >= MOST_UNSENT:
            self.send()
        return rows

    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> None:
        for values in rows:
            self.execute(query, values)

    @contextmanager
    def transaction(self, lock: str = "") -> Iterator[None]:
        self.in_transaction = True
        try:
            self.execute("BEGIN")
            self.has_written = False
            if lock:
                self.lock(lock)
            yield
            if self.is_command and self.has_written:
                self.wake_hosts()
            self.execute("COMMIT")
            self.send()
        finally:
            self.in_transaction = False
            self._unsent.clear()
            if self._session and self._session.pgconn.transaction_status != TransactionStatus.IDLE:
                with suppress(Disconnected):
                    self.execute("ROLLBACK")

    def lock(self, name: str) -> None:
        """Until the transaction ends."""
        self.execute(f"SELECT pg_advisory_xact_lock({LOCK_KEY})", [name])

    def wake_hosts(self, payload: str = "") -> None:
        """Once the transaction has committed. With no payload, anything may have changed."""
        self.execute("SELECT pg_notify(?, ?)", [SIGNALS, payload])

    def end_namesakes(self) -> None:
        """End the earlier sessions of this name, which may not know that they are cut off."""
        self.execute(
            "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
            " WHERE application_name = ? AND pid <> pg_backend_pid()",
            [self._name],
        )

    def send(self) -> None:
        """Run the statements that have been held back."""
        statements, self._unsent = self._unsent, []
        libpq = self.libpq
        try:
            for query, values, _ in statements:
                libpq.send_query_params(query, values)
            libpq.pipeline_sync()
            results = self._results(libpq)
        except psycopg.Error as error:
            self.close()
            raise _disconnected(error) from None
        for (_, _, rows), result in zip(statements, results, strict=False):
            if result.status == ExecStatus.FATAL_ERROR:
                raise _refusal(result)
            rows.result = result

    def _refuse_pooler(self, announced_pid: int) -> None:
        """A pooler announces a process id of its own making, as it has yet to choose a session."""
        if self.execute("SELECT pg_backend_pid()").fetchone() != (announced_pid,):
            raise StoreError(
                "the database's URL leads to a pooler, such as PgBouncer, behind which two hosts"
                " could serve at once: give the address of PostgreSQL itself"
            )

    def _configure(self, may_idle: bool) -> None:
        with self.transaction():
            timeouts = dict.fromkeys(_TIMEOUTS, IDLE_SECONDS) | {"lock_timeout": LOCK_SECONDS}
            for name, seconds in () if may_idle else timeouts.items():
                self.execute("SELECT set_config(?, ?, false)", [name, f"{seconds}s"])
            # Set even if it is so already, or the session would follow a change to the server's.
            self.execute(
                "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
                " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false)"
            )
            facts = self.execute("SELECT current_setting('server_encoding'), current_schema()")
        encoding, schema = facts.fetchone()
        if encoding != "UTF8":
            raise StoreError(f"the database's encoding is {encoding}: create it with UTF8")
        if not schema:
            raise StoreError("the database has no schema on this role's search_path")

    def _results(self, libpq: PGconn) -> list[PGresult]:
        results: list[PGresult] = []
        poll = select.poll()
        while True:
            while (is_sending := libpq.flush()) or libpq.is_busy():
                poll.register(libpq.socket, select.POLLIN | (select.POLLOUT if is_sending else 0))
                if not poll.poll(self.patience and self.patience * 1000):
                    raise psycopg.OperationalError("it does not answer")
                libpq.consume_input()
            if (result := libpq.get_result()) is None:
                if libpq.transaction_status == TransactionStatus.UNKNOWN:
                    raise psycopg.OperationalError("it has closed the connection")
            elif result.status == ExecStatus.PIPELINE_SYNC:
                return results
            else:
                results.append(result)


@lru_cache(maxsize=1000)
def _numbered(query: str) -> bytes:
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", query).encode()


def _text(value: str | float | None) -> bytes | None:
    """As in SQLite, a truth value is a number. PostgreSQL's text cannot hold a NUL."""
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}").encode()
    return None if value is None else repr(value + 0).encode()


def _disconnected(error: psycopg.Error) -> Disconnected:
    first_line = str(error).strip().partition("\n")[0]
    return Disconnected(f"PostgreSQL is out of reach: {first_line}")


def _refusal(result: PGresult) -> Exception:
    """Without the message's detail, which quotes whole rows."""
    message = (result.error_field(DiagnosticField.MESSAGE_PRIMARY) or b"").decode(errors="replace")
    if (result.error_field(DiagnosticField.SQLSTATE) or b"").startswith(_MISUSE):
        return ValueError(message)
    return StoreError(f"cannot write to PostgreSQL, or read from it: {message}")
