"""The other hosts of a club on PostgreSQL: who holds what, and messages to and from them."""

import inspect
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from itertools import count
from typing import Any
from zlib import crc32

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.defer import TimeoutError as TimedOut
from twisted.internet.task import deferLater
from twisted.logger import Logger

from frivolity.protocol.errors import Fault, Refusal, Unavailable, internal_error
from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.runtime.limits import RateLimit
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import MultiService, Service
from frivolity.store.peers import SHARDS, Answerer, Handler, Peers, Replica, V
from frivolity.store.postgres.hosts import LEAD
from frivolity.store.postgres.notifications import ALL, Notifications

ANSWER_SECONDS = 130
"""Longer than any handler waits. A host that is lost fails its questions sooner."""
QUICK_SECONDS = 2
CHARGES_SECONDS = 0.1
MOVE_SECONDS, LOOK_SECONDS = 3, 0.05
"""For how long a shard that nobody holds is waited for, and how often it is looked for."""

_NOT_HERE = "table_elsewhere"

log = Logger()


class ClusterPeers(Peers):
    """Each host tells the others what it holds, ahead of anything that it says as the holder."""

    is_cluster = True
    is_leading = False
    shards, foreign = "", SHARDS
    seconds_to_return = 3

    def __init__(self, me: str, club: str, key: bytes, reactor: Any) -> None:
        super().__init__()
        self.me = me
        self.on_signals: Callable[[str], None] = lambda payload: None
        self.on_lead: list[Callable[[], object]] = []
        self.notifications = Notifications(me, club, key, reactor, self)
        self.holders: dict[str, str] = {}
        """The other hosts, by the shards that they hold."""
        self._clock = reactor
        self._gone: dict[str, None] = {}
        self._loads: dict[str, int] = defaultdict(int)
        self._replicas: dict[str, Replica[Any]] = {}
        self._limits: dict[str, RateLimit] = {}
        self._charges: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._next_charges = Alarm(reactor)
        self._serials = count()
        self._asked: dict[int, tuple[str, Deferred[Any]]] = {}
        self._handlers: dict[str, Callable[..., Any]] = {}
        self._own_handlers: dict[str, Callable[..., None]] = {
            "ask state": self._tell_state,
            "state": self._hear_state,
            "holds": self._hear_holds,
            "load": self._loads.__setitem__,
            "charges": self._hear_charges,
            "replica": self._hear_replica,
            "question": self._hear_question,
            "answer": self._hear_answer,
        }

    @property
    def held(self) -> str:
        return LEAD * self.is_leading + self.shards

    # As `Peers`.

    async def locate(self, table_id: str) -> str:
        for _ in range(round(MOVE_SECONDS / LOOK_SECONDS)):
            if host := self.me if self.holds(table_id) else self.holders.get(table_id[0]):
                return host
            await deferLater(self._clock, LOOK_SECONDS)
        raise Fault.of("table_out_of_reach")

    def least_loaded(self) -> str:
        lately = self._clock.seconds() - QUICK_SECONDS
        shards = dict.fromkeys([self.me] if self.shards else [], "") | {
            host: shard
            for shard, host in self.holders.items()
            if shard != LEAD and self.heard[host] > lately
        }
        host = min(shards, key=self._loads.__getitem__, default=self.me)
        self._loads[host] += 1
        return shards.get(host, "")

    def when_leading(self, service: Service) -> Service:
        return _WhenLeading(self, service)

    def replica(self, name: str, kind: type[V]) -> Replica[V]:
        if name not in self._replicas:
            self._replicas[name] = Replica(kind, partial(self.tell, ALL, "replica", name))
            self.tell(ALL, "ask state", name)
        return self._replicas[name]

    def share_limit(self, name: str, limit: RateLimit) -> None:
        def note(key: str, cost: float) -> None:
            if self.heard:
                if not self._charges:
                    self._next_charges.set(CHARGES_SECONDS, self._tell_charges)
                self._charges[name][key] += cost

        self._limits[name], limit.on_charge = limit, note

    def to_others(self, name: str, handler: Callable[..., object]) -> Callable[..., None]:
        self._handlers[name] = handler
        return partial(self.tell, ALL, name)

    def everywhere(self, name: str, handler: Handler) -> Handler:
        tell = self.to_others(name, handler)

        def call(*args: object) -> None:
            tell(*args)
            handler(*args)

        return call  # type: ignore[return-value]

    def at_holder(self, name: str, handler: Answerer) -> Answerer:
        async def here(table_id: str, *args: object) -> Any:
            if not self.holds(table_id):
                raise Problem(_NOT_HERE)
            return await handler(table_id, *args)

        async def call(table_id: str, *args: object) -> Any:
            for _ in range(round(MOVE_SECONDS / LOOK_SECONDS)):
                if (host := await self.locate(table_id)) == self.me:
                    return await handler(table_id, *args)
                try:
                    return await self._ask(host, ANSWER_SECONDS, name, table_id, *args)
                except Problem as problem:
                    if problem.code != _NOT_HERE:
                        raise
                await deferLater(self._clock, LOOK_SECONDS)
            raise Fault.of("table_out_of_reach")

        self._handlers[name] = here
        return call  # type: ignore[return-value]

    def at_one_host(self, name: str, handler: Answerer) -> Answerer:
        async def here(shard: str, *args: object) -> Any:
            return await handler(*args)

        async def call(key: str, *args: object) -> Any:
            return await at_holder(SHARDS[crc32(key.encode()) % len(SHARDS)], key, *args)

        at_holder = self.at_holder(name, here)
        return call  # type: ignore[return-value]

    def ask_others(self, name: str, handler: Answerer) -> Callable[..., Awaitable[list[Any]]]:
        async def ask(*args: object) -> list[Any]:
            asked = (self._ask(host, QUICK_SECONDS, name, *args) for host in list(self.heard))
            outcomes = await DeferredList([*map(Deferred.fromCoroutine, asked)], consumeErrors=True)
            return [answer for has_answered, answer in outcomes if has_answered]

        self._handlers[name] = handler
        return ask

    def to_one(self, name: str, handler: Callable[..., object]) -> Callable[..., None]:
        """Like `to_others`, with a host's id as the function's first argument."""
        self._handlers[name] = handler
        return lambda host, *args: self.tell(host, name, *args)

    def tell(self, host: str, name: str, *args: object) -> None:
        if self.heard:
            self.notifications.send(host, name, *args)

    # For the lease.

    def hold(self, held: str) -> None:
        """The lead is never given up: it ends with the host."""
        was_leading, self.is_leading = self.is_leading, LEAD in held
        self.shards = "".join(each for each in SHARDS if each in held)
        self.foreign = "".join(each for each in SHARDS if each not in held)
        self.holders = {shard: host for shard, host in self.holders.items() if shard not in held}
        self.tell(ALL, "holds", held)
        _call(self.on_lead if self.is_leading and not was_leading else ())
        _call(self.on_move)

    def report_load(self, load: int) -> None:
        """It is also the heartbeat of the connection."""
        self._loads[self.me] = load
        self.notifications.send(ALL, "load", load)

    def greet(self) -> None:
        """On a new connection. The others start afresh with this host, and it with them."""
        self.notifications.send(ALL, "hello")

    def close(self) -> None:
        self.notifications.flush()
        self.notifications.close()
        self._next_charges.cancel()
        self.on_move.clear()
        self.cut_off()

    def drop(self, hosts: Iterable[str]) -> None:
        """Their rows have gone, so nothing that they may yet say counts."""
        for host in hosts:
            self._gone = dict.fromkeys([*self._gone, host][-1000:])
            self._forget(host)

    # From the notifications.

    def hear(self, sender: str, name: str, args: list[Any]) -> None:
        if sender in self._gone:
            return
        if name == "hello":
            self._forget(sender)
        is_new, self.heard[sender] = sender not in self.heard, self._clock.seconds()
        if is_new:  # Nothing is sent while there is nobody to hear it.
            self._tell_state(sender, *self._replicas)
        if own := self._own_handlers.get(name):
            own(sender, *args)
        elif (handler := self._handlers.get(name)) and inspect.isawaitable(it := handler(*args)):
            scheduling.start("another host's news", it, Unavailable, Problem, Fault, Refusal)

    def hear_signals(self, payload: str) -> None:
        self.on_signals(payload)

    def cut_off(self) -> None:
        for host in list(self.heard):
            self._forget(host)

    def _tell_state(self, host: str, *names: str) -> None:
        replicas = {it: self._replicas[it].own for it in names if it in self._replicas}
        self.tell(host, "state", self.held, replicas)

    def _hear_state(self, sender: str, held: str, replicas: dict[str, dict[str, Any]]) -> None:
        self._hear_holds(sender, held)
        for name, entries in replicas.items():
            if replica := self._replicas.get(name):
                replica.hear(sender, dict.fromkeys(replica.others.get(sender, ())) | entries)

    def _hear_holds(self, sender: str, held: str) -> None:
        others = {shard: host for shard, host in self.holders.items() if host != sender}
        self.holders = others | {each: sender for each in held if each not in self.held}
        _call(self.on_move)

    def _tell_charges(self) -> None:
        self.tell(ALL, "charges", self._charges)
        self._charges.clear()

    def _hear_charges(self, sender: str, charges: dict[str, dict[str, float]]) -> None:
        for name in charges.keys() & self._limits.keys():
            for key, cost in charges[name].items():
                self._limits[name].add(key, cost)

    def _hear_replica(self, sender: str, name: str, changes: dict[str, Any]) -> None:
        if replica := self._replicas.get(name):
            replica.hear(sender, changes)

    def _hear_question(self, sender: str, serial: int, name: str, args: list[Any]) -> None:
        async def answer() -> None:
            try:
                if name not in self._handlers:
                    raise Fault.of("game_out_of_reach")
                outcome = ["ok", await self._handlers[name](*args)]
            except Exception as error:
                outcome = _dumped(error)
            self.tell(sender, "answer", serial, outcome)

        scheduling.start("another host's question", answer())

    def _hear_answer(self, sender: str, serial: int, outcome: list[Any]) -> None:
        if asked := self._asked.pop(serial, None):
            asked[1].callback(outcome)

    def _forget(self, host: str) -> None:
        self.heard.pop(host, None)
        self._loads.pop(host, None)
        for replica in list(self._replicas.values()):
            replica.forget(host)
        self._hear_holds(host, "")
        for serial in [serial for serial, (whom, _) in self._asked.items() if whom == host]:
            self._asked.pop(serial)[1].errback(TimedOut())

    async def _ask(self, host: str, patience: float, name: str, *args: object) -> Any:
        serial, began, answer = next(self._serials), self._clock.seconds(), Deferred[list[Any]]()
        self.tell(host, "question", serial, name, args)
        self._asked[serial] = host, answer
        try:
            return _loaded(await answer.addTimeout(patience, self._clock))
        except TimedOut:
            raise Fault.of("no_answer", seconds=round(self._clock.seconds() - began)) from None
        finally:
            self._asked.pop(serial, None)


