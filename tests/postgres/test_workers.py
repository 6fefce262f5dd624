"""`workers: 2` under twistd, with its embedded server."""

import signal

import psutil
import pytest
import yaml
from pytest_twisted import ensureDeferred

from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from tests.postgres.test_club import play
from tests.web.caller import Website
from tests.wire.guest import until
from tests.wire.world import HostProcess, free_ports

PARLOR = "tictactoe@games.localhost"


@pytest.fixture
def mode():
    return "component"


def test_workers_need_a_database(world):
    with pytest.raises(ConfigError, match=r"workers: .*add `database:`"):
        load_config(world.write_config(parlors=[world.parlor("rps")], workers=2))


@ensureDeferred
async def test_a_tables_sockets_are_its_workers_and_a_killed_worker_comes_back(world, postgres):
    def shards():
        return [it for (it,) in postgres.execute("SELECT shards FROM hosts ORDER BY 1", schema)]

    def workers():
        return [
            it for it in psutil.Process(host.process.pid).children() if "--worker" in it.cmdline()
        ]

    def holder_of(tab):
        ends = lambda it: [each.raddr and each.raddr.port for each in it.net_connections()]  # noqa: E731
        return [it for it in workers() if tab.transport.getHost().port in ends(it)]

    async def come(table, cookie=""):
        tab = await site.tab(cookie, table=table)
        await tab.join(table)
        return tab

    site, schema, (port, component_port) = Website(world, {}), postgres.new_schema(), free_ports(2)
    settings = {
        "server": "embedded",
        "embedded": {"port": port, "component_port": component_port},
        "database": {"url": postgres.url(schema)},
        "workers": 2,
        "web": {"port": site.port},
        "parlors": [{"jid": PARLOR, "game": "tictactoe"}],
    }
    site.path.write_text(yaml.safe_dump(settings))
    (host := HostProcess(site.path)).start()
    try:
        await until(lambda: host.log.read_text().count("Play at") == 2 and all(shards()), 90)
        table = await (await site.tab()).ok("new_table", parlor=PARLOR)
        tabs = [await come(table) for _ in range(8)]
        (holder,) = {each for tab in tabs for each in holder_of(tab)}
        for tab in tabs[:2]:
            await tab.ok("call", method="volity.sit", args=[tab.me["jid"]])
        for tab in tabs[:2]:
            await tab.ok("call", method="volity.ready", args=[])
        await play(tabs, 0, 3)

        holder.kill()
        await until(lambda: host.log.read_text().count("Play at") == 3 and all(shards()), 90)
        await until(lambda: sorted(map(len, shards())) == [16, 17])
        tabs = [await come(table, each.cookie) for each in tabs[:2]]
        await play(tabs, 1, 4, 2)
        await until(lambda: tabs[1].latest("table")["game"]["ending"])

        family = psutil.Process(host.process.pid).children()
        host.process.terminate()
        assert await until(host.process.poll, 60) == -signal.SIGTERM
        assert not any(each.is_running() for each in family)
        assert "Traceback" not in host.log.read_text()
    finally:
        site.hang_up()
        host.kill()
        print(host.log.read_text())
