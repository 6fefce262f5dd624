"""A host in a process of its own, on a Prosody that outlives it, with bot members to play at it."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from frivolity.bench.testbed import Testbed
from frivolity.cli.operations import operator
from frivolity.client.api import ApiClient
from frivolity.config.loading import load_config

FRIVOLITY = str(Path(sys.executable).with_name("frivolity"))


class Site:
    def __init__(self, home, bed, games, default_limits):
        self.home, self.bed, self.path = home, bed, home / "host.yaml"
        bed.set_up(None, games[0], "component", has_site=True, has_clocks=False, is_listed=True)
        bed.kill_host()
        settings = json.loads(self.path.read_text())
        domain = settings["component"]["domain"]
        settings["parlors"] = [{"jid": f"{game}@{domain}", "game": game} for game in games]
        if default_limits:
            del settings["limits"]
            settings["web"] = {"port": settings["web"]["port"]}
        else:
            settings["web"]["tables_per_address"] = 1000
        self.path.write_text(json.dumps(settings))
        self.config = load_config(self.path)
        self.config.state_dir.mkdir(exist_ok=True)
        self.url = f"http://127.0.0.1:{self.config.web.port}"

    def add_bots(self, names):
        """The token of each."""
        with operator(self.config) as site:
            for name in names:
                site.call("add_member", name=name, is_bot=True)
            return {name: site.call("make_token", who=name).token for name in names}

    def start(self):
        seen = self.bed.log().count("Play at")
        self.bed.start_host()
        for _ in range(1200):
            if self.bed.log().count("Play at") > seen:
                return
            time.sleep(0.1)
        raise AssertionError(self.bed.log())

    def client(self, token):
        return ApiClient(self.url, token)

    def export(self):
        lines = subprocess.check_output([FRIVOLITY, "export", "-c", self.path]).splitlines()
        return list(map(json.loads, lines))


@contextmanager
def site_of(*games, default_limits=True):
    """It has yet to be started."""
    with TemporaryDirectory(prefix="frivolity-programs-") as home, Testbed(Path(home)) as bed:
        yield Site(Path(home), bed, games, default_limits)
