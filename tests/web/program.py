"""A program's side of the API."""

import json

from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol

from frivolity.site.operations import Caller
from tests.wire.guest import until

LIVE = {"bank": 600, "increment": 0}


class Lines(Protocol):
    """A stream, read over HTTP/1.0 so that it has no chunks."""

    def __init__(self):
        self.data = b""
        self.is_closed = False

    def dataReceived(self, data):
        self.data += data

    def connectionLost(self, reason):
        self.is_closed = True

    @property
    def status(self):
        return int(self.data.split()[1])

    @property
    def items(self):
        lines = self.data.partition(b"\r\n\r\n")[2].split(b"\n")[:-1]
        return [json.loads(line) for line in lines if line]

    @property
    def events(self):
        """Those of games. The site's others may come between."""
        kinds = ("challenge", "start", "turn", "end", "cancel")
        told = [each["event"] for each in self.items if each["event"] in kinds]
        return [x for n, x in enumerate(told) if told[n - 1 : n + 1] != ["turn", "turn"]]


class Program:
    def __init__(self, site, name, token):
        self.site, self.name, self.token = site, name, token

    @staticmethod
    async def add(site, name, is_bot=True, scopes=("play",), owner=""):
        command, call = Caller(is_command=True), site.app.operations.call
        await call("add_member", command, {"name": name, "is_bot": is_bot, "owner": owner})
        return await Program.of(site, name, scopes)

    @staticmethod
    async def of(site, name, scopes=("play",)):
        fields = {"who": name, "scopes": list(scopes)}
        made = await site.app.operations.call("make_token", Caller(is_command=True), fields)
        return Program(site, name, made.token)

    def ask(self, method, path, /, **fields):
        body = json.dumps(fields).encode() if fields else None
        bearer = f"Bearer {self.token}"
        return self.site.fetch(f"/api/v1{path}", body, method=method, authorization=bearer)

    async def ok(self, method, path, /, **fields):
        response = await self.ask(method, path, **fields)
        assert response.code == 200, response.text
        return json.loads(response.text)

    async def stream(self, path):
        lines = await connectProtocol(
            TCP4ClientEndpoint(reactor, "127.0.0.1", self.site.port), Lines()
        )
        request = f"GET /api/v1{path} HTTP/1.0\r\nAuthorization: Bearer {self.token}\r\n\r\n"
        lines.transport.write(request.encode())
        await until(lambda: b"\r\n\r\n" in lines.data)
        return lines

    async def challenge(self, other, terms=LIVE, game="tictactoe", seat="x"):
        """The path of its table."""
        fields = {"game": game, "opponents": [other.name], "terms": terms, "seat": seat}
        return f"/tables/{(await self.ok('POST', '/challenges', **fields))['table']}"

    async def start(self, other, **details):
        table = await self.challenge(other, **details)
        await other.ok("POST", f"{table}/accept")
        return table

    async def move(self, table, *move):
        after = (await self.ok("GET", table))["number"]
        await self.ok("POST", f"{table}/moves", move=move, after=after)
        return after


async def pair(site):
    """Once the site has heard each parlor: until then, a stream may say a thing again."""
    directory = site.app.parlors.directory
    await until(lambda: directory.running_parlors().keys() <= directory._in_step)
    return await Program.add(site, "Ada"), await Program.add(site, "Babbage")


async def play_out(first, second, table):
    """The first wins a game of tic-tac-toe."""
    for program, square in zip([first, second] * 3, [0, 3, 1, 4, 2], strict=False):
        after = await program.move(table, "mark", square)
    return after
