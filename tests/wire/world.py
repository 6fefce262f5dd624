"""A real Prosody on loopback, and hosts and players on it."""

import itertools
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import yaml
from twisted.internet import reactor, task
from twisted.internet.defer import maybeDeferred

from frivolity.bench.ports import free_ports
from frivolity.client.player import Player
from frivolity.config.basics import Account
from frivolity.config.host import Embedded
from frivolity.config.loading import load_config
from frivolity.host.embedded.folder import ServerFolder, lua_string
from frivolity.host.networks import Networks
from frivolity.plugin import assemble
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from tests.wire.guest import Guest, until

BIN = Path(sys.executable).parent
PASSWORD = "correct horse"
ADMIN = "admin@localhost"
# A test that times out ends its whole process, with no teardown.
DIES_WITH_US = ["setpriv", "--pdeathsig", "KILL"]

_numbers = itertools.count(1)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Prosody:
    """Set up like the embedded server, but run by the test, so that it can outlive a host."""

    def __init__(self, home, muc_options=""):
        self.port, self.component_port = free_ports(2)
        home.mkdir(exist_ok=True)
        settings = {
            "server": "embedded",
            "embedded": {"port": self.port, "component_port": self.component_port},
            "parlors": [{"jid": "unused@localhost", "game": "rps"}],
        }
        (home / "server.yaml").write_text(yaml.safe_dump(settings))
        self.config = load_config(home / "server.yaml")
        self.folder = ServerFolder(self.config.state_dir)
        self.folder.prepare(self.config)
        lua = self.folder.config_file
        identity = self.folder.path / "identity.pem"
        tls = f'ssl = {{certificate = "{identity}", key = "{identity}"}}'
        misnamed = f'VirtualHost "misnamed.localhost"\n{tls}\n'
        text = lua.read_text()
        if "muc_tombstones" in muc_options:
            text = text.replace("muc_tombstones = false", "")
        lua.write_text(text.replace('"muc"\n', f'"muc"\n{muc_options}\n') + misnamed)
        self.secret = self.folder.secret_for(Embedded.COMPONENT)
        self.certificate = self.folder.certificate
        self.log = home / "prosody.log"
        self.process = None

    def register(self, name, password=PASSWORD):
        self.folder.set_password(name, password)

    def lift_limits(self, accounts):
        """From its next start, as docs/servers.md asks for the parlors' accounts."""
        lua = self.folder.config_file
        listed = "".join(f"{lua_string(jids.bare(each))}, " for each in accounts)
        lua.write_text(
            lua.read_text().replace("unlimited_jids = { ", f"unlimited_jids = {{ {listed}")
        )

    def start(self):
        command = [*DIES_WITH_US, "prosody", "-F", "--config"]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen([*command, self.folder.config_file], stdout=log)
        while not (is_listening(self.port) and is_listening(self.component_port)):
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.02)

    def kill(self):
        self.process.kill()
        self.process.wait()


class HostProcess:
    """`twistd volity-parlor`, for tests that kill or signal it."""

    def __init__(self, path):
        self.path = path
        self.log = path.with_suffix(".log")
        self.process = None
        self.twistd = [BIN / "twistd"]

    def start(self):
        command = [*self.twistd, "-n", "--pidfile=", "volity-parlor", "-c", self.path]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*DIES_WITH_US, *command], stdout=log, stderr=log, env=_environment()
            )

    def kill(self):
        self.process.kill()
        self.process.wait()


class World:
    """What one test has started, in one mode: `client` or `component`."""

    def __init__(self, server, home, mode):
        self.server = server
        self.home = home
        self.mode = mode
        self._services = []
        self._processes = []

    def account(self, name, mode=None):
        """The `jid` and `password` keys for a parlor or another service, under a new name."""
        name = f"{name}{next(_numbers)}"
        if (mode or self.mode) == "component":
            return {"jid": f"{name}@{Embedded.COMPONENT}/volity"}
        self.server.register(name)
        return {"jid": f"{name}@localhost/volity", "password": PASSWORD}

    def parlor(self, game, **keys):
        return {**self.account("parlor"), "game": game, "bot_pause": 0, **keys}

    def write_config(self, name="host", **keys):
        """A file for a host on this server. Only one running host can have the component."""
        server = self.server
        settings = {
            "server": {
                "host": "127.0.0.1",
                "port": server.port,
                "ca_file": str(server.certificate),
            },
            "muc": Embedded.MUC,
            "admins": [ADMIN],
            "state_dir": name,
            "limits": {"calls_per_second": 10_000},
        }
        if self.mode == "component":
            link = {"port": server.component_port, "secret": server.secret}
            settings["component"] = {"domain": Embedded.COMPONENT, **link}
        path = self.home / f"{name}.yaml"
        settings = {key: value for key, value in (settings | keys).items() if value is not None}
        path.write_text(yaml.safe_dump(settings))
        return path

    async def run_host(self, path, wait=True):
        """A host in this process, where the test can look into it."""
        host = assemble(path, reactor)
        self._services.append(host)
        host.startService()
        if wait:
            await until(
                lambda: all(each.link.is_up for each in host.supervisor.by_account.values())
            )
        return host

    async def spawn_host(self, path):
        host = HostProcess(path)
        self._processes.append(host)
        await self.start(host)
        return host

    async def start(self, host):
        """Start a `HostProcess`, or start it again, and wait until all its accounts answer."""
        host.start()
        probe = await self.player("probe")
        for account in load_config(host.path).services().values():
            await self.reach(probe, account.jid)
        await probe.stopService()

    async def reach(self, player, jid):
        for _ in range(600):
            try:
                return await player.info_of(jid)
            except Fault:
                await task.deferLater(reactor, 0.05)
        raise AssertionError(f"{jid} does not answer")

    def network(self, jid):
        self.server.register(jid.partition("@")[0])
        config = load_config(self.write_config("player", parlors=[self.parlor("rps")]))
        return Networks(config, reactor).of(Account(jid, PASSWORD, server=config.server))

    async def player(self, name="player", kind=Player):
        """Log in to a new account or, given a full JID, as that."""
        jid = name if "@" in name else f"{name}{next(_numbers)}@localhost/desk"
        player = kind(jid, self.network(jid))
        self._services.append(player)
        player.startService()
        await until(lambda: player.link.is_up)
        return player

    async def admin(self):
        return await self.player(f"{ADMIN}/{next(_numbers)}")

    async def table(self, parlor, *seats):
        """Open a table at a parlor's JID, and return a new `Guest` in each of these seats."""
        players = [await self.player() for _ in seats]
        room = await players[0].ask(parlor, "volity.new_table")
        guests = [await Guest.join(player, room) for player in players]
        for guest, seat in zip(guests, seats, strict=True):
            await guest.ask("volity.sit", guest.player.jid, seat)
        return guests

    async def close(self):
        for service in reversed(self._services):
            if service.running:
                await maybeDeferred(service.stopService)
        for host in self._processes:
            host.kill()
            print(host.log.read_text())


def _environment():
    """Tests name rulesets of their own as `tests.wire.something:Class`."""
    return {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
