"""A throw-away host as a newcomer would run it."""

import json

from frivolity.bench.ports import free_ports
from frivolity.bench.testbed import Mode, Testbed
from frivolity.config.host import Config, Embedded
from frivolity.config.loading import load_config
from frivolity.host.embedded import prosody

GAMES = ("chess", "hearts", "tictactoe")


class DefaultTestbed(Testbed):
    def set_up_defaults(self, mode: Mode) -> Config:
        """With a site, an embedded server that the host runs itself, and every default limit."""
        port, component_port, web_port = free_ports(3)
        domain = Embedded.COMPONENT if mode == "component" else Embedded.DOMAIN
        settings = {
            "server": "embedded",
            "embedded": {"port": port, "component_port": component_port},
            "web": {"port": web_port},
            "bookkeeper": {"jid": f"bookkeeper@{domain}"},
            "parlors": [{"jid": f"{game}@{domain}", "game": game} for game in GAMES],
        }
        self.path.write_text(json.dumps(settings))
        config = load_config(self.path)
        prosody.prepare(config)
        self.start_host()
        return config
