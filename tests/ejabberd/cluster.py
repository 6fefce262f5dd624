"""Two ejabberd nodes that form one server, on loopback."""

import secrets
from itertools import cycle

from frivolity.config.host import Embedded
from tests.ejabberd.server import Ejabberd
from tests.wire.world import World, free_ports


class Cluster:
    """Each node has a loopback address for Erlang's one distribution port, so there is no epmd."""

    def __init__(self, home):
        first, second = self.nodes = [Ejabberd(home / name) for name in ("first", "second")]
        second.secret, second.certificate = first.secret, first.certificate
        second.write_settings()
        (port,), cookie = free_ports(1), secrets.token_hex(16)
        for number, node in enumerate(self.nodes, 1):
            (node.home / ".erlang.cookie").touch(0o600)
            (node.home / ".erlang.cookie").write_text(cookie)
            node.arguments = [
                *("-name", f"node@127.0.0.{number}"),
                *("-start_epmd", "false", "-erl_epmd_port", str(port)),
                *("-kernel", "inet_dist_use_interface", f"{{127,0,0,{number}}}"),
            ]

    def start(self):
        self.nodes[0].start()
        self.nodes[1].start('ejabberd_admin:join_cluster(<<"node@127.0.0.1">>)')

    def kill(self):
        for node in self.nodes:
            if node.process:
                node.kill()


class ClusterWorld(World):
    """Those who log in prefer the nodes by turns, and fall back on the other."""

    def __init__(self, cluster, home):
        super().__init__(cluster.nodes[0], home, "client")
        self._orders = cycle([cluster.nodes, cluster.nodes[::-1]])

    def write_config(self, name="host", has_component=False, **keys):
        nodes = next(self._orders)
        server = _addresses([node.port for node in nodes])
        keys["server"] = {**server, "ca_file": str(self.server.certificate)}
        if has_component:
            link = _addresses([node.component_port for node in nodes])
            keys["component"] = {**link, "domain": Embedded.COMPONENT, "secret": self.server.secret}
        return super().write_config(name, **keys)


def _addresses(ports):
    first, *others = ({"host": "127.0.0.1", "port": port} for port in ports)
    return {**first, "fallbacks": others}
