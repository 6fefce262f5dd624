"""What the club's soak runs on: Prosody, PostgreSQL, three hosts, and the manual's nginx."""

import re
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from datetime import datetime

import psycopg
from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.task import LoopingCall
from twisted.internet.threads import deferToThread

from frivolity.cli.common import CommandError
from frivolity.cli.operations import operator
from frivolity.cli.stores import open_store
from frivolity.config.loading import load_config
from frivolity.store.database import StoreError
from tests.browser.deployment import NGINX, ROOT, replace
from tests.postgres.server import Postgres
from tests.soak.site import PATIENCE, sleep
from tests.wire.guest import until
from tests.wire.world import DIES_WITH_US, HostProcess, Prosody, World, free_ports

HOSTS = 3
LOOK_SECONDS = 0.1
TERMS = {"bank": 900, "increment": 0}


class Host(HostProcess):
    @property
    def name(self):
        return self.path.stem

    def start(self):
        self._read_to, self._id = self.log.stat().st_size if self.log.exists() else 0, ""
        super().start()

    @property
    def id(self):
        """That of its row, while it says that it serves."""
        with self.log.open("rb") as log:
            log.seek(self._read_to)
            lines = log.read().rpartition(b"\n")[0]
        self._read_to += len(lines)
        for row in re.findall(r"now serving, as (\w+)|has stopped serving", lines.decode()):
            self._id = row
        return self._id

    def stop(self):
        self.process.send_signal(signal.SIGCONT)
        self.kill()


class Club(ExitStack):
    def __init__(self, home):
        super().__init__()
        self.home, self.hosts = home, []
        self.shards, self.games_in_play = {}, 0
        """As the database last had them. The shards are by their host's id."""
        self._connection, self._asking, self._is_closed = None, DeferredLock(), False
        self.callback(setattr, self, "_is_closed", True)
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
        looking = LoopingCall(lambda: Deferred.fromCoroutine(self._look()))
        looking.start(LOOK_SECONDS)
        self.callback(looking.stop)

    def note(self, event):
        with (self.home / "faults.log").open("a") as log:
            print(datetime.now().isoformat(timespec="milliseconds"), event, file=log)

    def add_members(self, count):
        """The token of each one's session."""
        self._names = [f"Player {n}" for n in range(count)]
        with operator(self._config) as command:
            for name in self._names:
                command.call("add_member", name=name)
        accounts = self.postgres.execute("SELECT account FROM people ORDER BY name")
        with closing(open_store(self._config)) as store, store.transaction():
            return [store.people.start_session(account, time.time()) for (account,) in accounts]

    async def begin_swiss(self):
        """By the operator's command, which fails while the database is away."""
        plan = {"name": "Cup", "game": "tictactoe", "format": "swiss", "terms": TERMS}
        plan |= {"players": self._names, "rounds": max(len(self._names) // 2 - 1, 1)}

        def begin():
            with suppress(CommandError, StoreError), operator(self._config) as command:
                command.call("create_tournament", **plan, starts=time.time())

        await deferToThread(begin)

    async def ask(self, query):
        """It waits for a database that is away."""
        while not self._is_closed:
            with suppress(psycopg.OperationalError):
                return await self._asking.run(deferToThread, self._execute, query)
            await sleep(LOOK_SECONDS)
        return []

    def _execute(self, query):
        if not self._connection or self._connection.closed:
            self._connection = psycopg.connect(self.postgres.url(), autocommit=True)
        cursor = self._connection.execute(query)
        return cursor.fetchall() if cursor.description else None

    async def _look(self):
        games = "SELECT count(*) FROM games WHERE ended IS NULL"
        rows = await self.ask(f"SELECT id, shards, ({games}) FROM hosts")
        self.shards = {host: shards for host, shards, _ in rows}
        self.games_in_play = rows[0][2] if rows else 0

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
