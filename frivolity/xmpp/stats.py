"""The Prometheus metrics that the links keep, and the registry that all others join."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Metric
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

LATENCY_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Stats(Collector):
    """Calls are counted in plain numbers, since the library's types take a lock each time."""

    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        self.faults = Counter("frivolity_faults", "Faults given", ["code"], registry=registry)
        self.reconnects = Counter("frivolity_reconnects", "Links made again", registry=registry)
        self._calls: defaultdict[str, int] = defaultdict(int)
        self._buckets = [0] * (len(LATENCY_BOUNDS) + 1)
        self._seconds = 0.0
        registry.register(self)

    def answered(self, role: str, seconds: float) -> None:
        self._calls[role] += 1
        self._buckets[bisect_left(LATENCY_BOUNDS, seconds)] += 1
        self._seconds += seconds

    def collect(self) -> Iterator[Metric]:
        calls = CounterMetricFamily("frivolity_calls", "Calls answered", labels=["role"])
        for role, count in self._calls.items():
            calls.add_metric([role], count)
        yield calls
        bounds = [*map(str, LATENCY_BOUNDS), "+Inf"]
        yield HistogramMetricFamily(
            "frivolity_call_seconds",
            "From a call's arrival to its answer",
            list(zip(bounds, accumulate(self._buckets), strict=True)),
            self._seconds,
        )
