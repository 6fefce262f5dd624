"""A host with its embedded server, in a process of its own."""

import time
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import yaml

from frivolity.config.loading import load_config
from frivolity.host.embedded.folder import ServerFolder
from tests.wire.world import ADMIN, PASSWORD, HostProcess, free_ports

GAMES = {
    **{name: name for name in ("tictactoe", "rps", "chess", "backgammon", "hearts", "werewolf")},
    **{name: name for name in ("checkers", "reversi", "go")},
    "fourinarow": "fourinarow",
    "liarsdice": "liarsdice",
    "spades": "spades",
    "lottery": "tests.browser.plain_games:Lottery",
    "knockout": "tests.browser.plain_games:Knockout",
    "riddle": "tests.browser.plain_games:Riddle",
}


class Site:
    """It has the accounts `admin` and `ann`, and its parlors are `NAME@localhost`."""

    tracebacks = 0
    """How many its log must have at the end."""

    def __init__(self, home, games=GAMES, **web):
        port, client_port, component_port = free_ports(3)
        self.url = f"http://127.0.0.1:{port}"
        self.path = home / "site.yaml"
        settings = {
            "server": "embedded",
            "embedded": {"port": client_port, "component_port": component_port},
            "admins": [ADMIN],
            "bookkeeper": {"jid": "bookkeeper@localhost/volity"},
            "limits": {"calls_per_second": 1000},
            "web": {
                "port": port,
                "messages_per_second": 1000,
                "tables_per_minute": 1000,
                "sign_ins_per_minute": 1000,
                **web,
            },
            "parlors": [
                {"jid": f"{name}@localhost/volity", "game": game, "bot_pause": 0}
                for name, game in games.items()
            ],
        }
        self.path.write_text(yaml.safe_dump(settings))
        self.config = load_config(self.path)
        folder = ServerFolder(self.config.state_dir)
        folder.prepare(self.config)
        for name in ("admin", "ann", "cal"):
            folder.set_password(name, PASSWORD)
        self._host = HostProcess(self.path)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        assert self.log.count("Traceback") == self.tracebacks, self.log

    @property
    def log(self):
        return self._host.log.read_text()

    def start(self):
        self._host.start()
        deadline = time.monotonic() + 60
        while not self._is_healthy():
            assert self._host.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.1)

    def stop(self):
        self._host.process.terminate()
        self._host.process.wait()

    def kill(self):
        self._host.kill()

    def _is_healthy(self):
        try:
            with build_opener(ProxyHandler({})).open(f"{self.url}/healthz"):
                return True
        except (URLError, ConnectionError):
            return False
