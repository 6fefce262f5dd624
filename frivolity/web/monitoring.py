"""`/healthz` and `/metrics`."""

# mypy: allow-untyped-calls

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.exposition import choose_encoder
from twisted.web import http
from twisted.web.resource import Resource

from frivolity.host.host import Host
from frivolity.protocol import jids
from frivolity.protocol.states import State
from frivolity.runtime.pacing import Alarm
from frivolity.web.pages import header, plain
from frivolity.web.sockets import Sockets
from frivolity.xmpp.stats import LATENCY_BOUNDS

LAG_INTERVAL = 0.5


class Health(Resource):
    """Says only what kind of thing is wrong, since anyone may ask."""

    isLeaf = True

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host

    def render_GET(self, request: Any) -> bytes:
        host = self._host
        links = [each.link.is_up for each in host.tenants.values() if not each.is_draining]
        if host.networks.component:
            links.append(host.networks.component.is_up)
        if not all(links):
            words = f"{links.count(False)} of {len(links)} links are down"
            return plain(request, http.SERVICE_UNAVAILABLE, words)
        if host.commits.problem:
            return plain(request, http.SERVICE_UNAVAILABLE, "the store cannot be written")
        return plain(request, http.OK, "ok")


class Metrics(Resource):
    isLeaf = True

    def __init__(self, host: Host, sockets: Sockets) -> None:
        super().__init__()
        self._host = host
        self._sockets = sockets
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._lag = Histogram(
            "frivolity_reactor_lag_seconds",
            "How late a timer fires",
            buckets=LATENCY_BOUNDS,
            registry=self._registry,
        )
        self._alarm = Alarm(host.reactor)
        self._set_probe()

    def stop(self) -> None:
        self._alarm.cancel()

    def render_GET(self, request: Any) -> bytes:
        encode, content_type = choose_encoder(header(request, "Accept"))
        request.setHeader("Content-Type", content_type)
        return encode(self._registry)

    def collect(self) -> Iterator[Metric]:
        host, stats = self._host, self._host.networks.stats
        tables = GaugeMetricFamily("frivolity_tables", "Open tables", labels=["parlor", "state"])
        for parlor in host.parlors:
            counts = Counter(referee.table.state for referee in parlor.referees.values())
            for state in State:
                tables.add_metric([jids.bare(parlor.jid), state.value], counts[state])
        yield tables

        links = GaugeMetricFamily("frivolity_link_up", "1 if logged in", labels=["account"])
        for account, tenant in host.tenants.items():
            links.add_metric([account], tenant.link.is_up)
        yield links

        yield _counter("frivolity_calls", "Calls answered", "role", stats.calls)
        yield _counter("frivolity_faults", "Calls answered with a fault", "code", stats.faults)
        yield CounterMetricFamily("frivolity_reconnects", "Links made again", stats.reconnects)
        bounds: Iterable[str] = [*map(str, LATENCY_BOUNDS), "+Inf"]
        yield HistogramMetricFamily(
            "frivolity_call_seconds",
            "From a call's arrival to its answer",
            buckets=list(zip(bounds, accumulate(stats.latencies), strict=True)),
            sum_value=stats.latency_sum,
        )
        yield GaugeMetricFamily("frivolity_web_sessions", "Open tabs", len(self._sockets.open))

    def _set_probe(self) -> None:
        clock = self._host.reactor
        due = clock.seconds() + LAG_INTERVAL

        def fired() -> None:
            self._lag.observe(max(clock.seconds() - due, 0))
            self._set_probe()

        self._alarm.set(LAG_INTERVAL, fired)


def _counter(name: str, meaning: str, label: str, counts: Mapping[Any, int]) -> Metric:
    family = CounterMetricFamily(name, meaning, labels=[label])
    for key, count in counts.items():
        family.add_metric([str(key)], count)
    return family
