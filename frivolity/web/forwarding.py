"""Sending a request, and so a socket or a stream, to the host that has its table or its login.

A worker of the same machine is handed the connection itself, and nginx can be told where to go.
Failing both, this host passes the bytes on.
"""

# mypy: allow-untyped-calls

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from twisted.internet.address import IPv4Address
from twisted.internet.endpoints import HostnameEndpoint
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web import server
from twisted.web.resource import Resource

from frivolity.protocol.errors import Fault
from frivolity.protocol.messages import Message
from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.workers import Worker
from frivolity.site.site import Site
from frivolity.web.cookies import Cookies
from frivolity.web.responses import detach, header, refuse

CONNECT_SECONDS = 2
STALL_SECONDS = 60
"""For which one end of a pipe may leave unread what the other has sent."""
FORWARDED = "X-Frivolity-Client"
"""The address from which the first host was called, signed. It is not sent on again."""
NGINX_LOCATION, NGINX_HOST = "@frivolity_host", "X-Frivolity-Host"

_TABLE = re.compile(
    rb"/(?:socket\?(?:.*&)?table=|api/v1/tables/|api/(?:bot|board)/game/(?:stream/)?|game/export/)"
    rb"(\w+)"
)
_NEEDS_LOGIN = re.compile(rb"/(socket|export)\b")


class HostAddress(Message):
    host: str
    port: int
    worker: Worker | None


class Forwarding:
    def __init__(self, site: Site, cookies: Cookies, reactor: Any, worker: Worker | None) -> None:
        self._peers = peers = site.people.store.peers
        self._cookies = cookies
        self._reactor = reactor
        self._worker = worker
        self._addresses = peers.replica("web address", HostAddress)
        self._pipes: dict[str, set[_Pipe]] = defaultdict(set)
        self._addresses.on_change.append(self._end_pipes)

    def announce(self, host: str, port: int) -> None:
        self._addresses.put("", HostAddress(host, port, self._worker))

    def divert(self, request: Any) -> Resource | None:
        """What answers in place of the site, if the request may be for another host."""
        if client := self._cookies.unsigned(FORWARDED, header(request, FORWARDED)):
            request.client = IPv4Address("TCP", client, 0)
            request.channel.persistent = False  # A later request would pass for the other host's.
            return None
        home = self._cookies.token(header(request, "Cookie")).rpartition(".")[0]
        if home and (request.method == b"POST" or _NEEDS_LOGIN.match(request.uri)):
            if home == self._peers.me:
                return None
            if home in self._addresses.elsewhere(""):
                return _Diverted(lambda: self._send_to(home, request))
        found = _TABLE.match(request.uri)
        if found and not self._peers.holds(table_id := found[1].decode()):
            return _Diverted(lambda: self._send_to_table(table_id, request))
        return None

    async def _send_to_table(self, table_id: str, request: Any) -> None:
        host = self._peers.me
        with suppress(Fault):
            host = await self._peers.locate(table_id)
        await self._send_to(host, request)

    async def _send_to(self, host: str, request: Any) -> None:
        """If that host cannot be reached, this one answers as well as it can."""
        if not request.channel:
            return
        if to := self._addresses.elsewhere("").get(host):
            is_sibling = self._worker and to.worker and self._worker.is_beside(to.worker)
            if is_sibling and self._hand_over(to, request):
                return
            if self._cookies.settings.redirects:
                request.setHeader("X-Accel-Redirect", NGINX_LOCATION)
                request.setHeader(NGINX_HOST, f"{_bracketed(to.host)}:{to.port}")
                request.finish()
                return
            with suppress(ConnectError, DNSLookupError, OSError):
                await self._pipe(host, to, request)
                return
        if request.channel:
            request.render(server.Site.getResourceFor(request.site, request))

    def _hand_over(self, to: HostAddress, request: Any) -> bool:
        assert to.worker
        transport = request.channel.transport.transport
        if is_taken := to.worker.hand_over(transport.getHandle(), _written(request, {})):
            detach(request, Protocol())
            to.worker.let_go(transport)
        return is_taken

    async def _pipe(self, host: str, to: HostAddress, request: Any) -> None:
        endpoint = HostnameEndpoint(self._reactor, to.host, to.port, CONNECT_SECONDS)
        factory = Factory.forProtocol(lambda: _Pipe(self._pipes[host], self._reactor))
        factory.noisy = False
        far: Any = await endpoint.connect(factory)
        if not request.channel:
            far.transport.abortConnection()
            return
        signed = self._cookies.signed(FORWARDED, request.getClientAddress().host)
        closing = {} if header(request, "Upgrade") else {"Connection": "close"}
        far.transport.write(_written(request, {FORWARDED: signed, **closing}))
        detach(request, near := _Pipe(self._pipes[host], self._reactor))
        near.join(far)
        far.join(near)

    def _end_pipes(self, key: str) -> None:
        """A host that has frozen closes nothing."""
        for host in self._pipes.keys() - self._addresses.elsewhere("").keys():
            for pipe in list(self._pipes.pop(host)):
                pipe.transport.abortConnection()


class _Diverted(Resource):
    def __init__(self, send: Any) -> None:
        super().__init__()
        self._send = send

    def render(self, request: Any) -> int:
        def finish(has_worked: bool) -> None:
            if not has_worked and request.channel:
                request.write(refuse(request, Problem("internal_error")))
                request.finish()

        scheduling.start("forwarding", self._send()).addCallback(finish)
        return server.NOT_DONE_YET


class _Pipe(Protocol):
    """One of two connections. It reads no faster than the other writes."""

    transport: Any
    _other: "_Pipe | None" = None

    def __init__(self, pipes: set["_Pipe"], reactor: Any) -> None:
        self._pipes = pipes
        self._stall = Alarm(reactor)

    def join(self, other: "_Pipe") -> None:
        self._other = other
        self._pipes.add(self)
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self, True)

    def dataReceived(self, data: bytes) -> None:
        if self._other:
            self._other.transport.write(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._pipes.discard(self)
        self._stall.cancel()
        if other := self._other:
            self._other = other._other = None
            other._limit_stall()
            other.transport.unregisterProducer()
            other.transport.loseConnection()

    def pauseProducing(self) -> None:
        assert self._other
        self._other.transport.pauseProducing()
        self._limit_stall()

    def resumeProducing(self) -> None:
        assert self._other
        self._other.transport.resumeProducing()
        self._stall.cancel()

    def stopProducing(self) -> None:
        pass

    def _limit_stall(self) -> None:
        """While the other is not read, its end goes unnoticed."""
        self._stall.set(STALL_SECONDS, self.transport.abortConnection)


def _written(request: Any, more: dict[str, str]) -> bytes:
    request.content.seek(0)
    body, headers = request.content.read(), request.requestHeaders.copy()
    for name in ("Transfer-Encoding", "Expect"):
        headers.removeHeader(name)
    for name, value in {"Content-Length": str(len(body)), **more}.items():
        headers.setRawHeaders(name, [value])
    lines = [b"%s: %s" % (name, it) for name, values in headers.getAllRawHeaders() for it in values]
    start = b" ".join([request.method, request.uri, request.clientproto])
    return b"\r\n".join([start, *lines, b"", body])


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
