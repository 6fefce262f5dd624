"""`GET /export`: the parts of `export_games` as one download, at the reader's pace."""

# mypy: allow-untyped-calls

from typing import Any

from twisted.internet.defer import Deferred, TimeoutError, succeed
from twisted.internet.task import deferLater
from twisted.web import server
from twisted.web.resource import Resource

from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.site.export_formats import FORMATS
from frivolity.site.operations import Address, Caller, Rate
from frivolity.site.site import Site
from frivolity.web import origins
from frivolity.web.cookies import Cookies
from frivolity.web.responses import header, refuse

READER_PATIENCE = 60


class Download(Resource):
    isLeaf = True
    allowedMethods = (b"GET",)
    render_HEAD = None  # type: ignore[assignment]

    def __init__(self, site: Site, cookies: Cookies, clock: Any) -> None:
        super().__init__()
        self._site = site
        self._cookies = cookies
        self._clock = clock

    def render_GET(self, request: Any) -> int:
        scheduling.start("download", self._respond(request, _Reader(request)))
        return server.NOT_DONE_YET

    async def _respond(self, request: Any, reader: "_Reader") -> None:
        """One that fails midway is cut off, so that it cannot pass for the whole file."""
        try:
            await self._send(request, reader)
        except (Problem, TimeoutError) as error:
            if isinstance(error, Problem) and not (request.startedWriting or reader.has_gone):
                request.write(refuse(request, error))
                reader.finish()
        finally:
            if not (request.finished or reader.has_gone):
                request.transport.abortConnection()

    async def _send(self, request: Any, reader: "_Reader") -> None:
        fields = {
            name.decode(errors="replace"): values[-1].decode(errors="replace")
            for name, values in request.args.items()
            if values[-1]
        }
        caller, call = await self._caller(request), self._site.operations.call
        self._site.limits.spend(Rate.COMPLAINT, caller.address)
        part = await call("export_games", caller, fields)
        name = fields.get("format", "jsonl")
        request.setHeader("Content-Type", FORMATS[name].content_type)
        request.setHeader("Content-Disposition", f'attachment; filename="games.{name}"')
        request.setHeader("X-Accel-Buffering", "no")
        while not reader.has_gone:
            request.write(part.text.encode())
            if not part.next:
                reader.finish()
                return
            await reader.caught_up().addTimeout(READER_PATIENCE, self._clock)
            part = await self._next_part(caller, fields | {"after": part.next})

    async def _next_part(self, caller: Caller, fields: dict[str, str]) -> Any:
        """The caller's pages share its allowance, which is no reason to lose a download."""
        for _ in range(READER_PATIENCE):
            try:
                return await self._site.operations.call("export_games", caller, fields)
            except Problem as problem:
                if not problem.retry_after:
                    raise
            await deferLater(self._clock, 1)
        raise TimeoutError

    async def _caller(self, request: Any) -> Caller:
        cookies, visitors, sent = self._cookies, self._site.visitors, header(request, "Cookie")
        peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
        network = origins.address(cookies.settings, peer, forwarded)
        who = await visitors.identify(
            cookies.guest_id(sent, visitors.has_joined), cookies.token(sent)
        )
        return Caller(who.account, Address(network, who.account if who.token else ""), who.token)


class _Reader:
    """The request's producer, which the transport pauses when its buffer is full."""

    def __init__(self, request: Any) -> None:
        self.has_gone = False
        self._request = request
        self._room: Deferred[None] | None = None
        request.registerProducer(self, True)
        request.notifyFinish().addErrback(lambda _: self.stopProducing())

    def caught_up(self) -> Deferred[None]:
        return self._room or succeed(None)

    def finish(self) -> None:
        self._request.unregisterProducer()
        self._request.finish()

    def pauseProducing(self) -> None:
        self._room = self._room or Deferred()

    def resumeProducing(self) -> None:
        room, self._room = self._room, None
        if room and not room.called:
            room.callback(None)

    def stopProducing(self) -> None:
        self.has_gone = True
        self.resumeProducing()
