"""Two hosts under twistd, with one PostgreSQL and one Prosody.

A takeover follows `IDLE_SECONDS` after a freeze, and `REVIEW_SECONDS` after a death.
"""

import shutil
import signal
from contextlib import closing, nullcontext, suppress
from http.client import HTTPConnection

import pytest
import pytest_twisted
from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task
from twisted.internet.defer import Deferred

from frivolity.protocol.errors import Code, Fault, Refusal
from tests.postgres.proxy import LossyProxy
from tests.postgres.server import PASSWORD
from tests.wire.guest import PATIENCE, start_game, until
from tests.wire.world import HostProcess, free_ports

component_only = pytest.mark.parametrize("mode", ["component"])
CELLS = [0, 3, 1, 4, 2]


class Pair:
    """A game of Tic-tac-toe after one move, on the `first` host, which leads the `second`."""

    def __init__(self, world, postgres):
        self.world, self.postgres = world, postgres
        self.schema = postgres.new_schema()
        self.proxy = LossyProxy(postgres.port)
        self.parlor = world.parlor("tictactoe")
        self.first = self._host("first", self.proxy.port)
        self.second = self._host("second", postgres.port)
        self.played = 0

    async def start(self):
        await self.world.start(self.first)
        self.second.start()
        await until(lambda: len(self.shards()) == 2 and all(self.shards()))
        await until(lambda: self.health(self.second) == [200, 200])
        self.guests = await self.world.table(self.parlor["jid"], "x", "o")
        assert self.guests[0].room.jid[0] in self.shards()[0]
        await start_game(*self.guests)
        await self.move()
        [(self._first_session,)] = self.postgres.execute(
            "SELECT pid FROM pg_stat_activity"
            " WHERE application_name IN (SELECT 'frivolity ' || id FROM hosts WHERE number = 1)",
            self.schema,
        )

    def shards(self):
        rows = self.postgres.execute("SELECT shards FROM hosts ORDER BY number", self.schema)
        return [shards for (shards,) in rows]

    def health(self, host):
        statuses = []
        for port in host.ports:
            with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as site:
                site.request("GET", "/healthz")
                statuses.append(site.getresponse().status)
        return statuses

    async def move(self):
        await self.guests[self.played % 2].ask("game.mark", CELLS[self.played])
        self.played += 1

    async def await_takeover(self):
        """Until the second host holds everything, and the table answers."""
        await until(lambda: [*map(len, self.shards())] == [33])
        await until(lambda: self.health(self.second) == [200, 200])
        await self.await_answer()

    async def await_answer(self):
        deadline = reactor.seconds() + PATIENCE
        while True:
            with suppress(Fault, Refusal):
                return await self.guests[0].ask("frivolity.get_moves", timeout=0.5)
            assert reactor.seconds() < deadline, "waited in vain"
            await task.deferLater(reactor, 0.05)

    def first_session_was_ended_for_it(self):
        """PostgreSQL logs that, and not a session that closes by itself."""
        log = (self.postgres.home / "log").read_text()
        return f"[{self._first_session}] FATAL:  terminating connection due to" in log

    async def finish(self):
        await until(lambda: all(guest.is_current for guest in self.guests))
        while self.played < len(CELLS):
            await self.move()
        for guest in self.guests:
            await guest.hear("volity.end_game")
        query = "SELECT entry::json->>3 FROM journal WHERE number > 0 ORDER BY number"
        assert self.postgres.execute(query, self.schema) == [(f"[{n}]",) for n in CELLS]
        for host in (self.first, self.second):
            log = host.log.read_text()
            assert "Traceback" not in log and PASSWORD not in log

    def _host(self, name, database_port):
        port, monitor = free_ports(2)
        web = {"port": port, "guests": False, "monitor": {"port": monitor}}
        database = {"url": self.postgres.url(self.schema, database_port)}
        path = self.world.write_config(name, parlors=[self.parlor], web=web, database=database)
        host = HostProcess(path)
        host.ports = port, monitor
        return host


