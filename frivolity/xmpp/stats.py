"""The Prometheus metrics that the links keep, and the registry that all others join."""

from prometheus_client import CollectorRegistry, Counter, Histogram

LATENCY_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Stats:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        self.calls = Counter("frivolity_calls", "Calls answered", ["role"], registry=registry)
        self.faults = Counter("frivolity_faults", "Faults given", ["code"], registry=registry)
        self.reconnects = Counter("frivolity_reconnects", "Links made again", registry=registry)
        self.latency = Histogram(
            "frivolity_call_seconds",
            "From a call's arrival to its answer",
            buckets=LATENCY_BOUNDS,
            registry=registry,
        )
