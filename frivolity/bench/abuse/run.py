"""Timing an ordinary game while each misuse runs."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import perf_counter
from typing import Any

from twisted.internet import defer
from twisted.internet.defer import Deferred

from frivolity.bench.abuse.clients import PATIENCE, Clients, Seat
from frivolity.bench.abuse.long_chess import long_game
from frivolity.bench.abuse.misuses import Misuses
from frivolity.bench.testbed import Testbed
from frivolity.client.player import Player
from frivolity.config.host import Config
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.preflight import CannotStart

SLOWEST_MS = 250
PAUSE = 0.1
"""Between the ordinary game's moves, so no longer stall goes unseen."""
ORDINARY_PLIES = 500
"""After so many, its players begin another."""
_FAILURES = (Fault, Refusal, defer.TimeoutError)


class AbuseRun:
    def __init__(self, reactor: Any, testbed: Testbed, config: Config, scale: float) -> None:
        self._testbed = testbed
        self._clients = Clients(reactor, config)
        self._misuses = Misuses(self._clients, scale)
        self._scale = scale
        self._moves = long_game(ORDINARY_PLIES)
        self._players: list[Player] = []
        self._seats: list[Seat] = []
        self._ply = 0

    async def measure(self) -> dict[str, Value]:
        try:
            await self._await_host()
            return {
                misuse.__name__: await self._beside(misuse)
                for misuse in (self.nothing, *self._misuses.all())
            }
        finally:
            await self._clients.close()

    async def nothing(self) -> None:
        await self._clients.pause(3 * self._scale)

    async def _beside(self, misuse: Callable[[], Awaitable[None]]) -> dict[str, Value]:
        outcomes, times, errors = self._misuses.outcomes, list[float](), list[str]()

        async def run() -> None:
            try:
                await misuse()
            except _FAILURES as error:
                errors.append(f"it could not be carried out: {error}")

        outcomes.clear()
        running = Deferred.fromCoroutine(run())
        try:
            while not (running.called and times):
                times.append(await self._move())
        except _FAILURES as error:
            errors.append(f"the ordinary game failed: {error}")
            self._ply = len(self._moves)
        await running
        slowest = round(1000 * max(times, default=0))
        if slowest > SLOWEST_MS:
            errors.append(f"a move took more than {SLOWEST_MS} ms")
        return {
            "slowest_ms": slowest,
            "moves": len(times),
            "outcomes": {**outcomes},
            "errors": errors,
        }

    async def _move(self) -> float:
        """The time until the mover has its answer, and the opponent has been told."""
        if self._ply == len(self._moves):
            await self._start_game()
        await self._clients.pause(PAUSE)
        mover, opponent = self._seats[self._ply % 2], self._seats[1 - self._ply % 2]
        told = opponent.moved = Deferred[None]()
        sent = perf_counter()
        await mover.ask("game.move_piece", self._moves[self._ply])
        await told.addTimeout(PATIENCE, self._clients.reactor)
        self._ply += 1
        return perf_counter() - sent

    async def _start_game(self) -> None:
        self._seats, self._ply = await self._clients.start_chess(*self._players), 0

    async def _await_host(self) -> None:
        try:
            self._players = [await self._clients.log_in() for _ in range(2)]
            for parlor in self._clients.parlors.values():
                await self._reach(parlor)
            await self._start_game()
        except Fault as fault:
            log = self._testbed.log()[-2000:]
            raise CannotStart(f"the host does not answer ({fault.text}):\n{log}") from None

    async def _reach(self, parlor: str) -> None:
        deadline = perf_counter() + PATIENCE
        while perf_counter() < deadline:
            with suppress(Fault):
                await self._players[0].info_of(parlor)
                return
            await self._clients.pause(0.1)
        await self._players[0].info_of(parlor)
