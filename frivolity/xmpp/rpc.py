"""Answering calls: each gets exactly one reply, whatever its handler does, and is counted."""

import inspect
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from itertools import accumulate
from typing import ClassVar, NamedTuple, Protocol

from prometheus_client import CollectorRegistry, Counter, Metric
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.protocol.calls import declared_in, find
from frivolity.protocol.errors import OK, Fault, Refusal, Unavailable, internal_error
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Unencodable, Value
from frivolity.runtime import scheduling
from frivolity.runtime.limits import work_of

LATENCY_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)

log = Logger()


class Stats(Collector):
    """The links' Prometheus metrics, and the registry that all others join.

    Calls are counted in plain numbers, since the library's types take a lock each time.
    """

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


class Bare(NamedTuple):
    """A reply that is not wrapped in `ok`, as players and the bookkeeper sometimes give."""

    value: Value


class Measured(Protocol):
    clock: IReactorTime
    stats: Stats


class Callee(Protocol):
    role: ClassVar[str]
    jid: str

    @property
    def network(self) -> Measured: ...

    def reply(self, to: str, stanza_id: str, reply: Value | Fault) -> int: ...

    def charge(self, sender: str, work: float) -> None: ...


class Request:
    __slots__ = ("_arrived", "_entity", "_id", "args", "method", "sender")

    def __init__(self, entity: Callee, sender: str, stanza_id: str | None) -> None:
        """With no id, it is a local call whose sender wants no answer."""
        self.sender = sender
        self.method = ""
        self.args: list[Value] = []
        self._entity = entity
        self._id = stanza_id
        self._arrived = entity.network.clock.seconds()

    def answer(self, outcome: Value | Bare | Refusal | Fault) -> None:
        """A value goes out as `ok(value)`, and `None` as plain `ok`."""
        if self._id is None:
            return
        network = self._entity.network
        reply: Value
        if outcome is None:
            reply = [OK]
        elif isinstance(outcome, Fault):
            reply = outcome
            network.stats.faults.labels(int(outcome.code)).inc()
        elif isinstance(outcome, Refusal):
            reply = outcome.tokens
        else:
            reply = outcome.value if isinstance(outcome, Bare) else [OK, outcome]
        try:
            size = self._entity.reply(self.sender, self._id, reply)
        except Unencodable as error:
            self.answer(Fault.of("unsendable_reply", what=str(error)))
        else:
            self._entity.charge(self.sender, work_of(size))
            network.stats.answered(self._entity.role, network.clock.seconds() - self._arrived)

    def answer_with(self, action: Callable[[], Value]) -> None:
        """Answer with what the action returns or raises, now or when it has been awaited."""
        try:
            outcome = action()
        except Exception as error:
            outcome = self._outcome_of(error)
        if inspect.isawaitable(outcome):
            scheduling.start("RPC answer", self._answer_later(outcome))
        else:
            self.answer(outcome)

    async def _answer_later(self, pending: Awaitable[Value]) -> None:
        try:
            outcome = await pending
        except Exception as error:
            outcome = self._outcome_of(error)
        self.answer(outcome)

    def _outcome_of(self, error: Exception) -> Refusal | Fault:
        if isinstance(error, Refusal | Fault):
            return error
        if isinstance(error, Problem):
            return Fault.carrying(error)
        if isinstance(error, Unavailable):
            return Fault.of("database_unavailable")
        log.failure("{jid} failed in {method!r}", jid=self._entity.jid, method=self.method)
        return internal_error()


class DirectRequest(Request):
    """One from within the process, whose outcome is its `answered`."""

    __slots__ = ("answered",)

    def __init__(self, entity: Callee, sender: str, method: str, args: list[Value]) -> None:
        super().__init__(entity, sender, None)
        self.method, self.args = method, args
        self.answered: Deferred[Value] = Deferred()

    def answer(self, outcome: Value | Refusal | Fault) -> None:
        network = self._entity.network
        self._entity.charge(self.sender, work_of(1))
        network.stats.answered(self._entity.role, network.clock.seconds() - self._arrived)
        if isinstance(outcome, Fault):
            network.stats.faults.labels(int(outcome.code)).inc()
        if isinstance(outcome, Refusal | Fault):
            self.answered.errback(outcome)
        else:
            self.answered.callback(outcome)


def serve(request: Request, target: object) -> None:
    """Answer a call with the `@rpc` method of `target` that it names."""

    def call() -> Value:
        kind: type = type(target)
        declared = find(declared_in(kind), request.method)
        return declared.handler(target, request.sender, *declared.signature.accept(request.args))

    request.answer_with(call)


def unwrap(reply: Value) -> Value:
    """The value inside `ok`. A token array is raised, and a bare value is taken as it is."""
    match reply:
        case [str(first), *rest] if first == OK:
            return rest[0] if rest else None
        case [str(first), *rest] if "." in first and all(isinstance(each, str) for each in rest):
            raise Refusal.of(reply)
    return reply
