"""What many parlors that nobody uses cost a host: the time to start, and the processor after."""

import json
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import cycle, islice

from frivolity.bench.ports import free_ports
from frivolity.bench.testbed import Mode, Testbed
from frivolity.config.host import Embedded
from frivolity.game.ruleset import all_games
from frivolity.runtime.preflight import CannotStart

PATIENCE = 120
SETTLING_SECONDS = 5


def measure(bed: Testbed, count: int, mode: Mode, idle_seconds: float) -> dict[str, float]:
    """A first start, with the embedded server's, to the moment when every link is up."""
    web, port, component_port = free_ports(3)
    domain = Embedded.COMPONENT if mode == "component" else Embedded.DOMAIN
    games = list(islice(cycle(all_games()), count))
    settings = {
        "server": "embedded",
        "state_dir": "state",
        "embedded": {"port": port, "component_port": component_port},
        "web": {"port": web},
        "bookkeeper": {"jid": f"bookkeeper@{domain}"},
        "parlors": [{"jid": f"game{n}@{domain}", "game": game} for n, game in enumerate(games)],
    }
    bed.path.write_text(json.dumps(settings))
    began = time.perf_counter()
    bed.start_host()
    while not _is_healthy(web):
        if time.perf_counter() - began > PATIENCE:
            raise CannotStart(f"the host does not answer:\n{bed.log()[-2000:]}")
        time.sleep(0.05)
    start_seconds, start_cpu = time.perf_counter() - began, bed.usage().host_cpu
    time.sleep(SETTLING_SECONDS)
    before = bed.usage()
    time.sleep(idle_seconds)
    after = bed.usage()
    return {
        "parlors": count,
        "different_games": len(set(games)),
        "start_seconds": round(start_seconds, 2),
        "start_cpu_seconds": round(start_cpu, 2),
        "idle_cpu_percent": round(100 * (after.host_cpu - before.host_cpu) / idle_seconds, 2),
        "host_mb": after.host_bytes >> 20,
    }


def _is_healthy(port: int) -> bool:
    with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False
