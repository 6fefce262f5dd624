"""The two things that tests do to a SQLite connection behind its store's back."""

from frivolity.store.postgres.connection import PostgresConnection


class LikeSqlite(PostgresConnection):
    _trace = None

    def set_trace_callback(self, trace):
        self._trace = trace

    def execute(self, query, values=(), /):
        if self._trace:
            self._trace(query)
        query = query.replace("PRAGMA query_only", "SET default_transaction_read_only")
        return super().execute(query, values)
