"""What open front pages cost a host on which nothing happens, and what they do to a game.

Run as a module it is the pages, since their own work must not count in the time of a move.
"""

# mypy: allow-untyped-calls

import itertools
import json
import statistics
import sys
from ipaddress import IPv4Address
from pathlib import Path
from time import perf_counter
from typing import Any

from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from twisted.internet import task
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.endpoints import TCP4ClientEndpoint

from frivolity.bench.browsers import BrowserTable
from frivolity.bench.tables import Script, fewest_seats
from frivolity.bench.testbed import Testbed
from frivolity.config.host import Config
from frivolity.game.ruleset import load_ruleset
from frivolity.protocol.values import Value
from frivolity.runtime.preflight import CannotStart

ARRIVING_AT_ONCE = 50
LEAST_IDLE_SECONDS = 20
"""So that every page is pinged in it."""
PLAY_SECONDS, PACE = 8, 0.1
PATIENCE = 600
FIRST_ADDRESS = IPv4Address("127.1.0.1")
"""Each page has a loopback address of its own, as the site limits each address."""

_ASKED_AGAIN = {"games": "my_games", "results": "recent_games"}


class FrontPage(WebSocketClientProtocol):
    """It sends what lobby.js sends, and answers pings as a browser does."""

    def __init__(self, lost: Deferred[str]) -> None:
        super().__init__()
        self.loaded: Deferred[None] = Deferred()
        self._lost = lost
        self._numbers = itertools.count(1)
        self._unanswered = 0

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        match json.loads(payload):
            case {"event": "hello"}:
                for name in ("watch_lobby", *_ASKED_AGAIN.values()):
                    self._ask(name)
            case {"event": "changed", "topic": topic}:
                self._ask(_ASKED_AGAIN[topic])
            case {"problem": problem}:
                self._fail(f"a page was refused: {problem['detail']}")
            case {"reply": _}:
                self._unanswered -= 1
                if not (self._unanswered or self.loaded.called):
                    self.loaded.callback(None)

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        self._fail(f"a page's socket closed: {reason}")

    def _ask(self, name: str) -> None:
        self._unanswered += 1
        self.sendMessage(json.dumps([next(self._numbers), name, {}]).encode())

    def _fail(self, why: str) -> None:
        if not self._lost.called:
            self._lost.errback(SystemExit(why))


class IdlePagesRun:
    def __init__(
        self, reactor: Any, testbed: Testbed, config: Config, pages: int, idle_seconds: float
    ) -> None:
        assert config.web
        self._reactor = reactor
        self._testbed = testbed
        self._site = config.web
        self._pages = pages
        self._idle_seconds = max(idle_seconds, LEAST_IDLE_SECONDS)
        self._mark = config.state_dir / "pages-are-open"
        ruleset = load_ruleset(config.parlors[0].game)
        self._script = Script(config.parlors[0].jid, ruleset, fewest_seats(ruleset))

    async def measure(self) -> dict[str, Value]:
        bed, site = self._testbed, self._site
        await self._until(lambda: "Play at" in bed.log())
        arguments = site.host, site.port, site.site_url, self._pages, self._mark
        pages = bed.run([sys.executable, "-m", __name__, *map(str, arguments)])
        await self._until(lambda: self._mark.exists() or pages.poll() is not None)
        await task.deferLater(self._reactor, 3)  # The host collects garbage in its first lull.
        before, began = bed.usage(), perf_counter()
        await task.deferLater(self._reactor, self._idle_seconds)
        after, took = bed.usage(), perf_counter() - began
        table = BrowserTable(self._reactor, self._script, site, watchers=0, pace=PACE)
        await table.open()
        end = perf_counter() + PLAY_SECONDS
        while perf_counter() < end:
            await table.start()
            await table.play()
        if pages.poll() is not None:
            raise CannotStart(f"the pages did not stay open:\n{bed.log()[-2000:]}")
        moves = self._script.moves
        return {
            "idle_pages": self._pages,
            "idle_cpu_percent": round(100 * (after.host_cpu - before.host_cpu) / took, 2),
            "host_mb": after.host_bytes >> 20,
            "moves": len(moves),
            "move_p50_ms": round(1000 * statistics.median(moves), 2),
            "move_longest_ms": round(1000 * max(moves), 2),
        }

    async def _until(self, condition: Any) -> None:
        deadline = perf_counter() + PATIENCE
        while not condition():
            if perf_counter() > deadline:
                raise CannotStart(f"the host does not answer:\n{self._testbed.log()[-2000:]}")
            await task.deferLater(self._reactor, 0.2)


def _keep_pages_open(
    reactor: Any, host: str, port: str, url: str, count: str, mark: str
) -> Deferred[Any]:
    """Each is a new guest's. It ends only if a page is refused or loses its socket."""
    lost: Deferred[str] = Deferred()
    factory: Any = WebSocketClientFactory(f"{url.replace('http', 'ws')}/socket", origin=url)
    factory.setProtocolOptions(utf8validateIncoming=False, openHandshakeTimeout=0)
    factory.protocol = lambda: FrontPage(lost)
    numbers = iter(range(int(count)))

    async def open_some() -> None:
        for number in numbers:
            source = str(FIRST_ADDRESS + number), 0
            page: Any = await TCP4ClientEndpoint(
                reactor, host, int(port), bindAddress=source
            ).connect(factory)
            await page.loaded

    async def open_all() -> None:
        await gatherResults([Deferred.fromCoroutine(open_some()) for _ in range(ARRIVING_AT_ONCE)])
        Path(mark).touch()

    return gatherResults([Deferred.fromCoroutine(open_all()), lost])


if __name__ == "__main__":
    task.react(_keep_pages_open, sys.argv[1:])
