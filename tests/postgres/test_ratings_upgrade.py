"""The ratings that release 0.2 kept in PostgreSQL are rebuilt as those in SQLite are."""

import sqlite3
from contextlib import closing

from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import PostgresConnection
from frivolity.store.records import Records
from frivolity.store.released_formats import SEPARATE, TABLES
from tests.bookkeeper.test_formats import assert_format_2_is_rebuilt, dump


def test_ratings_are_rebuilt_from_the_records(postgres, monkeypatch):
    connection = PostgresConnection(postgres.url(postgres.new_schema())).open(may_idle=True)
    with closing(connection), closing(sqlite3.connect(":memory:")) as source:
        source.executescript(dump(2))
        with monkeypatch.context() as patch, connection.transaction():
            patch.setattr(schema, "_STORES", {"tables": TABLES, **SEPARATE})
            schema.migrate(connection)
            names = (
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
            )
            for (table,) in source.execute(names).fetchall():
                for row in source.execute(f"SELECT * FROM {table}"):
                    connection.execute(
                        f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row
                    )
            for table in ("records", "pace_ladders"):
                sequence = f"pg_get_serial_sequence('{table}', 'id')"
                connection.execute(f"SELECT setval({sequence}, max(id)) FROM {table}")
        with connection.transaction():
            schema.migrate(connection)
        assert_format_2_is_rebuilt(Records(connection))
