"""`/healthz` and `/metrics`."""
# mypy: allow-untyped-calls

import hmac
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector
from twisted.internet.interfaces import IReactorTime
from twisted.web import http
from twisted.web.resource import Resource

from frivolity.config.web import WebSettings
from frivolity.host.supervisor import ServiceSupervisor
from frivolity.protocol import jids
from frivolity.protocol.states import State
from frivolity.runtime import garbage, scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import Service
from frivolity.web.origins import is_loopback
from frivolity.web.responses import header, plain
from frivolity.xmpp.rpc import LATENCY_BOUNDS

LAG_INTERVAL = 0.5
REFUSED = "Give web.metrics_token, or ask on loopback at a port that no proxy serves."

_OF_A_PROXY = (b"forwarded", b"x-forwarded-", b"x-real-ip", b"via")


class Health(Resource):
    isLeaf = True

    def __init__(self, problem: Callable[[], str]) -> None:
        super().__init__()
        self._problem = problem

    def render_GET(self, request: Any) -> bytes:
        problem = self._problem()
        return plain(request, http.SERVICE_UNAVAILABLE if problem else http.OK, problem or "ok")


class BackgroundWork(Collector):
    def collect(self) -> Iterator[CounterMetricFamily]:
        for verb, counts in (("started", scheduling.started), ("failed", scheduling.failed)):
            family = CounterMetricFamily(
                f"frivolity_background_{verb}", f"Background work that {verb}", labels=["name"]
            )
            for name in scheduling.started:
                family.add_metric([name], counts[name])
            yield family


class Metrics(Resource, Service):
    isLeaf = True

    def __init__(
        self,
        registry: CollectorRegistry,
        supervisor: ServiceSupervisor,
        clock: IReactorTime,
        settings: WebSettings,
    ) -> None:
        super().__init__()
        self._token = settings.metrics_token
        # A proxy comes from loopback, and need not add any header.
        self._trusts_loopback = bool(settings.monitor) or not settings.behind_proxy
        self._registry = registry
        self._supervisor = supervisor
        self._clock = clock
        self._alarm = Alarm(clock)
        ProcessCollector(registry=registry)
        registry.register(BackgroundWork())
        self._tables = Gauge(
            "frivolity_tables", "Open tables", ["parlor", "state"], registry=registry
        )
        self._links = Gauge("frivolity_link_up", "1 if logged in", ["account"], registry=registry)
        Gauge(
            "frivolity_longest_collection_seconds", "Of garbage, since the start", registry=registry
        ).set_function(lambda: garbage.pauses.longest)
        self._lag = Histogram(
            "frivolity_reactor_lag_seconds",
            "How late a timer fires",
            buckets=LATENCY_BOUNDS,
            registry=registry,
        )

    def startService(self) -> None:
        super().startService()
        self._measure_lag(self._clock.seconds())

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()

    def render_GET(self, request: Any) -> bytes:
        if not ((self._trusts_loopback and _is_local(request)) or self._has_token(request)):
            return plain(request, http.FORBIDDEN, REFUSED)
        self._tables.clear()
        for parlor in self._supervisor.parlors:
            counts = Counter(referee.table.state for referee in parlor.referees.values())
            for state in State:
                self._tables.labels(jids.bare(parlor.jid), state.value).set(counts[state])
        self._links.clear()
        for account, service in self._supervisor.by_account.items():
            self._links.labels(account).set(service.link.is_up)
        encode, content_type = choose_encoder(header(request, "Accept"))
        request.setHeader("Content-Type", content_type)
        return encode(self._registry)

    def _has_token(self, request: Any) -> bool:
        scheme, _, given = header(request, "Authorization").encode("latin-1").partition(b" ")
        is_offered = bool(self._token) and scheme.lower() == b"bearer"
        return is_offered and hmac.compare_digest(given.strip(), self._token.encode())

    def _measure_lag(self, due: float) -> None:
        now = self._clock.seconds()
        self._lag.observe(max(now - due, 0))
        self._alarm.set(LAG_INTERVAL, lambda: self._measure_lag(now + LAG_INTERVAL))


def _is_local(request: Any) -> bool:
    """An nginx that is told to add no header gives itself away only by speaking HTTP/1.0."""
    names = (name.lower() for name, _ in request.requestHeaders.getAllRawHeaders())
    return (
        is_loopback(request.getClientAddress().host, header(request, "Host"))
        and request.clientproto == b"HTTP/1.1"
        and not any(name.startswith(_OF_A_PROXY) for name in names)
    )
