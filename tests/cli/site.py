"""A daemon with the embedded server, and the commands that an operator runs beside it."""

import signal
import subprocess
import time

import psutil
import yaml
from twisted.internet import reactor

from frivolity.client.player import Player
from frivolity.config.basics import Account
from frivolity.config.loading import load_config
from frivolity.host.networks import Networks
from tests.wire.guest import until
from tests.wire.world import BIN, free_ports


class Site:
    """Its folder's name would break any Lua, shell or URI that took it for more than text."""

    def __init__(self, home):
        self.home = home / 'a "b" $c \\d ?é'
        self.home.mkdir()
        self.path = self.home / "host.yaml"
        self.pidfile = self.home / "twistd.pid"
        self.port, component_port = free_ports(2)
        self.settings = {
            "server": "embedded",
            "embedded": {"port": self.port, "component_port": component_port},
            "parlors": [
                {"jid": "rps@localhost/volity", "game": "rps", "password": "hunter2"},
                {"jid": "ttt@games.localhost/volity", "game": "tictactoe"},
            ],
        }
        self.write()

    def write(self, **keys):
        self.path.write_text(yaml.safe_dump(self.settings | keys))

    def run(self, program, *args, **options):
        command = [BIN / program, *args]
        return subprocess.run(command, cwd=self.home, capture_output=True, text=True, **options)

    def twistd(self, **options):
        return self.run(
            "twistd",
            "--rundir",
            "/",
            "--pidfile",
            self.pidfile,
            "-l",
            self.home / "log",
            "volity-parlor",
            "-c",
            "host.yaml",
            **options,
        )

    def admin(self, *args, **options):
        return self.run("frivolity", "admin", "-c", "host.yaml", *args, **options)

    def start(self):
        started = self.twistd()
        assert started.returncode == 0, started.stderr
        self.daemon = psutil.Process(int(self.pidfile.read_text()))
        eventually(lambda: self.admin("status").returncode == 0)

    def stop(self, how=signal.SIGTERM):
        family = [self.daemon, *self.daemon.children()]
        self.daemon.send_signal(how)
        eventually(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


async def log_in(site, name, password):
    account = Account(f"{name}@localhost/desk", password, server="embedded")
    player = Player(account.jid, Networks(load_config(site.path), reactor).of(account))
    player.startService()
    await until(lambda: player.link.is_up)
    return player
