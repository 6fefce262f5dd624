"""A benchmark's phases: open the tables, idle, play, crash and come back."""

import statistics
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeVar

from tqdm import tqdm
from twisted.internet import defer, task
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred

from frivolity.bench.tables import Pilot, fewest_seats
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


@dataclass(frozen=True)
class Plan:
    tables: int
    parallel: int
    seconds: float
    idle_seconds: float


class Run:
    def __init__(self, reactor: Any, testbed: Testbed, config: Config, plan: Plan) -> None:
        assert config.operator
        self._reactor = reactor
        self._testbed = testbed
        self._plan = plan
        self._parlor = config.parlors[0].jid
        self._ruleset = load_ruleset(config.parlors[0].game)
        self._seats = fewest_seats(self._ruleset)
        network, account = Networks(config, reactor).of(config.operator), config.operator.jid
        self._players = [
            Player(f"{jids.bare(account)}/bench{n}", network) for n in range(len(self._seats))
        ]
        self._tables: list[list[Pilot]] = []
        self._openings: list[float] = []
        self._moves: list[float] = []
        self._games = 0
        self._deadline = 0.0
        self._errors: Counter[str] = Counter()

    async def measure(self) -> dict[str, Value]:
        for player in self._players:
            player.startService()
        try:
            await self._await_host(PATIENCE)
            figures = await self._open_all() | await self._idle() | await self._play_all()
            return figures | await self._restart() | {"errors": dict(self._errors)}
        finally:
            if not self._testbed.is_private:
                await self._each("close", self._tables, self._close, seconds=RESTART_PATIENCE)
                await self._pause(1)
            for player in self._players:
                await maybeDeferred(player.stopService)

    async def _open_all(self) -> dict[str, Value]:
        before = self._testbed.usage()
        took = await self._each("open", range(self._plan.tables), self._open, self._plan.seconds)
        grown = self._testbed.usage().host_bytes - before.host_bytes
        return {
            "tables": len(self._tables),
            "tables_per_second": _ratio(len(self._tables), took),
            **_percentiles("new_table", self._openings),
            "kb_per_table": _ratio(grown / 1024, len(self._tables)),
        }

    async def _idle(self) -> dict[str, Value]:
        before = self._testbed.usage()
        await self._pause(self._plan.idle_seconds)
        used = self._testbed.usage().host_cpu - before.host_cpu
        return {"idle_cpu_percent": _ratio(100 * used, self._plan.idle_seconds)}

    async def _play_all(self) -> dict[str, Value]:
        before = self._testbed.usage()
        took = await self._each("play", self._tables, self._play, self._plan.seconds)
        after, moves = self._testbed.usage(), len(self._moves)
        figures = {
            "games_finished": self._games,
            "moves": moves,
            "moves_per_second": _ratio(moves, took),
            **_percentiles("move", self._moves),
            "host_cpu_ms_per_move": _ratio(1000 * (after.host_cpu - before.host_cpu), moves),
        }
        if after.server_cpu is not None and before.server_cpu is not None:
            used = after.server_cpu - before.server_cpu
            figures["server_cpu_ms_per_move"] = _ratio(1000 * used, moves)
        return figures

    async def _restart(self) -> dict[str, Value]:
        self._testbed.kill_host()
        began = perf_counter()
        self._testbed.start_host()
        await self._await_host(RESTART_PATIENCE)
        return {"restart_seconds": round(perf_counter() - began, 1)}

    async def _open(self, _: int) -> None:
        sent = perf_counter()
        room = await self._players[0].ask(self._parlor, "volity.new_table", timeout=120)
        self._openings.append(perf_counter() - sent)
        pilots = [Pilot(player, room, self._ruleset, self._moves) for player in self._players]
        for pilot, seat in zip(pilots, self._seats, strict=True):
            arrived = pilot.when_told("volity.state_sent")
            pilot.begin()
            await arrived.addTimeout(PATIENCE, self._reactor)
            await pilot.ask("volity.sit", pilot.player.jid, seat)
        self._tables.append(pilots)

    async def _play(self, pilots: list[Pilot]) -> None:
        endings = [pilot.when_told("volity.end_game") for pilot in pilots]
        for pilot in pilots:
            pilot.is_playing = True
        for pilot in pilots:
            await pilot.ask("volity.ready")
        with suppress(defer.TimeoutError):
            for ended in endings:
                await ended.addTimeout(max(self._deadline - perf_counter(), 0), self._reactor)
            self._games += 1
        for pilot in pilots:
            pilot.is_playing = False

    async def _close(self, pilots: list[Pilot]) -> None:
        await pilots[0].player.ask(pilots[0].referee, "admin.shutdown")

    async def _each(
        self, name: str, items: Sequence[T], step: Callable[[T], Awaitable[None]], seconds: float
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
                except (Fault, Refusal, defer.TimeoutError) as error:
                    self._errors[f"{name}: {error}"] += 1
                progress.update()

        with tqdm(desc=name, total=len(items), unit="table", leave=False, disable=None) as progress:
            await gatherResults(
                [Deferred.fromCoroutine(work()) for _ in range(self._plan.parallel)]
            )
        return perf_counter() - began

    async def _await_host(self, patience: float) -> None:
        """Until the parlor answers, and has all its tables back in their rooms."""
        deadline, problem = perf_counter() + patience, ""
        while perf_counter() < deadline:
            try:
                status = await self._players[0].ask(self._parlor, "admin.status", timeout=5)
                if not status["tables_joining"] and all(each.link.is_up for each in self._players):
                    return
            except Fault as fault:
                problem = fault.text
            await self._pause(0.1)
        raise CannotStart(f"the host does not answer ({problem}):\n{self._testbed.log()[-2000:]}")

    async def _pause(self, seconds: float) -> None:
        await task.deferLater(self._reactor, seconds)


def _ratio(amount: float, count: float) -> float | None:
    return round(amount / count, 2) if count else None


def _percentiles(name: str, seconds: list[float]) -> dict[str, Value]:
    if len(seconds) < 2:
        return {}
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return {f"{name}_p{n}_ms": round(1000 * cuts[n - 1], 2) for n in (50, 99)}
