"""The benchmark of a large club: how much of the reactor its ladders and members' pages take.

The host runs in this process, so a figure is this thread's CPU time: the site, the bookkeeper and
the XML between them, but neither the XMPP server nor the WebSocket's framing.
"""

import json
import socket
import statistics
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from time import thread_time
from typing import Any

from twisted.internet import task

from frivolity.config.loading import load_config
from frivolity.game.ruleset import load_ruleset
from frivolity.host.embedded import prosody
from frivolity.host.host import Host
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value, encode
from frivolity.runtime.garbage import tune_collector
from frivolity.runtime.preflight import CannotStart
from frivolity.site import history
from frivolity.site.operations import Address, Caller
from frivolity.store import synthetic

GAMES_PER_MEMBER = 10
REPEATS = 5
PATIENCE = 60
WATCHED_SECONDS = 5
PARLOR, GAME = "bench@localhost", "tictactoe"


class ClubRun:
    def __init__(self, reactor: Any, home: Path, members: int) -> None:
        self._reactor = reactor
        self._members = members
        self._path = home / "club.yaml"
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
        web, client, component = (each.getsockname()[1] for each in listeners)
        for each in listeners:
            each.close()
        settings = {
            "server": "embedded",
            "embedded": {"port": client, "component_port": component},
            "bookkeeper": {"jid": "books@localhost"},
            "web": {"port": web},
            "parlors": [{"jid": PARLOR, "game": GAME}],
        }
        self._path.write_text(json.dumps(settings))

    async def measure(self) -> dict[str, Value]:
        config, games = load_config(self._path), GAMES_PER_MEMBER * self._members
        assert config.component
        prosody.prepare(config)
        domain, ruleset = config.component.domain, load_ruleset(GAME).uri
        synthetic.fill(config.state_dir, self._members, games, domain, PARLOR, ruleset)
        tune_collector(self._reactor)
        host, began = Host(self._path, config, self._reactor), thread_time()
        host.startService()
        figures = {"members": self._members, "records": games, "start_ms": _since(began)}
        try:
            self._site, self._bookkeeper = host.site, config.bookkeeper_jid
            await self._arrive()
            return figures | await self._pages() | await self._void()
        finally:
            await host.stopService()

    async def _arrive(self) -> None:
        self._caller = Caller(self._site.visitors.guest_account("bench"), Address("bench"))
        for _ in range(PATIENCE):
            await self._pause(1)
            with suppress(Problem):
                await self._site.parlors.refresh()
                await self._ask("ladder", parlor=PARLOR, pace="live")
                return
        raise CannotStart("the host does not answer")

    async def _pages(self) -> dict[str, Value]:
        pages: dict[str, Callable[[], Awaitable[None]]] = {
            "ladder_first_page": lambda: self._ladder(0, ""),
            "ladder_last_page": lambda: self._ladder(max(self._members - 25, 0), ""),
            "ladder_search": lambda: self._ladder(0, "player 1"),
            "member_page": lambda: self._member("Player 2"),
            "busiest_member_page": lambda: self._member("Player 1"),
        }
        times: dict[str, list[float]] = {name: [] for name in pages}
        for _ in range(REPEATS):
            await self._pause(history.FRESH_SECONDS + 0.1)
            for name, load in pages.items():
                began = thread_time()
                await load()
                times[name].append(_since(began))
        return {
            f"{name}_{label}_ms": summary(each)
            for name, each in times.items()
            for label, summary in (("p50", statistics.median), ("max", max))
        }

    async def _ladder(self, start: int, search: str) -> None:
        """What /players asks for."""
        await self._ask("find_players", search=search)
        page = await self._ask("ladder", parlor=PARLOR, pace="live", after=start, search=search)
        if not page["items"]:
            raise CannotStart("the ladder is empty")

    async def _member(self, name: str) -> None:
        """What /player/NAME asks for."""
        account = (await self._ask("player", who=name))["account"]
        (rating,) = (await self._ask("ratings", account=account))["items"]
        points = await self._ask(
            "rating_history", account=account, ruleset=rating["ruleset"], pace="live"
        )
        if not (points["items"] and (await self._ask("games_of", account=account))["items"]):
            raise CannotStart(f"{name} has no games")

    async def _void(self) -> dict[str, Value]:
        """The turns of the reactor in the first seconds of the rebuild that follows."""
        turns = []
        await self._site.client.ask(self._bookkeeper, "admin.void_game", PARLOR, "game-1")
        end = self._reactor.seconds() + WATCHED_SECONDS
        while self._reactor.seconds() < end:
            began = thread_time()
            await self._pause(0.001)
            turns.append(_since(began))
        percentiles = statistics.quantiles(turns, n=100, method="inclusive")
        return {"rebuild_turn_p99_ms": round(percentiles[-1], 1), "rebuild_turn_max_ms": max(turns)}

    async def _ask(self, name: str, **request: Value) -> Value:
        return json.loads(encode(await self._site.operations.call(name, self._caller, request)))

    async def _pause(self, seconds: float) -> None:
        await task.deferLater(self._reactor, seconds)


def _since(began: float) -> float:
    return round(1000 * (thread_time() - began), 1)
