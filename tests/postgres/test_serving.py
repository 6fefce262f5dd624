"""A host in this process, with its thread and a real PostgreSQL."""

import sys
from contextlib import closing
from queue import SimpleQueue
from threading import Event
from types import SimpleNamespace

import pytest
import yaml
from pytest_twisted import ensureDeferred
from twisted.internet.task import Clock

from frivolity.config.loading import load_config
from frivolity.plugin import assemble
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.store.database import StoreError
from frivolity.store.postgres import worker
from frivolity.store.postgres.ownership import Lost, Ownership
from frivolity.store.postgres.schema import open_beside_host
from frivolity.store.tables import Store
from tests.web.caller import Website
from tests.wire.guest import start_game, until


@pytest.fixture
def mode():
    return "component"


@pytest.fixture
def database(postgres):
    return {"url": postgres.url(postgres.new_schema())}


async def serve(world, **keys):
    standby = await world.run_host(world.write_config(**keys), wait=False)
    return await until(lambda: standby.host)


@ensureDeferred
async def test_clocks_stand_still_while_postgres_is_away(world, postgres, database):
    host = await serve(world, parlors=[world.parlor("rps")], database=database)
    (parlor,) = host.supervisor.parlors
    await until(lambda: parlor.uptime.is_running)
    postgres.kill()
    try:
        await until(lambda: not parlor.uptime.is_running, patience=8)
    finally:
        postgres.start()
        postgres.wait()
    await until(lambda: parlor.uptime.is_running)


@ensureDeferred
async def test_a_command_wakes_the_host_and_so_does_a_new_connection(world, postgres, database):
    host, woken = await serve(world, parlors=[world.parlor("rps")], database=database), []
    await until(lambda: host.store.peers.notifications.is_up)
    host.store.listen("anything", lambda: woken.append(True))
    with closing(Store(open_beside_host(database["url"], writable=True))) as command:
        with command.transaction():
            command.people.block("ann", "bob")
        await until(lambda: len(woken) == 1)
    ours = f"application_name = '{host._stores._connection._name} listener'"
    postgres.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {ours}")
    await until(lambda: len(woken) == 2)
    with closing(Store(open_beside_host(database["url"], writable=True))) as command:
        with command.transaction():
            command.people.block("ann", "cy")
        await until(lambda: len(woken) == 3)


@ensureDeferred
async def test_a_reload_takes_a_new_account_only_if_no_other_host_has_it(world, database):
    parlors = [world.parlor("rps"), world.parlor("rps")]
    host = await serve(world, parlors=parlors[:1], database=database)
    both = load_config(world.write_config(parlors=parlors, database=database))
    other = Ownership(database["url"])
    with closing(other.connection):
        other.acquire([jids.bare(parlors[1]["jid"])])
        await host.supervisor.apply(both)
        assert len(host.supervisor.parlors) == 1
        other.leave()
    await host.supervisor.apply(both)
    assert len(host.supervisor.parlors) == 2


@ensureDeferred
async def test_health_blames_a_database_that_refuses_writes(world, postgres, monkeypatch):
    monkeypatch.setattr("frivolity.parlor.parlor.SAVE_UPTIME_SECONDS", 0)
    schema = postgres.new_schema()
    host = await serve(world, parlors=[world.parlor("rps")], database={"url": postgres.url(schema)})
    await until(lambda: not host._problem())
    postgres.execute("ALTER TABLE services RENAME TO away", schema)
    assert await until(host._problem) == "the store cannot be written"
    postgres.execute("ALTER TABLE away RENAME TO services", schema)
    await until(lambda: not host._problem())


@ensureDeferred
async def test_a_standbys_health_says_when_the_database_is_why(world, postgres):
    site = Website(world, {})
    database = {"url": postgres.url("a_schema_that_is_not_there")}
    site.path.write_text(
        yaml.safe_dump(yaml.safe_load(site.path.read_text()) | {"database": database})
    )
    standby = await world.run_host(site.path, wait=False)
    await until(lambda: standby._why_waiting)
    answer = await site.fetch("/healthz")
    assert (answer.code, answer.text) == (503, "standing by: the database cannot be used\n")


