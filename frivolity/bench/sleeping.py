"""The benchmark of sleeping games: starting, memory, listing, waking, and a mass of deadlines."""

import statistics
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from random import Random
from time import perf_counter
from typing import Any

from twisted.internet import task
from twisted.internet.defer import maybeDeferred

from frivolity.bench import sleeping_store
from frivolity.bench.testbed import Testbed
from frivolity.client.player import Player
from frivolity.client.visit import Visit
from frivolity.config.host import Config
from frivolity.host.networks import Networks
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value
from frivolity.runtime.preflight import CannotStart
from frivolity.store.copies import copy_id
from frivolity.store.tables import FILE, Store

PATIENCE = 60
LEAD_SECONDS = 5
"""From the host's start to the deadlines, in which the live game gets under way."""
MOVE_PAUSE = 0.02


class SleepingRun:
    def __init__(
        self, reactor: Any, testbed: Testbed, config: Config, games: int, due: int
    ) -> None:
        assert config.operator
        self._reactor = reactor
        self._testbed = testbed
        self._folder = config.state_dir
        self._parlor = config.parlors[0]
        self._games, self._due = games, due
        self._account = jids.bare(config.operator.jid)
        network = Networks(config, reactor).of(config.operator)
        self._players = [Player(f"{self._account}/bench{n}", network) for n in range(2)]

    async def measure(self) -> dict[str, Value]:
        for player in self._players:
            player.startService()
        try:
            return await self._start() | await self._look_up() | await self._pass_deadlines()
        finally:
            for player in self._players:
                await maybeDeferred(player.stopService)

    async def _start(self) -> dict[str, Value]:
        await self._until(self._answers)
        self._testbed.kill_host()
        empty_seconds, empty_bytes = await self._boot()
        self._testbed.kill_host()
        sleeping_store.fill(self._folder, self._parlor, self._account, self._games, self._due)
        seconds, used = await self._boot()
        return {
            "sleeping_games": self._games,
            "store_mb": round((self._folder / FILE).stat().st_size / 1e6),
            "empty_first_answer_s": round(empty_seconds, 2),
            "first_answer_s": round(seconds, 2),
            "extra_memory_mb": round((used - empty_bytes) / 1e6, 1),
        }

    async def _look_up(self) -> dict[str, Value]:
        listing = [await _timed(self._ask("frivolity.my_tables")) for _ in range(200)]
        own = map(copy_id, sleeping_store.OWN)
        waking = [await _timed(self._ask("frivolity.open_table", each)) for each in own]
        return _spread("my_tables", listing) | _spread("wake", waking)

    async def _pass_deadlines(self) -> dict[str, Value]:
        """The parlor's uptime is set forward, and a live game is played until none is left."""
        parlor, deadline = jids.bare(self._parlor.jid), sleeping_store.PER_MOVE
        self._testbed.kill_host()
        with closing(Store.open(self._folder)) as store, store.transaction():
            store.save_service(parlor, True, deadline - LEAD_SECONDS)
        await self._boot()
        room = await self._ask("volity.new_table")
        visits = [Visit(each, room, jids.resource(each.jid)) for each in self._players]
        for visit in visits:
            visit.begin()
        await self._until(lambda: all(each.is_current for each in visits))
        for visit in visits:
            await visit.ask("volity.sit", visit.player.jid)
        moves, began, chance, before = [], perf_counter(), Random(1), self._testbed.usage()
        with closing(Store.read_only(self._folder)) as store:
            while any(due < 1.5 * deadline for due in store.first_due(parlor, 1).values()):
                moves += await self._move(visits, chance)
            took = round(perf_counter() - began, 1)
            ended = store.finished_games(2 * self._due + 1000)
        return {
            "deadlines": self._due,
            "games_forfeited": sum(bool(each.record.get("forfeits")) for each in ended),
            "deadlines_s": took,
            "deadlines_cpu_s": round(self._testbed.usage().host_cpu - before.host_cpu, 1),
            **_spread("live_move", moves),
        }

    async def _move(self, visits: list[Visit], chance: Random) -> list[float]:
        """Times every call, since a move could have been made in the place of any."""
        times = []
        for visit in visits:
            await task.deferLater(self._reactor, MOVE_PAUSE)
            if visit.state not in IN_PLAY:
                with suppress(Refusal):  # The game may have begun meanwhile.
                    await visit.ask("volity.ready")
                continue
            began = perf_counter()
            moves = (await visit.ask("frivolity.get_moves"))["expected"]
            times.append(perf_counter() - began)
            if moves:
                name, *args = chance.choice(moves)
                times.append(await _timed(visit.ask(f"game.{name}", *args)))
        return times

    async def _boot(self) -> tuple[float, int]:
        """The seconds to its first answer, and its memory a moment later."""
        began = perf_counter()
        self._testbed.start_host()
        await self._until(self._answers)
        seconds = perf_counter() - began
        await task.deferLater(self._reactor, 1)
        return seconds, self._testbed.usage().host_bytes

    async def _answers(self) -> bool:
        with suppress(Fault):
            await self._players[0].ask(self._parlor.jid, "frivolity.my_tables", timeout=1)
            return all(each.link.is_up for each in self._players)
        return False

    async def _ask(self, method: str, *args: Value) -> Value:
        return await self._players[0].ask(self._parlor.jid, method, *args)

    async def _until(self, condition: Callable[[], Any]) -> None:
        deadline = perf_counter() + PATIENCE
        while not await maybeDeferred(condition):
            if perf_counter() > deadline:
                raise CannotStart(f"the host does not answer:\n{self._testbed.log()[-2000:]}")
            await task.deferLater(self._reactor, 0.02)


async def _timed(call: Awaitable[Value]) -> float:
    began = perf_counter()
    await call
    return perf_counter() - began


def _spread(name: str, seconds: list[float]) -> dict[str, Value]:
    return {
        f"{name}_p50_ms": round(1000 * statistics.median(seconds or [0]), 1),
        f"{name}_max_ms": round(1000 * max(seconds, default=0), 1),
    }
