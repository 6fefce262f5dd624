"""A page's side of the socket, without a browser."""

import itertools
import json
from contextlib import closing
from http.client import HTTPConnection, HTTPMessage
from typing import NamedTuple

from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from frivolity.protocol import jids
from frivolity.web.sockets import BEAT
from tests.wire.guest import until
from tests.wire.world import PASSWORD, free_ports

AT_A_TABLE = {"add_bot", "bots", "call", "invite", "move", "report", "resign", "say", "table"}


class Response(NamedTuple):
    code: int
    headers: HTTPMessage
    text: str

    @property
    def problem(self):
        return json.loads(self.text)["code"]


class Caller(WebSocketClientProtocol):
    """One tab."""

    def __init__(self):
        super().__init__()
        self.messages = []
        self.beats = 0
        self.cookie = ""
        self.closed_with = None
        self._watching = "nowhere"
        self._numbers = itertools.count(1)

    def onConnect(self, response):
        self.cookie = response.headers["set-cookie"]

    def onMessage(self, payload, isBinary):
        if payload == BEAT:
            self.beats += 1
        else:
            self.messages.append(json.loads(payload))

    def onClose(self, wasClean, code, reason):
        self.closed_with = f"{code} {reason}"

    @property
    def me(self):
        return self.latest("hello")["me"]

    def latest(self, event):
        """For `table`, with the changes since, and with the people named as a page names them."""
        found = next((each for each in self.messages[::-1] if each.get("event") == event), {})
        if not (found and event == "table"):
            return found
        view = {}
        for each in self.messages:
            if each is found or (view and each.get("event") == "change"):
                calls = each.get("calls", view.get("calls"))
                view |= each | {
                    "calls": None if calls is None else calls + each.get("more_calls", [])
                }
        names = view["names"]
        people = (it for it in view["people"] if not it["is_away"])
        return view | {"people": [it | names[it["jid"]] for it in people]}

    async def move(self, *move):
        await self.ok("move", move=move, after=self.latest("table")["number"])

    async def ask(self, operation, /, **request):
        """The whole reply."""
        number = next(self._numbers)
        if operation == "watch_table":
            self._watching = request.get("table")
        elif operation in AT_A_TABLE:
            request.setdefault("table", self._watching)
        self.sendMessage(json.dumps([number, operation, request]).encode())
        return await until(lambda: next((m for m in self.messages if m.get("reply") == number), 0))

    async def ok(self, operation, /, **request):
        reply = await self.ask(operation, **request)
        assert "ok" in reply, reply
        return reply["ok"]

    async def items(self, operation, /, **request):
        return (await self.ok(operation, **request))["items"]

    async def error(self, operation, /, **request):
        return (await self.ask(operation, **request))["problem"]["detail"]

    async def join(self, table):
        await self.ok("watch_table", table=table)
        await until(lambda: self.latest("table").get("table") == table)


class Website:
    def __init__(self, world, web, also="", has_books=False):
        (self.port,) = free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        parlor = world.parlor("tictactoe")
        self.parlor = jids.bare(parlor["jid"])
        others = [world.parlor(also)] if also else []
        settings = {"port": self.port, "domains": ["localhost"], **web}
        books = world.account("books") if has_books else None
        self.path = world.write_config(parlors=[parlor, *others], web=settings, bookkeeper=books)
        self.host = None
        self._world = world
        self._callers = []

    @property
    def app(self):
        return self.host.site

    @property
    def visitors(self):
        return {it.jid: it for each in self.app.visitors.by_account.values() for it in each}

    def fields(self, operation, values):
        """A request with these values for its first fields."""
        request = self.app.operations.by_name[operation].request
        names = request.__struct_fields__[operation in AT_A_TABLE :]
        return dict(zip(names, values, strict=False))

    def fetch(self, path, body=None, port=None, method=None, **headers):
        def exchange():
            with closing(HTTPConnection("127.0.0.1", port or self.port)) as connection:
                verb = method or ("POST" if body else "GET")
                connection.request(verb, path, body, _dashed(headers))
                response = connection.getresponse()
                return Response(response.status, response.headers, response.read().decode())

        return deferToThread(exchange)

    async def exchange(self, request):
        """The whole answer to these bytes. Unlike `fetch`, it takes no thread."""
        done, received, client = Deferred(), [], Protocol()
        client.dataReceived = received.append
        client.connectionLost = lambda _: done.callback(b"".join(received))
        await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", self.port), client)
        client.transport.write(request)
        return await done

    async def sign_in(self, account, password=PASSWORD, **headers):
        body = json.dumps({"account": account, "password": password}).encode()
        return await self.fetch("/sign-in", body, **{"origin": self.url, **headers})

    def post(self, form, cookie="", **fields):
        body = json.dumps(fields).encode()
        return self.fetch(f"/{form}", body, origin=self.url, cookie=cookie.partition(";")[0])

    async def joined(self, name, guest=None):
        """A tab of a new member."""
        cookie = guest.cookie if guest else ""
        response = await self.post("sign-up", cookie, name=name, password=PASSWORD)
        assert response.code == 200, response.text
        return await self.tab(response.headers["set-cookie"])

    def command(self, *arguments):
        """`frivolity member`, beside the running host."""
        return deferToThread(main, ["member", *arguments, "-c", str(self.path)])

    async def member(self, name):
        """A tab of a new XMPP account."""
        self._world.server.register(name)
        return await self.tab((await self.sign_in(name)).headers["set-cookie"])

    async def tab(self, cookie="", origin=None, table="", **headers):
        """It has been greeted, or else closed."""
        caller = Caller()
        self._callers.append(caller)
        factory = WebSocketClientFactory(
            f"ws://127.0.0.1:{self.port}/socket?table={table}",
            origin=self.url if origin is None else origin,
            headers={"Cookie": cookie.partition(";")[0], **_dashed(headers)},
        )
        factory.protocol = lambda: caller
        reactor.connectTCP("127.0.0.1", self.port, factory)
        await until(lambda: caller.messages or caller.closed_with)
        return caller

    async def seated(self, caller=None):
        """A tab in the first seat of a new table."""
        caller = caller or await self.tab()
        caller.table = await caller.ok("new_table", parlor=self.parlor)
        await caller.join(caller.table)
        await caller.ok("call", method="volity.sit", args=[caller.me["jid"]])
        return caller

    async def playing(self, terms=None):
        """Two tabs whose game has begun."""
        first, second = await self.seated(), await self.tab()
        await second.join(first.table)
        await second.ok("call", method="volity.sit", args=[second.me["jid"]])
        if terms:
            await first.ok("call", method="frivolity.set_terms", args=[terms])
        for tab in (first, second):
            await tab.ok("call", method="volity.ready", args=[])
        await until(lambda: all(t.latest("table")["state"] == "active" for t in (first, second)))
        return first, second

    def hang_up(self):
        for caller in self._callers:
            caller.dropConnection(abort=True)


def _dashed(headers):
    return {name.replace("_", "-"): value for name, value in headers.items()}
