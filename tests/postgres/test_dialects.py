"""Every method of every store gives the same results in both dialects."""

import ast
import inspect
import re
import sqlite3
import sys
import typing
from collections import abc
from contextlib import closing
from enum import Enum
from pathlib import Path
from types import UnionType

import pytest

from frivolity.store import records, tables
from frivolity.store.database import StoreError
from frivolity.store.devices import Device
from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import PostgresConnection, check_url
from tests.postgres.server import PASSWORD

TEXT = "é'; -- ?"
RECORD = {
    "id": "1",
    **dict.fromkeys(["parlor", "game_id", "game_uri"], TEXT),
    "end_time": "2026-01-01T00:00:00Z",
    "seats": {"x": [TEXT]},
}
MIGRATING = ("formats", "separate_files", "sql")
PLAIN = {str: TEXT, int: 1, bool: True, typing.Any: 1}


@pytest.fixture
def connection(postgres):
    with closing(PostgresConnection(postgres.url(postgres.new_schema())).open(True)) as opened:
        with opened.transaction():
            schema.migrate(opened)
        yield opened


def sample(kind, size):
    """Each collection has `size` members, and times grow with it."""
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if kind == records.Record:
        return RECORD
    if origin in (UnionType, typing.Union):
        return sample(args[0], size)
    if origin is abc.Callable:
        return lambda text: f"{text}!"
    if origin is typing.Literal:
        return args[0]
    if origin is abc.Mapping:
        return {sample(args[0], size): sample(args[1], size) for _ in range(size)}
    if origin is tuple and ... not in args:
        return tuple(sample(each, size) for each in args)
    if origin:
        return (sample(args[0], size),) * size
    if kind is float:
        return 1_800_000_000.125 + size
    if kind in PLAIN:
        return PLAIN[kind]
    if issubclass(kind, Enum):
        return next(iter(kind))
    return kind(*(sample(each, size) for each in typing.get_type_hints(kind).values()))


def methods(store):
    parts = [each for name, each in vars(store).items() if not name.startswith("_")]
    parts.append(store.records.ratings)
    for part in (store, *parts):
        for name, member in vars(type(part)).items():
            if inspect.isfunction(member) and not re.match("_|close$|transaction$|locking", name):
                yield getattr(part, name)


def outcome(store, method, size):
    hints = typing.get_type_hints(method)
    parameters = inspect.signature(method).parameters.values()
    wanted = [each.name for each in parameters if each.kind != each.VAR_POSITIONAL]
    try:
        with store.transaction():
            result = method(**{name: sample(hints[name], size) for name in wanted})
            return list(result) if isinstance(result, abc.Iterator) else result
    except (sqlite3.IntegrityError, ValueError) as error:
        assert re.search("unique", str(error), re.I), error
        return "a duplicate"
    except TypeError as error:
        assert "NoneType" in str(error)
        return "no such row"


def calls_that_run_sql():
    for path in Path(tables.__file__).parent.glob("*.py"):
        if path.stem not in ("database", "backup", "copies", "synthetic", "writer", *MIGRATING):
            for node in ast.walk(ast.parse(path.read_text())):
                name = getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""
                if name in ("_run", "execute", "executemany") and "PRAGMA" not in ast.dump(node):
                    yield str(path), node.lineno


def test_every_statement_runs_on_postgres_and_agrees_with_sqlite(connection, tmp_path, monkeypatch):
    monkeypatch.setattr("secrets.token_urlsafe", lambda _: TEXT)
    monkeypatch.setattr("secrets.token_hex", lambda _: TEXT)
    unrun, execute = set(calls_that_run_sql()), connection.execute

    def noting(*args):
        frame = sys._getframe()
        while frame := frame.f_back:
            unrun.discard((frame.f_code.co_filename, frame.f_lineno))
        return execute(*args)

    connection.execute = noting
    with closing(tables.Store.open(tmp_path)) as on_sqlite:
        on_postgres = tables.Store(connection)
        pairs = list(zip(methods(on_sqlite), methods(on_postgres), strict=True))
        for store in (on_sqlite, on_postgres):
            with store.transaction():  # Or else no notice is queued.
                store.devices.keep(store.people.start_session(TEXT, 1.0), sample(Device, 1))
        # So that each also meets the rows which others would have deleted, or made only later.
        last = "delete|drop|forget|erase|anonymise|post"
        adding = [each for each in pairs if not re.match(last, each[0].__name__)]
        removing = [each for each in pairs if each not in adding]
        turns = [(1, adding), (0, adding), *[(2, removing)] * 3, (1, pairs), (1, pairs[::-1])]
        for size, turn in turns:
            for store in (on_sqlite, on_postgres):
                with store.transaction():
                    store.tournaments.say(TEXT, 1.0, "someone else", TEXT)
            for one, other in turn:
                expected = outcome(on_sqlite, one, size)
                if expected != "a duplicate":  # It would leave a gap in PostgreSQL's ids.
                    assert outcome(on_postgres, other, size) == expected, one
    assert not unrun, sorted(unrun)


def test_text_sorts_by_code_point_and_a_nul_fails_nothing(connection):
    people = tables.Store(connection).people
    with connection.transaction():
        for name in ("b", "é", "Z", "a\0"):
            people.block("ann", name)
    assert people.blocked_by("ann") == ["Z", "a\ufffd", "b", "é"]


@pytest.mark.parametrize("bad", [("game", 0), ("\ud800", 1), ("game", 2**70)])
def test_a_bad_value_undoes_its_transaction_and_no_other(connection, bad):
    store = tables.Store(connection)
    with pytest.raises(ValueError) as caught, store.transaction():
        store.append("game", 0, ["the seed"])
        store.append(*bad, ["the seed"])
    assert "the seed" not in str(caught.value)
    with store.transaction():
        store.append("game", 0, ["again"])
    assert store.journal("game") == [["again"]]


def test_a_newer_format_is_refused(connection):
    connection.execute("UPDATE formats SET version = 99 WHERE store = 'tables'")
    with pytest.raises(StoreError, match="tables in format 99"):
        schema.migrate(connection)


@pytest.mark.parametrize("password", ["se@cret", "se/cret", "cret%zz", "5/cret"])
def test_a_malformed_url_is_not_repeated(password):
    with pytest.raises(StoreError, match="percent-encoded") as caught:
        check_url(f"postgresql://ann:{password}@127.0.0.1/games")
    assert "cret" not in str(caught.value)


def test_a_wrong_password_is_not_repeated(postgres):
    with pytest.raises(StoreError, match="authentication failed") as caught:
        PostgresConnection(postgres.url().replace(PASSWORD, "hunter2")).open()
    assert "hunter2" not in str(caught.value)
