"""What the club's soak runs on: Prosody, PostgreSQL, three hosts, and the manual's nginx."""

import re
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, closing, suppress

import psycopg
from twisted.internet.threads import deferToThread

from frivolity.cli.operations import operator
from frivolity.cli.stores import open_store
from frivolity.config.loading import load_config
from tests.browser.deployment import NGINX, ROOT, replace
from tests.postgres.server import Postgres
from tests.soak.site import PATIENCE, sleep
from tests.wire.guest import until
from tests.wire.world import DIES_WITH_US, HostProcess, Prosody, World, free_ports

HOSTS = 3
ROUNDS = 7
TERMS = {"bank": 900, "increment": 0}


class Host(HostProcess):
    is_struck = False

    def start(self):
        self._log_start = self.log.stat().st_size if self.log.exists() else 0
        super().start()

    @property
    def id(self):
        """That of its row, while it says that it serves."""
        log = self.log.read_bytes()[self._log_start :].decode().rpartition("has stopped serving")[2]
        return "".join(re.findall(r"now serving, as (\w+)", log)[-1:])

    def stop(self):
        self.process.send_signal(signal.SIGCONT)
        self.kill()


class Club(ExitStack):
    def __init__(self, home):
        super().__init__()
        self.home, self.hosts = home, []
        self.port, *self._ports = free_ports(1 + HOSTS)
        self.url = f"http://127.0.0.1:{self.port}"

    async def open(self):
        """The last host passes sockets on itself, and the others redirect nginx."""
        self.postgres = self.enter_context(Postgres())
        (server := Prosody(self.home / "server")).start()
        self.callback(server.kill)
        world = World(server, self.home, "component")
        keys = {
            "parlors": [world.parlor("tictactoe", cleanup_timeout=5)],
            "bookkeeper": world.account("books"),
            "database": {"url": self.postgres.url()},
        }
        for number, port in enumerate(self._ports, 1):
            web = {"port": port, "url": self.url, "behind_proxy": True, "redirects": number < HOSTS}
            self.hosts.append(host := Host(world.write_config(f"host{number}", web=web, **keys)))
            host.start()
            self.callback(host.stop)
        self._config = load_config(self.hosts[0].path)
        self._start_nginx()
        await until(lambda: all(each.id for each in self.hosts), PATIENCE)

    def add_members(self, count):
        """The token of each one's session."""
        self._names = [f"Player {n}" for n in range(count)]
        with operator(self._config) as command:
            for name in self._names:
                command.call("add_member", name=name)
        accounts = self.postgres.execute("SELECT account FROM people ORDER BY name")
        with closing(open_store(self._config)) as store, store.transaction():
            return [store.people.start_session(account, time.time()) for (account,) in accounts]

    def begin_swiss(self):
        plan = {"name": "Cup", "game": "tictactoe", "format": "swiss", "terms": TERMS}
        rounds = min(ROUNDS, len(self._names) // 2)
        with operator(self._config) as command:
            made = command.call("create_tournament", **plan, rounds=rounds, players=self._names)
            command.call("start_tournament", id=made.id)

    async def ask(self, query):
        """It waits for a database that is away."""
        while True:
            with suppress(psycopg.OperationalError):
                return await deferToThread(self.postgres.execute, query)
            await sleep(0.2)

    def complaints(self):
        """The errors in the hosts' logs. An outage warrants none, but for refused moves."""
        return [
            f"{host.log.name}: {line}"
            for host in self.hosts
            for line in host.log.read_text().splitlines()
            if re.search(r"#(error|critical)]", line)
            and not re.search(r"(refused|calls): .*SQL", line)
        ]

    def _start_nginx(self):
        manual = (ROOT / "docs" / "hosts.md").read_text()
        upstream, locations = re.findall(r"```nginx\n(.*?)```", manual, re.S)
        servers = "".join(f"server 127.0.0.1:{port} max_fails=0;" for port in self._ports)
        upstream = replace(upstream, r"(server 10\.[^;]*;\s*)+", servers)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        parts = {
            "events": "events {}",
            "temporary": " ".join(f"{kind}_temp_path {self.home}/{kind};" for kind in kinds),
            "server": f"{upstream} server {{ listen 127.0.0.1:{self.port}; {locations} }}",
        }
        (path := self.home / "nginx.conf").write_text(NGINX.format(home=self.home, **parts))
        log = self.enter_context((self.home / "nginx.log").open("w"))
        command = [shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-c", path]
        nginx = self.enter_context(subprocess.Popen([*DIES_WITH_US, *command], stderr=log))
        self.callback(nginx.kill)