@pytest_twisted.async_yield_fixture()
async def pair(world, postgres):
    pair = Pair(world, postgres)
    try:
        await pair.start()
        yield pair
    finally:
        for host in (pair.second, pair.first):
            if host.process:
                host.kill()
                print(host.log.read_text())
        pair.proxy.close()


@ensureDeferred
async def test_the_other_takes_over_from_a_dead_host_without_waiting_for_a_timeout(pair):
    pair.first.kill()
    shutil.rmtree(pair.world.home / "first")
    await pair.await_takeover()
    assert not pair.first_session_was_ended_for_it()
    await pair.finish()


@ensureDeferred
async def test_a_frozen_host_is_replaced_and_harms_nothing_when_it_wakes(pair):
    pair.first.process.send_signal(signal.SIGSTOP)
    # It will find this move, which its player has long given up, waiting in its socket.
    with pytest.raises(Fault):
        await pair.guests[1].ask("game.mark", 8, timeout=0.1)
    await pair.await_takeover()
    assert pair.first_session_was_ended_for_it()
    await until(lambda: all(guest.is_current for guest in pair.guests))
    await pair.move()
    logins = pair.first.log.read_text().count("is connected")

    pair.first.process.send_signal(signal.SIGCONT)
    await until(lambda: len(pair.shards()) == 2 and all(pair.shards()))
    await until(lambda: pair.health(pair.first) == [200, 200])
    await pair.await_answer()
    await pair.finish()
    assert pair.first.log.read_text().count("is connected") == logins
    assert "is down" not in pair.second.log.read_text()

    pair.second.kill()
    await until(lambda: pair.first.log.read_text().count("is connected") > logins)


@component_only
@ensureDeferred
async def test_stopping_the_serving_host_hands_over(pair):
    pair.first.process.terminate()
    await pair.await_takeover()
    assert not pair.first_session_was_ended_for_it()
    await pair.finish()
    assert pair.first.process.wait() == -signal.SIGTERM


@component_only
@ensureDeferred
async def test_a_move_whose_commit_or_answer_is_lost_is_neither_dropped_nor_doubled(pair):
    pair.second.kill()
    await until(lambda: len(pair.shards()) == 1)
    for lose in ("answer", "commit"):
        pair.proxy.lose, pair.proxy.of = lose, b"INTO journal"
        with pytest.raises(Fault) if lose == "commit" else nullcontext():
            await pair.move()
        assert pair.proxy.lose is None
    await pair.finish()


@component_only
@ensureDeferred
async def test_moves_are_refused_while_postgres_is_dead_and_the_same_host_goes_on(pair):
    pair.postgres.kill()
    try:
        await until(lambda: pair.health(pair.first) == [503, 503])
        with pytest.raises(Fault) as refused:
            await pair.move()
        assert refused.value.code == Code.INTERNAL
    finally:
        pair.postgres.start()
        pair.postgres.wait()
    await until(lambda: pair.health(pair.first) == [200, 200])
    await pair.finish()
    assert "stopped serving" not in pair.first.log.read_text() + pair.second.log.read_text()


@component_only
@ensureDeferred
async def test_a_move_waits_for_a_frozen_postgres_and_the_host_does_not(pair):
    pair.postgres.send_signal(signal.SIGSTOP)
    try:
        moving = Deferred.fromCoroutine(pair.move())
        await until(lambda: pair.health(pair.first) == [503, 503])
        assert not moving.called
    finally:
        pair.postgres.send_signal(signal.SIGCONT)
    await moving
    await until(lambda: pair.health(pair.first) == [200, 200])
    await pair.finish()


@component_only
@ensureDeferred
async def test_both_hosts_stop_though_postgres_is_frozen(pair):
    pair.postgres.send_signal(signal.SIGSTOP)
    try:
        for host in (pair.first, pair.second):
            host.process.terminate()
        await until(lambda: pair.first.process.poll() and pair.second.process.poll())
    finally:
        pair.postgres.send_signal(signal.SIGCONT)
    assert "Traceback" not in pair.first.log.read_text() + pair.second.log.read_text()
