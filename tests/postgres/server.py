"""A private PostgreSQL on loopback. `python -m tests.postgres.server COMMAND...` lends one."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from tests.wire.world import free_ports

PASSWORD = "open-sesame"

_numbers = itertools.count(1)


class Postgres:
    def __init__(self, fsync=False):
        """A killed server loses nothing without `fsync`: only a machine that stops does."""
        self.home = Path(tempfile.mkdtemp(prefix="frivolity-postgres-"))
        (self.port,) = free_ports(1)
        self._fsync = "on" if fsync else "off"
        self._as_user = ["setpriv", "--pdeathsig", "KILL"]
        if os.geteuid() == 0:
            shutil.chown(self.home, "nobody")
            self._as_user += ["--reuid", "nobody", "--regid", "nogroup", "--clear-groups"]
        (self.home / "password").write_text(PASSWORD)
        (self.home / "password").chmod(0o644)
        # Its collation is not by code point, as that of most real databases is not.
        locale = ["-E", "UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        login = ["-U", "frivolity", "-A", "scram-sha-256", "--pwfile", "password"]
        assert self._run("initdb", "--no-sync", *locale, *login).wait() == 0, self._log()
        # Another address of loopback stands for another machine.
        (rules,) = self.home.rglob("pg_hba.conf")
        rules.write_text(rules.read_text().replace("127.0.0.1/32", "127.0.0.0/8"))

    def __enter__(self):
        self.start()
        self.wait()
        return self

    def __exit__(self, *_):
        self.send_signal(signal.SIGCONT)
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.home)

    def start(self):
        options = {"listen_addresses": "127.0.0.1", "port": self.port, "fsync": self._fsync}
        options |= {"unix_socket_directories": "", "shared_buffers": "32MB"}
        self.process = self._run("postgres", *(f"--{k}={v}" for k, v in options.items()))

    def wait(self):
        while True:
            assert self.process.poll() is None, self._log()
            with suppress(psycopg.OperationalError):
                return self.execute("SELECT 1")
            time.sleep(0.05)

    def send_signal(self, number):
        """To all its processes, which are returned. The first is stopped so that it forks none."""
        self.process.send_signal(signal.SIGSTOP)
        family = psutil.Process(self.process.pid).children()
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.send_signal(number)
        self.process.send_signal(number)
        return family

    def kill(self):
        family = self.send_signal(signal.SIGKILL)
        self.process.wait()
        for each in family:
            with suppress(psutil.NoSuchProcess):
                while each.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)

    def url(self, schema="public", port=None):
        address = f"frivolity:{PASSWORD}@127.0.0.1:{port or self.port}"
        return f"postgresql://{address}/postgres?options=-csearch_path%3D{schema}"

    def new_schema(self):
        """To a host, it is as good as an empty database."""
        name = f"test{next(_numbers)}"
        self.execute(f"CREATE SCHEMA {name}")
        return name

    def execute(self, query, schema="public"):
        with psycopg.connect(self.url(schema), autocommit=True) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *options):
        folders = Path("/usr/lib/postgresql").glob("*/bin")
        newest = max(folders, key=lambda each: float(each.parent.name), default=Path())
        command = [*self._as_user, newest / program, "-D", "data", *options]
        with (self.home / "log").open("ab") as log:
            return subprocess.Popen(command, cwd=self.home, stdout=log, stderr=log)

    def _log(self):
        return (self.home / "log").read_text()


if __name__ == "__main__":
    with Postgres(fsync=True) as server:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": server.url()}))
