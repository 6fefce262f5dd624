"""Counts that the links keep for whoever wants to report them."""

from bisect import bisect_left
from collections import Counter

LATENCY_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Stats:
    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        """Calls answered, by the role that answered."""
        self.faults: Counter[int] = Counter()
        self.reconnects = 0
        self.latencies = [0] * (len(LATENCY_BOUNDS) + 1)
        """How many calls took up to each bound and more than the one before; last, the rest."""
        self.latency_sum = 0.0

    def answered(self, role: str, seconds: float) -> None:
        self.calls[role] += 1
        self.latencies[bisect_left(LATENCY_BOUNDS, seconds)] += 1
        self.latency_sum += seconds
