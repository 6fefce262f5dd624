"""`pytest --store postgres` runs tests that were written for SQLite on PostgreSQL.

A host on the real reactor is given a `database:`. Anything else that opens a store's file gets a
connection to a schema that stands for the file's folder.
"""

from collections import defaultdict
from contextlib import ExitStack, closing

import pytest

from frivolity.store.stores import FileStores
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from tests.wire.guest import until
from tests.wire.world import World


def pytest_addoption(parser):
    parser.addoption("--store", choices=["sqlite", "postgres"], default="sqlite")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite: it is about SQLite's files")


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres.server import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture(autouse=True)
def _store(request, monkeypatch):
    if request.config.getoption("store") == "sqlite" or request.path.parent.name == "postgres":
        yield
        return
    if request.node.get_closest_marker("sqlite"):
        pytest.skip("it is about SQLite's files")
    from frivolity.store.postgres import schema
    from tests.postgres.like_sqlite import LikeSqlite

    server = request.getfixturevalue("postgres")
    urls = defaultdict(lambda: server.url(server.new_schema()))

    def open_store(folder, *_):
        connection = LikeSqlite(urls[folder]).open(may_idle=True)
        with opened.enter_context(closing(connection)).transaction(lock="formats"):
            schema.migrate(connection)
        return Store(connection)

    for name in ("open", "read_only"):
        monkeypatch.setattr(Store, name, open_store)
    monkeypatch.setattr(FileStores, "_open", lambda it, _: Transactions(Store.open(it._folder)))
    _give_hosts_a_database(monkeypatch, urls)
    with ExitStack() as opened:
        yield


def _give_hosts_a_database(monkeypatch, urls):
    write_config, run_host = World.write_config, World.run_host

    def write_with_database(world, name="host", **keys):
        return write_config(world, name, **{"database": {"url": urls[world.home / name]}, **keys})

    async def run_until_serving(world, path, wait=True):
        standby = await run_host(world, path, wait=False)
        host = await until(lambda: standby.host)
        services = host.supervisor.by_account.values()
        await until(lambda: not wait or all(each.link.is_up for each in services))
        return host

    monkeypatch.setattr(World, "write_config", write_with_database)
    monkeypatch.setattr(World, "run_host", run_until_serving)