class _WhenLeading(MultiService):
    def __init__(self, peers: ClusterPeers, work: Service) -> None:
        super().__init__()
        self._peers = peers
        self._work = work

    def startService(self) -> None:
        super().startService()
        self._begin() if self._peers.is_leading else self._peers.on_lead.append(self._begin)

    def _begin(self) -> None:
        if self.running:
            self._work.setServiceParent(self)


def _call(listeners: Iterable[Callable[[], object]]) -> None:
    for listener in list(listeners):
        with log.failuresHandled("A listener to the hosts failed"):
            listener()


def _dumped(error: Exception) -> list[Any]:
    """Call it while the error is being handled."""
    if isinstance(error, Refusal):
        return ["refusal", error.tokens, dict(error.sentences)]
    if isinstance(error, Problem):
        return ["problem", error.dump()]
    if isinstance(error, Unavailable):
        error = Fault.of("database_unavailable")
    if not isinstance(error, Fault):
        log.failure("Another host's question could not be answered")
        error = internal_error()
    return ["fault", int(error.code), error.problem.dump()]


def _loaded(outcome: list[Any]) -> Any:
    match outcome:
        case ["refusal", tokens, sentences]:
            (refusal := Refusal.of(tokens)).sentences = sentences
            raise refusal
        case ["problem", problem]:
            raise Problem.load(problem)
        case ["fault", code, problem]:
            raise Fault(code, Problem.load(problem))
    return outcome[1]
