"""The host that is measured, and the server that it is on."""

import json
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from time import process_time
from typing import Any, Literal, NamedTuple

import psutil

from frivolity.bench.ports import free_ports
from frivolity.config.basics import Account
from frivolity.config.host import Config, Embedded
from frivolity.config.loading import load_config
from frivolity.host.embedded import prosody
from frivolity.host.embedded.folder import ServerFolder
from frivolity.runtime.files import write_private
from frivolity.runtime.preflight import CannotStart
from frivolity.store.database import lock_folder

Mode = Literal["component", "client"]

_NO_LIMIT = 10**8
_SITE_LIMITS = (
    "sessions",
    "sessions_per_address",
    "tables_per_address",
    "messages_per_second",
    "tables_per_minute",
)
_CLOCKS = {"bank": 3600, "increment": 2}
_DIE_WITH_US = ["setpriv", "--pdeathsig", "KILL"]
_TWISTD = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]


class Usage(NamedTuple):
    host_cpu: float
    host_bytes: int
    server_cpu: float
    """0 unless the server is the testbed's own."""
    own_cpu: float
    each_hosts_cpu: dict[int, float]
    """By process id."""
    database_cpu: float | None
    """Of a PostgreSQL on this machine."""


class Testbed(ExitStack):
    """Borrows logins from the operator's file, if there is one, but none of its state."""

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home = home
        self.path = home / "host.yaml"
        self._server: psutil.Popen | None = None
        self._database: dict[str, Any] = {}
        self._postgres: psutil.Process | None = None
        self.hosts = 1

    def use_database(self, url: str, hosts: int = 1) -> None:
        """It must be empty, and is left with the benchmark's games in it."""
        from frivolity.store.postgres import schema
        from frivolity.store.postgres.connection import PostgresConnection

        with closing(PostgresConnection(url).open()) as connection:
            schema.require_empty(connection)
            query = "SELECT pg_backend_pid(), inet_server_addr() = inet_client_addr() IS NOT FALSE"
            session, is_local = connection.execute(query).fetchone()
            with suppress(psutil.Error):
                if is_local and (process := psutil.Process(session)).name() == "postgres":
                    self._postgres = process.parent()
        self._database, self.hosts = {"database": {"url": url}, "workers": hosts}, hosts

    def set_up(
        self,
        source: Config | None,
        game: str,
        mode: Mode,
        has_site: bool,
        has_clocks: bool,
        is_listed: bool = False,
    ) -> Config:
        """A parlor that `is_listed` is on the front page, with a bookkeeper for its results."""
        if source and not source.embedded:
            # Its host must not be running, since we log in as it does.
            self.enter_context(lock_folder(source.state_dir))
        durability = (source or Config).durability
        if not source or source.embedded:
            source = self._run_embedded_server()
        limits = ("tables_per_parlor", "tables_per_player", "calls_per_second")
        settings = {
            "state_dir": "state",
            "durability": durability,
            **self._database,
            "limits": dict.fromkeys(limits, _NO_LIMIT),
            **self._logins(source, mode),
        }
        settings["parlors"][0] |= {"game": game, "visible": is_listed, "cleanup_timeout": _NO_LIMIT}
        if is_listed:
            settings["bookkeeper"] = {"jid": f"bench-books@{settings['component']['domain']}"}
        if has_clocks:
            settings["parlors"][0]["terms"] = _CLOCKS
        if has_site:
            settings["web"] = {"port": free_ports(1)[0], **dict.fromkeys(_SITE_LIMITS, _NO_LIMIT)}
        write_private(self.path, json.dumps(settings, ensure_ascii=False).encode())
        self.start_host()
        return load_config(self.path)

    @property
    def is_private(self) -> bool:
        """Whether the server, and whatever is left on it, goes when the testbed does."""
        return self._server is not None

    def start_host(self) -> None:
        self._host = self.run([*_TWISTD, "-n", "--pidfile=", "volity-parlor", "-c", str(self.path)])

    def kill_host(self) -> None:
        for each in self._workers():
            each.kill()
        _end(self._host)

    def usage(self) -> Usage:
        server_cpu = sum(self._server.cpu_times()[:2]) if self._server else 0
        hosts = {each.pid: sum(each.cpu_times()[:2]) for each in self._workers()}
        host_cpu = sum(self._host.cpu_times()[:2]) + sum(hosts.values())
        host_bytes = sum(each.memory_info().rss for each in (self._host, *self._workers()))
        database_cpu = _family_cpu(self._postgres) if self._postgres else None
        return Usage(host_cpu, host_bytes, server_cpu, process_time(), hosts, database_cpu)

    def log(self) -> str:
        return (self._home / "log").read_text(errors="replace")

    def run(self, command: list[str]) -> psutil.Popen:
        log = self.enter_context((self._home / "log").open("ab"))
        process = psutil.Popen(
            [*_DIE_WITH_US, *command], stdout=log, stderr=subprocess.STDOUT, start_new_session=True
        )
        self.callback(_end, process)
        return process

    def _workers(self) -> list[psutil.Process]:
        return self._host.children() if self.hosts > 1 else []

    def _run_embedded_server(self) -> Config:
        ports = dict(zip(("port", "component_port"), free_ports(2), strict=True))
        parlor = {"jid": f"bench@{Embedded.DOMAIN}", "game": "rps"}
        path = self._home / "server.yaml"
        path.write_text(json.dumps({"server": "embedded", "embedded": ports, "parlors": [parlor]}))
        config = load_config(path)
        prosody.prepare(config)
        lua = ServerFolder(config.state_dir).config_file
        self._server = self.run(["prosody", "-F", "--config", str(lua)])
        return config

    def _logins(self, source: Config, mode: Mode) -> dict[str, Any]:
        folder = ServerFolder(source.state_dir)

        def login(account: Account) -> dict[str, Any]:
            server, password = folder.login(source, account)
            address = {key: str(value) for key, value in vars(server).items() if value}
            return {"jid": account.jid, "password": password, "server": address}

        if not (source.operator and source.parlors):
            raise CannotStart("the file needs a parlor, and an `operator:` account to play as")
        logins: dict[str, Any] = {"muc": source.parlors[0].muc, "operator": login(source.operator)}
        if mode == "client":
            for parlor in source.parlors:
                if not source.is_on_component(parlor.jid):
                    return logins | {"parlors": [login(parlor)]}
        elif link := source.component:
            secret = link.secret or folder.secret_for(link.domain)
            component = {
                "domain": link.domain,
                "host": link.host,
                "port": link.port,
                "secret": secret,
            }
            return logins | {"component": component, "parlors": [{"jid": f"bench@{link.domain}"}]}
        raise CannotStart(f"the file has no {mode} link to measure: choose the other --mode")


def _family_cpu(parent: psutil.Process) -> float:
    """Its own, and that of its children, ended or not."""
    seconds = sum(parent.cpu_times()[:4])
    for child in parent.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return float(seconds)


def _end(process: psutil.Popen) -> None:
    if process.poll() is None:
        process.kill()
        process.wait()
