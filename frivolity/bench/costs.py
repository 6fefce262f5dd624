"""The CPU time that a phase of the benchmark costs each kind of process."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from frivolity.bench.testbed import Testbed
from frivolity.protocol.values import Value


class Costs:
    def __init__(self, testbed: Testbed) -> None:
        self._testbed = testbed
        self._seconds: dict[str, float] = defaultdict(float)
        self._each_host: dict[int, float] = defaultdict(float)

    @contextmanager
    def counting(self) -> Iterator[None]:
        before = self._testbed.usage()
        yield
        after, seconds = self._testbed.usage(), self._seconds
        seconds["host"] += after.host_cpu - before.host_cpu
        if self._testbed.is_private:
            seconds["server"] += after.server_cpu - before.server_cpu
        if after.database_cpu is not None and before.database_cpu is not None:
            seconds["database"] += after.database_cpu - before.database_cpu
            seconds["all"] = sum(seconds.get(it, 0) for it in ("host", "server", "database"))
        seconds["bench"] += after.own_cpu - before.own_cpu
        for pid, used in after.each_hosts_cpu.items():
            self._each_host[pid] += used - before.each_hosts_cpu.get(pid, 0)

    def per(self, unit: str, count: int) -> dict[str, Value]:
        """A host's share is an equal part of what all the hosts have used."""
        figures: dict[str, Value] = {
            f"{name}_cpu_ms_per_{unit}": round(1000 * used / count, 3) if count else None
            for name, used in self._seconds.items()
        }
        if any(hosts := self._each_host.values()):
            figures[f"most_shares_of_{unit}s"] = round(max(hosts) / statistics.mean(hosts), 2)
        return figures
