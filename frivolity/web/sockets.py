"""The WebSocket: who may open one, and how much it may carry."""

# mypy: allow-untyped-calls

import json
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.defer import Deferred

from frivolity.club.errors import Denied
from frivolity.runtime.heartbeat import Heartbeat
from frivolity.runtime.pacing import TurnLimit
from frivolity.service.limits import RateLimit
from frivolity.web import origins
from frivolity.web.gateway import Gateway
from frivolity.web.limits import Address
from frivolity.web.requests.dispatch import answer
from frivolity.web.tab import Tab

PING_SECONDS = 15
"""Autobahn's own pings go to busy sockets too, and in batches that hold up every game."""
MAX_UNREAD_BYTES = 4 << 20
EXCESS_FRAMES, EXCESS_SECONDS = 50, 10
"""A socket is dropped for more than this of refused requests, pings, pongs and fragments."""
REQUESTS_PER_TURN = 25
"""From one address. Its whole allowance in one turn of the reactor would hold up every game."""
_PONG = 10
TURNED_AWAY = 4000
"""A close code of our own. A page cannot read why a handshake failed, but can read this."""


class Socket(WebSocketServerProtocol):
    factory: "Sockets"
    transport: Any
    address = Address("")
    _tab: Tab | None = None
    _unread: int | None = None
    """Bytes written since the browser stopped keeping up, if it has."""

    def onConnect(self, request: ConnectionRequest) -> Any:
        return Deferred.fromCoroutine(self._identify(request))

    async def _identify(self, request: ConnectionRequest) -> tuple[None, dict[str, str]]:
        gateway = self.factory.gateway
        settings, cookies = gateway.settings, gateway.cookies
        headers = defaultdict(str, request.headers)
        if not origins.is_our_page(settings, headers["origin"], headers["host"]):
            raise ConnectionDeny(ConnectionDeny.FORBIDDEN, "the origin is not this host's page")
        peer = self.transport.getPeer().host
        network = origins.address(settings, peer, headers["x-forwarded-for"])
        guest_id = gateway.guest_id(headers["cookie"])
        who = self._who = await gateway.identify(guest_id, cookies.token(headers["cookie"]))
        self.address = Address(network, who.account if who.token else "")
        if who.token and gateway.config.is_site_address(who.account):
            return None, {"Set-Cookie": cookies.token_cookie(who.token, lasts=True)}
        return None, {"Set-Cookie": cookies.guest_cookie(guest_id)}

    def onOpen(self) -> None:
        gateway = self.factory.gateway
        try:
            self.factory.admit(self)
        except Denied as denied:
            self.sendClose(TURNED_AWAY, str(denied))
            return
        self._handle = self.transport.getHandle()
        self.transport.setTcpNoDelay(True)
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)
        self._heartbeat = Heartbeat(
            gateway.clock, PING_SECONDS, PING_SECONDS, self.sendPing, self.hang_up
        )
        self._tab = Tab(self.write, self.hang_up, self.address, None, self._who.token)
        gateway.greet(self._tab, self._who)

    def onFrameBegin(self) -> None:
        frame: Any = self.current_frame
        if self._tab:
            self._heartbeat.heard()
        if frame.opcode not in (self.MESSAGE_TYPE_TEXT, self.MESSAGE_TYPE_BINARY):
            self.factory.gateway.limits.messages.charge(self.address, frame.opcode != _PONG)
            self._count_excess()
        super().onFrameBegin()

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        try:
            message = json.loads(payload)
        except (ValueError, RecursionError):
            message = None
        match message:
            case [int(number), str(name), *args] if self._tab:
                self._ask(self._tab, number, name, args)
            case _:
                self._forget()
                self.sendClose(TURNED_AWAY, "Expected [number, request, ...arguments].")

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        self._forget()

    def write(self, message: bytes) -> None:
        self.factory.post(self, message)

    def flush(self, frames: bytes, backed_up: set[int]) -> None:
        """Straight to the kernel if it can: by way of the reactor, a write costs twice as much."""
        if self.state != self.STATE_OPEN:
            return
        sent = 0
        if self._handle.fileno() not in backed_up:
            with suppress(OSError):
                sent = self._handle.send(frames)
        if sent == len(frames):
            return
        self.transport.write(frames[sent:])
        if self._unread is not None:
            self._unread += len(frames)
            if self._unread > MAX_UNREAD_BYTES:
                self.dropConnection(abort=True)

    def hang_up(self) -> None:
        self._forget()
        self.dropConnection(abort=True)

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        pass

    def _ask(self, tab: Tab, number: int, name: str, args: list[Any]) -> None:
        try:
            self.factory.gateway.limits.messages.spend(self.address)
        except Denied as denied:
            tab.send({"reply": number, **denied.reply()})
            self._count_excess()
        else:
            self.factory.turns.run(self.address.network, lambda: self._answer(number, name, args))

    def _answer(self, number: int, name: str, args: list[Any]) -> None:
        if self._tab:
            Deferred.fromCoroutine(answer(self.factory.gateway, self._tab, number, name, args))

    def _count_excess(self) -> None:
        if not self.factory.excess.allows(str(id(self))):
            self.hang_up()

    def _forget(self) -> None:
        tab, self._tab = self._tab, None
        if tab:
            self._heartbeat.stop()
            self.factory.release(self)
            self.factory.gateway.forget(tab)


class Sockets(WebSocketServerFactory):
    protocol: Any = Socket

    def __init__(self, gateway: Gateway) -> None:
        super().__init__(server="", reactor=gateway.clock)
        self.gateway = gateway
        self.open: set[Socket] = set()
        self.excess = RateLimit(gateway.clock, EXCESS_FRAMES, EXCESS_SECONDS)
        self.turns = TurnLimit(gateway.clock, REQUESTS_PER_TURN)
        self._by_address: Counter[str] = Counter()
        self._unsent: dict[Socket, list[bytes]] = {}
        self._last_message = self._last_frame = b""
        self.setProtocolOptions(
            webStatus=False,
            maxFramePayloadSize=gateway.settings.message_bytes,
            maxMessagePayloadSize=gateway.settings.message_bytes,
        )

    def post(self, socket: Socket, message: bytes) -> None:
        """A turn's messages leave together, and one that goes to many sockets is framed once."""
        if message is not self._last_message:
            self._last_message, self._last_frame = message, self.prepareMessage(message).payloadHybi
        if not self._unsent:
            self.reactor.callLater(0, self._flush)
        self._unsent.setdefault(socket, []).append(self._last_frame)

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, {}
        backed_up = {writer.fileno() for writer in self.reactor.getWriters()}
        for socket, frames in unsent.items():
            socket.flush(b"".join(frames), backed_up)

    def admit(self, socket: Socket) -> None:
        settings = self.gateway.settings
        self.gateway.limits.messages.spend(socket.address)
        if len(self.open) >= settings.sessions:
            raise Denied("This host is full.")
        shares = socket.address.shares
        if any(self._by_address[key] >= n * settings.sessions_per_address for key, n in shares):
            raise Denied("Too many tabs are open from your address.")
        self.open.add(socket)
        self._by_address.update(key for key, _ in shares)

    def release(self, socket: Socket) -> None:
        self.open.remove(socket)
        for key, _ in socket.address.shares:
            self._by_address[key] -= 1
            if not self._by_address[key]:
                del self._by_address[key]

    def hang_up(self) -> None:
        for socket in list(self.open):
            socket.hang_up()
