"""A benchmark's phases: open the tables, idle, play, crash and come back."""

import gc
import statistics
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeVar
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families
from tqdm import tqdm
from twisted.internet import defer, task
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.error import ConnectError

from frivolity.bench.browsers import BrowserTable
from frivolity.bench.costs import Costs
from frivolity.bench.programs import ApiTable, NewBot
from frivolity.bench.tables import BenchTable, Script, XmppTable, fewest_seats
from frivolity.bench.testbed import Testbed
from frivolity.client.player import Player
from frivolity.config.host import Config
from frivolity.game.ruleset import load_ruleset
from frivolity.host.networks import Networks
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.preflight import CannotStart

T = TypeVar("T")

PATIENCE = 30
RESTART_PATIENCE = 600
_FAILURES = (Fault, Refusal, ConnectError, defer.TimeoutError)


@dataclass(frozen=True)
class Plan:
    tables: int
    parallel: int
    games: int
    seconds: float
    idle_seconds: float
    watchers: int
    pace: float
    warm_up_games: int
    restarts: bool
    new_bot: NewBot | None = None
    """If given, the players are programs that use the API."""


class Run:
    def __init__(self, reactor: Any, testbed: Testbed, config: Config, plan: Plan) -> None:
        """The players are browsers or programs if the host has a site."""
        assert config.operator
        self._reactor = reactor
        self._testbed = testbed
        self._plan = plan
        self._site = config.web
        self._terms = config.parlors[0].terms.parse().dump()
        ruleset = load_ruleset(config.parlors[0].game)
        self._script = Script(config.parlors[0].jid, ruleset, fewest_seats(ruleset))
        network, account = Networks(config, reactor).of(config.operator), config.operator.jid
        self._players = [
            Player(f"{jids.bare(account)}/bench{n}", network)
            for n in range(len(self._script.seats))
        ]
        self._tables: list[BenchTable] = []
        self._in_play: dict[BenchTable, None] = {}
        self._games = 0
        self._deadline = 0.0
        self._errors: Counter[str] = Counter()

    async def measure(self) -> dict[str, Value]:
        for player in self._players:
            player.startService()
        try:
            await self._await_host(PATIENCE * self._testbed.hosts)
            await self._persist(self._require_all_hosts, PATIENCE * self._testbed.hosts)
            figures = await self._open_all() | await self._idle() | await self._play_all()
            if self._site:
                figures["longest_collection_ms"] = _longest_collection(self._site.site_url)
            if self._plan.restarts:
                figures |= await self._restart()
            return figures | {"errors": dict(self._errors)}
        finally:
            if not self._testbed.is_private:
                await self._each("close", self._tables, self._close, seconds=RESTART_PATIENCE)
                await self._pause(1)
            for player in self._players:
                await maybeDeferred(player.stopService)

    async def _open_all(self) -> dict[str, Value]:
        before, costs, plan = self._testbed.usage(), Costs(self._testbed), self._plan
        with costs.counting():
            took = await self._each("open", range(plan.tables), self._open, plan.seconds)
            await self._start_all()
        grown = self._testbed.usage().host_bytes - before.host_bytes
        return {
            "tables": len(self._tables),
            "tables_per_second": _ratio(len(self._tables), took),
            **_percentiles("new_table", self._script.openings),
            "kb_per_table": _ratio(grown / 1024, len(self._tables)),
            **costs.per("table", len(self._tables)),
        }

    async def _start_all(self) -> None:
        idle = [each for each in self._tables if each not in self._in_play]
        await self._each("start", idle, self._start, RESTART_PATIENCE)

    async def _idle(self) -> dict[str, Value]:
        await self._pause(self._plan.idle_seconds)  # The host collects garbage in its first lull.
        before = self._testbed.usage()
        await self._pause(self._plan.idle_seconds)
        used = self._testbed.usage().host_cpu - before.host_cpu
        return {"idle_cpu_percent": _ratio(100 * used, self._plan.idle_seconds)}

    async def _play_all(self) -> dict[str, Value]:
        """Only the moves are measured, with the ends of their games, and not the starts."""
        plan = self._plan
        for _ in range(plan.warm_up_games):
            await self._each("warm up", list(self._in_play), self._play, plan.seconds)
            await self._start_all()
        self._script.moves.clear()
        took, costs, self._games = 0.0, Costs(self._testbed), 0
        for game in range(1, plan.games + 1):
            tables = list(self._in_play)
            at_once = len(tables) if plan.pace else plan.parallel
            gc.disable()  # The players' own pauses would count as the host's.
            with costs.counting():
                took += await self._each("play", tables, self._play, plan.seconds, at_once)
            gc.enable()
            if game < plan.games or plan.restarts:
                await self._start_all()
        moves = len(self._script.moves)
        figures = {
            "games_finished": self._games,
            "moves": moves,
            "moves_per_second": _ratio(moves, took),
            **_percentiles("move", self._script.moves),
            **costs.per("move", moves),
        }
        browsed = (each for each in self._tables if isinstance(each, BrowserTable))
        if heard := [watcher.messages for each in browsed for watcher in each.watchers]:
            figures["least_sent_to_a_watcher"] = min(heard)
        return figures

    async def _restart(self) -> dict[str, Value]:
        """A game is under way at every table, and the one that is called is the middle one."""
        self._testbed.kill_host()
        began = perf_counter()
        self._testbed.start_host()
        figures = {}
        if self._tables:
            called = self._tables[len(self._tables) // 2]
            await self._persist(called.return_to, RESTART_PATIENCE)
            figures["restart_called_seconds"] = round(perf_counter() - began, 1)
        await self._await_host(RESTART_PATIENCE)
        return figures | {"restart_seconds": round(perf_counter() - began, 1)}

    async def _open(self, _: int) -> None:
        plan = self._plan
        table: BenchTable = XmppTable(self._script, self._players)
        if self._site and plan.new_bot:
            url = self._site.site_url
            table = ApiTable(self._reactor, self._script, url, self._terms, plan.new_bot)
        elif self._site:
            table = BrowserTable(self._reactor, self._script, self._site, plan.watchers, plan.pace)
        await self._within(plan.seconds + PATIENCE + plan.watchers / 10, table.open)
        self._tables.append(table)

    async def _start(self, table: BenchTable) -> None:
        await self._within(PATIENCE, table.start)
        self._in_play[table] = None

    async def _play(self, table: BenchTable) -> None:
        with suppress(defer.TimeoutError):
            await self._within(max(self._deadline - perf_counter(), 0), table.play)
            del self._in_play[table]
            self._games += 1

    async def _close(self, table: BenchTable) -> None:
        await self._players[0].ask(table.referee, "admin.shutdown")

    async def _each(
        self,
        name: str,
        items: Sequence[T],
        step: Callable[[T], Awaitable[None]],
        seconds: float,
        at_once: int = 0,
    ) -> float:
        """Take the items through a step, several at a time, until time is up."""
        pending, began = iter(items), perf_counter()
        self._deadline = began + seconds

        async def work() -> None:
            for item in pending:
                if perf_counter() > self._deadline:
                    return
                try:
                    await step(item)
                except _FAILURES as error:
                    self._errors[f"{name}: {error}"] += 1
                progress.update()

        with tqdm(desc=name, total=len(items), unit="table", leave=False, disable=None) as progress:
            workers = range(at_once or self._plan.parallel)
            await gatherResults([Deferred.fromCoroutine(work()) for _ in workers])
        return perf_counter() - began

    async def _await_host(self, patience: float) -> None:
        """Until the parlor answers, and has all its tables back in their rooms."""

        async def check() -> None:
            status = await self._players[0].ask(self._script.parlor, "admin.status", timeout=5)
            if status["tables_joining"] or not all(each.link.is_up for each in self._players):
                raise Refusal("volity.referee_not_ready")

        await self._persist(check, patience)

    async def _require_all_hosts(self) -> None:
        """The last to come is then given a moment to take its shards."""
        if (hosts := self._testbed.hosts) > 1:
            if self._testbed.log().count("is now serving") < hosts:
                raise Refusal("volity.referee_not_ready")
            await self._pause(3)

    async def _persist(self, attempt: Callable[[], Any], patience: float) -> None:
        deadline, problem = perf_counter() + patience, ""
        while perf_counter() < deadline:
            try:
                return await self._within(PATIENCE, attempt)
            except _FAILURES as error:
                problem = str(error)
            await self._pause(0.1)
        raise CannotStart(f"the host does not answer ({problem}):\n{self._testbed.log()[-2000:]}")

    async def _within(self, seconds: float, step: Callable[[], Any]) -> None:
        await Deferred.fromCoroutine(step()).addTimeout(seconds, self._reactor)

    async def _pause(self, seconds: float) -> None:
        await task.deferLater(self._reactor, seconds)


def _ratio(amount: float, count: float) -> float | None:
    return round(amount / count, 2) if count else None


def _percentiles(name: str, seconds: list[float]) -> dict[str, Value]:
    if len(seconds) < 2:
        return {}
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    found = {"p50": cuts[49], "p99": cuts[98], "max": max(seconds)}
    return {f"{name}_{cut}_ms": round(1000 * value, 2) for cut, value in found.items()}


def _longest_collection(site_url: str) -> float:
    with build_opener(ProxyHandler({})).open(f"{site_url}/metrics") as page:
        metrics = {it.name: it for it in text_string_to_metric_families(page.read().decode())}
    return round(1000 * metrics["frivolity_longest_collection_seconds"].samples[0].value, 1)