@ensureDeferred
async def test_a_read_does_not_wait_for_a_commit(world, database):
    def add_slowly(store):
        store.seats.add_line("table", 0, "ann", "hello")
        assert store.seats.chat("table") and may_commit.wait(15)

    def count_lines(store):
        return len(store.seats.chat("table"))

    host = await serve(world, parlors=[world.parlor("rps")], database=database)
    may_commit = Event()
    commit = host.store.run(add_slowly)
    assert await host.store.read(count_lines) == 0
    may_commit.set()
    await commit
    assert await host.store.read(count_lines) == 1


@ensureDeferred
async def test_a_host_that_may_have_been_replaced_shows_no_position(world, database, monkeypatch):
    parlor = world.parlor("tictactoe")
    host = await serve(world, parlors=[parlor], database=database)
    await until(lambda: not host._problem())
    x, o = await world.table(parlor["jid"], "x", "o")
    await start_game(x, o)
    with monkeypatch.context() as patch:
        patch.setattr(worker, "LEASE_SECONDS", 0)  # As on waking from a freeze.
        with pytest.raises(Fault) as refused:
            await x.ask("frivolity.get_moves", timeout=10)
    assert refused.value.code == Code.INTERNAL
    assert await x.ask("frivolity.get_moves")


@ensureDeferred
async def test_a_host_deletes_no_journal_of_another_hosts_parlor(world, postgres):
    def kept():
        return postgres.execute("SELECT id FROM games", schema)

    schema, parlor = postgres.new_schema(), world.parlor("rps")
    other = Ownership(postgres.url(schema))
    with closing(other.connection):
        other.acquire(["other@games.test"])
        for name, account in ("theirs", "other@games.test"), ("ours", jids.bare(parlor["jid"])):
            other.connection.execute(
                "INSERT INTO games (id, table_id, parlor, ruleset, started, ended)"
                " VALUES (?, 'table', ?, 'rps', 1, 2)",
                (name, account),
            )
    await serve(world, parlors=[parlor], database={"url": postgres.url(schema)}, keep_journals=1)
    await until(lambda: len(kept()) < 2)
    assert kept() == [("theirs",)]


@pytest.mark.parametrize("kind", ["run", "read"])
@pytest.mark.parametrize("is_replaced", [False, True])
def test_after_a_freeze_a_result_waits_until_ownership_is_confirmed(monkeypatch, is_replaced, kind):
    def confirm():
        if ownership.is_replaced:
            raise Lost("replaced")

    def hear_from_thread():
        function, *args = from_thread.get(timeout=30)
        function(*args)

    clock, from_thread, heard = Clock(), SimpleQueue(), []
    clock.callFromThread = lambda *call: from_thread.put(call)
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=clock.seconds))
    ownership = Ownership("postgresql://")
    ownership.confirm, ownership.is_replaced = confirm, False
    thread = worker.Worker(ownership, clock, heard.append)
    thread.start()
    thread.keep_alive()
    hear_from_thread()
    result = getattr(thread, kind)(lambda: "committed")
    result.addCallbacks(heard.append, lambda why: why.trap(StoreError))
    function, *args = from_thread.get(timeout=30)

    ownership.is_replaced = is_replaced
    clock.advance(15)
    function(*args)
    assert not heard and not thread.is_confirmed
    hear_from_thread()
    assert heard == ["replaced" if is_replaced else "committed"]
    thread.stop()


def test_without_the_extra_the_error_names_it(world, database, monkeypatch):
    for name in [each for each in sys.modules if each.startswith("frivolity.store.postgres")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r"frivolity\[postgres\]"):
        assemble(world.write_config(parlors=[world.parlor("rps")], database=database), None)
