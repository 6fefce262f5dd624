"""A table whose players and watchers are guests, sending what the table's page sends."""

# mypy: allow-untyped-calls

import itertools
import json
import random
from collections.abc import Callable
from time import perf_counter
from typing import Any

from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from autobahn.websocket.types import ConnectionResponse
from twisted.internet import task
from twisted.internet.defer import Deferred, FirstError, gatherResults
from twisted.internet.endpoints import TCP4ClientEndpoint

from frivolity.bench.tables import Script
from frivolity.config.web import WebSettings
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value

ARRIVING_AT_ONCE = 25
LEAD_SECONDS = 1
"""Before any paced move. Those that fell due while tables were being set going would bunch."""


class Browser(WebSocketClientProtocol):
    """One tab."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        super().__init__()
        self.cookie = self.jid = self.trouble = ""
        self.table: Value = None
        """The members of its numbered view."""
        self.is_reading = True
        self.messages = 0
        self._on_change = on_change
        self._numbers = itertools.count(1)
        self._awaited: dict[int, Deferred[Value]] = {}

    def onConnect(self, response: ConnectionResponse) -> None:
        self.cookie = response.headers["set-cookie"].partition(";")[0]

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.messages += 1
        if not self.is_reading:
            return
        match message := json.loads(payload):
            case {"reply": number}:
                self._awaited.pop(number).callback(message)
            case {"event": "hello"}:
                self.jid = message["me"]["jid"]
            case {"event": "table"}:
                self.table = message
            case {"event": "change"}:
                self.table |= message
            case {"event": "closed"}:
                self.trouble = "the table closed"
        self._on_change()

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        self.trouble = f"the socket closed: {reason}"
        self._on_change()

    async def ask(self, name: str, **request: Value) -> Value:
        if self.state != self.STATE_OPEN:
            raise Fault(Code.NETWORK, self.trouble)
        number = next(self._numbers)
        answered = self._awaited[number] = Deferred()
        self.sendMessage(json.dumps([number, name, request]).encode())
        reply = await answered
        if (problem := reply.get("problem")) and "." in problem["code"]:
            raise Refusal.of([problem["code"], *problem["params"]["args"]])
        if problem:
            raise Fault(Code.INTERNAL, problem["detail"])
        return reply["ok"]

    @property
    def moves(self) -> list[Value]:
        return self.table["moves"].get("expected", []) if self.table else []


class BrowserTable:
    def __init__(
        self, reactor: Any, script: Script, site: WebSettings, watchers: int, pace: float
    ) -> None:
        """With a `pace`, it moves once in so many seconds."""
        self.referee = self._id = ""
        self.watchers: list[Browser] = []
        self._reactor = reactor
        self._script = script
        self._site = site
        self._watchers_wanted = watchers
        self._pace = pace
        self._players: list[Browser] = []
        self._waiting: list[Deferred[None]] = []

    async def open(self) -> None:
        script, parlor = self._script, jids.bare(self._script.parlor)
        opener, sent = await self._connect(), perf_counter()
        self._id = await opener.ask("new_table", parlor=parlor)
        script.openings.append(perf_counter() - sent)
        self.referee = f"{parlor}/{self._id}"
        opener.sendClose()
        for cookie, seat in itertools.zip_longest([opener.cookie], script.seats, fillvalue=""):
            self._players.append(player := await self._connect(cookie))
            await self._watch(player)
            await player.ask("call", table=self._id, method="frivolity.take_seat", args=[seat])
        for start in range(0, self._watchers_wanted, ARRIVING_AT_ONCE):
            group = range(min(ARRIVING_AT_ONCE, self._watchers_wanted - start))
            arrivals = [Deferred.fromCoroutine(self._add_watcher()) for _ in group]
            try:
                await gatherResults(arrivals, consumeErrors=True)
            except FirstError as first:
                first.subFailure.raiseException()

    async def start(self) -> None:
        for player in self._players:
            await player.ask("call", table=self._id, method="volity.ready", args=[])
        await self._until(lambda: all(each.table["state"] in IN_PLAY for each in self._players))

    async def play(self) -> None:
        due = perf_counter() + LEAD_SECONDS + random.uniform(0, self._pace)
        while mover := await self._next_mover():
            if self._pace:
                await task.deferLater(self._reactor, max(due - perf_counter(), 0))
                due += self._pace
            if mover.moves:
                await self._move(mover)

    async def return_to(self) -> None:
        await self._watch(await self._connect(self._players[0].cookie))

    async def _add_watcher(self) -> None:
        await self._watch(watcher := await self._connect())
        watcher.is_reading, watcher.table = False, None
        self.watchers.append(watcher)

    async def _move(self, mover: Browser) -> None:
        """It is timed until the mover sees it, and whoever is next has been told."""
        move, sent = random.choice(mover.moves), perf_counter()
        await mover.ask("move", table=self._id, move=move, after=mover.table["number"])
        await self._next_mover()
        self._script.moves.append(perf_counter() - sent)

    async def _next_mover(self) -> Browser | None:
        players = self._players
        await self._until(
            lambda: (
                any(each.moves for each in players)
                or all(each.table and each.table["state"] not in IN_PLAY for each in players)
            )
        )
        return next((each for each in players if each.moves), None)

    async def _connect(self, cookie: str = "") -> Browser:
        url, browser = self._site.site_url, Browser(self._notice_change)
        factory: Any = WebSocketClientFactory(
            f"{url.replace('http', 'ws')}/socket?table={self._id}",
            origin=url,
            headers={"Cookie": cookie},
        )
        factory.setProtocolOptions(utf8validateIncoming=False, openHandshakeTimeout=0)
        factory.protocol = lambda: browser
        await TCP4ClientEndpoint(self._reactor, self._site.host, self._site.port).connect(factory)
        await self._until(lambda: browser.jid, browser)
        return browser

    async def _watch(self, browser: Browser) -> None:
        await browser.ask("watch_table", table=self._id)
        await self._until(lambda: browser.table, browser)

    async def _until(self, condition: Callable[[], object], *needed: Browser) -> None:
        while not condition():
            for browser in needed or self._players:
                if browser.trouble:
                    raise Fault(Code.NETWORK, browser.trouble)
            self._waiting.append(Deferred())
            await self._waiting[-1]

    def _notice_change(self) -> None:
        waiting, self._waiting = self._waiting, []
        for each in waiting:
            each.callback(None)
