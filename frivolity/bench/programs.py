"""A table whose players are bot members: they read its stream, and post their moves."""

# mypy: allow-untyped-calls

import json
import random
from collections.abc import Callable
from time import perf_counter
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.protocol import Protocol
from twisted.web.client import Agent, HTTPConnectionPool, ResponseNeverReceived, readBody
from twisted.web.http_headers import Headers
from twisted.web.iweb import IBodyProducer
from zope.interface import implementer

from frivolity.bench.tables import Script
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value

NewBot = Callable[[], tuple[str, str]]
"""Adds a bot member, and gives its name and a token."""


@implementer(IBodyProducer)
class _Body:
    """`FileBodyProducer` would send it a turn after the headers, in a packet of its own."""

    def __init__(self, fields: dict[str, Value]) -> None:
        self._data = json.dumps(fields).encode()
        self.length = len(self._data)

    def startProducing(self, consumer: Any) -> Deferred[None]:
        consumer.write(self._data)
        return succeed(None)

    def pauseProducing(self) -> None:
        pass

    resumeProducing = stopProducing = pauseProducing


class _Views(Protocol):
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.view: Value = None
        self.has_ended = False
        self._on_change = on_change
        self._rest = b""

    def dataReceived(self, data: bytes) -> None:
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in filter(None, lines):
            self.view = json.loads(line)
        self._on_change()

    def connectionLost(self, reason: Any = None) -> None:
        self.has_ended = True
        self._on_change()

    @property
    def moves(self) -> list[Value]:
        return self.view["moves"].get("expected", []) if self.view else []


class ApiTable:
    def __init__(
        self, reactor: Any, script: Script, url: str, terms: dict[str, Value], new_bot: NewBot
    ) -> None:
        self.referee = ""
        self._script = script
        self._url = f"{url}/api/v1"
        self._terms = terms
        self._new_bot = new_bot
        self._agent = Agent(reactor, pool=HTTPConnectionPool(reactor))
        self._streams: dict[_Views, str] = {}
        self._waiting: list[Deferred[None]] = []
        self._path = ""

    async def open(self) -> None:
        self._names, self._tokens = zip(*(self._new_bot() for _ in self._script.seats), strict=True)
        sent = perf_counter()
        await self._challenge()
        self._script.openings.append(perf_counter() - sent)

    async def start(self) -> None:
        """Each game has a table of its own."""
        if self._streams:
            await self._challenge()
        for token in self._tokens[1:]:
            await self._ask(token, "POST", f"{self._path}/accept")
        self._streams = {_Views(self._notice_change): token for token in self._tokens}
        for stream, token in self._streams.items():
            (await self._request(token, "GET", f"{self._path}/stream")).deliverBody(stream)
        await self._until(lambda: all(x.view and x.view["state"] in IN_PLAY for x in self._streams))

    async def play(self) -> None:
        """A move is timed until the mover sees it, and whoever is next has been told."""
        while mover := await self._next_mover():
            move, after, sent = random.choice(mover.moves), mover.view["number"], perf_counter()
            await self._ask(
                self._streams[mover], "POST", f"{self._path}/moves", move=move, after=after
            )
            await self._until(lambda: mover.view["number"] > after)  # noqa: B023
            await self._next_mover()
            self._script.moves.append(perf_counter() - sent)

    async def return_to(self) -> None:
        await self._ask(self._tokens[0], "GET", self._path)

    async def _challenge(self) -> None:
        parlor = jids.bare(self._script.parlor)
        fields = {"game": parlor, "opponents": self._names[1:], "terms": self._terms}
        table = (await self._ask(self._tokens[0], "POST", "/challenges", **fields))["table"]
        self.referee, self._path = f"{parlor}/{table}", f"/tables/{table}"

    async def _next_mover(self) -> _Views | None:
        streams = self._streams
        await self._until(
            lambda: (
                any(each.moves for each in streams)
                or all(each.view["state"] not in IN_PLAY for each in streams)
            )
        )
        return next((each for each in streams if each.moves), None)

    async def _ask(self, token: str, method: str, path: str, **fields: Value) -> Value:
        return json.loads(await readBody(await self._request(token, method, path, **fields)))

    async def _request(self, token: str, method: str, path: str, **fields: Value) -> Any:
        headers, body = Headers({"Authorization": [f"Bearer {token}"]}), fields and _Body(fields)
        try:
            url = (self._url + path).encode()
            response = await self._agent.request(method.encode(), url, headers, body or None)
        except ResponseNeverReceived:
            raise Fault(Code.NETWORK, "the connection was lost") from None
        if response.code != 200:
            raise Fault(Code.INTERNAL, json.loads(await readBody(response))["detail"])
        return response

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if all(each.has_ended for each in self._streams):
                raise Fault(Code.NETWORK, "the streams ended")
            self._waiting.append(Deferred())
            await self._waiting[-1]

    def _notice_change(self) -> None:
        waiting, self._waiting = self._waiting, []
        for each in waiting:
            each.callback(None)
