"""The page's WebSocket: who may open one, and how much it may carry.

The page sends `[number, operation, request]`, and gets `{"reply": number}` with `ok` or `problem`.
Unasked, it is sent the site's events.
"""

# mypy: allow-untyped-calls

from collections import Counter, defaultdict, deque
from contextlib import suppress
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from frivolity.i18n import Words, choose_language
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import encode, json_of
from frivolity.runtime import scheduling
from frivolity.runtime.limits import RateLimit
from frivolity.runtime.scheduling import Alarm, TurnLimit
from frivolity.site.connections import Connection
from frivolity.site.operations import Address, Caller, Rate
from frivolity.site.sessions import Session
from frivolity.site.site import Site
from frivolity.web import origins
from frivolity.web.cookies import Cookies

BEAT_SECONDS = 5
"""A script cannot see pings, so a page is sent `BEAT` this often, and can notice silence."""
BEAT = b'{"event":"beat"}'
BEAT_GROUPS = 20
"""They take turns, since a write to every socket at once would hold up every game."""
BEATS_TO_PING = 3
"""A browser that is silent for so many is pinged, and after as many again is dropped."""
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
    _caller: Caller | None = None
    _words = Words()
    _silent_beats = 0
    _unread: int | None = None
    """Bytes written since the browser stopped keeping up, if it has."""

    def onConnect(self, request: ConnectionRequest) -> Any:
        return Deferred.fromCoroutine(self._identify(request))

    async def _identify(self, request: ConnectionRequest) -> tuple[None, dict[str, str]]:
        site, cookies, settings = self.factory.site, self.factory.cookies, self.factory.settings
        headers = defaultdict(str, request.headers)
        if not origins.is_our_page(settings, headers["origin"], headers["host"]):
            raise ConnectionDeny(ConnectionDeny.FORBIDDEN, "the origin is not this host's page")
        asked = request.params.get("language", [""])[-1], headers["accept-language"]
        self._words = Words(choose_language(*asked, settings.language))
        peer = self.transport.getPeer().host
        network = origins.address(settings, peer, headers["x-forwarded-for"])
        guest_id = cookies.guest_id(headers["cookie"], site.visitors.has_joined)
        who = self._who = await site.visitors.identify(guest_id, cookies.token(headers["cookie"]))
        self.address = Address(network, who.account if who.token else "")
        if who.token and site.people.is_site_address(who.account):
            return None, {"Set-Cookie": cookies.token_cookie(who.token, lasts=True)}
        return None, {"Set-Cookie": cookies.guest_cookie(guest_id)}

    def onOpen(self) -> None:
        try:
            self.factory.admit(self)
        except Problem as problem:
            self.sendClose(TURNED_AWAY, problem.say(self._words))
            return
        self._handle = self.transport.getHandle()
        self.transport.setTcpNoDelay(True)
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)
        self.factory.site.connect(
            tab := Connection(self.write, self.hang_up, words=self._words), self._who
        )
        self._caller = Caller(tab.account, self.address, tab.token, tab, words=self._words)

    def onFrameBegin(self) -> None:
        frame: Any = self.current_frame
        self._silent_beats = 0
        if frame.opcode not in (self.MESSAGE_TYPE_TEXT, self.MESSAGE_TYPE_BINARY):
            self.factory.site.limits.charge(Rate.REQUEST, self.address, frame.opcode != _PONG)
            self._count_excess()
        super().onFrameBegin()

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        message = None
        with suppress(Problem):
            message = json_of(payload)
        match message:
            case [int(number), str(name), fields] if self._caller:
                self._ask(number, name, fields)
            case _:
                self._forget()
                self.sendClose(TURNED_AWAY, "Expected [number, operation, request].")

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

    def beat(self) -> None:
        self._silent_beats += 1
        self.write(BEAT)
        if self._silent_beats == BEATS_TO_PING:
            self.sendPing()
        elif self._silent_beats == 2 * BEATS_TO_PING:
            self.hang_up()

    def hang_up(self) -> None:
        self._forget()
        self.dropConnection(abort=True)

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        pass

    def _ask(self, number: int, name: str, fields: object) -> None:
        try:
            self.factory.site.limits.spend(Rate.REQUEST, self.address)
        except Problem as problem:
            self.write(encode({"reply": number, "problem": problem}, self._words))
            self._count_excess()
        else:
            self.factory.turns.run(
                self.address.network,
                lambda: scheduling.start("page request", self._answer(number, name, fields)),
            )

    async def _answer(self, number: int, name: str, fields: object) -> None:
        if not self._caller:
            return
        try:
            if name in self.factory.posted:
                raise Problem("unknown_operation")
            reply = {"ok": await self.factory.site.operations.call(name, self._caller, fields)}
        except Problem as problem:
            reply = {"problem": problem}
        self.write(encode({"reply": number, **reply}, self._words))

    def _count_excess(self) -> None:
        if not self.factory.excess.allows(str(id(self))):
            self.hang_up()

    def _forget(self) -> None:
        caller, self._caller = self._caller, None
        if caller:
            self.factory.release(self)
            self.factory.site.disconnect(caller.listener)


class Sockets(WebSocketServerFactory):
    protocol: Any = Socket

    def __init__(self, site: Site, cookies: Cookies, clock: IReactorTime) -> None:
        super().__init__(server="", reactor=clock)
        self.site = site
        self.cookies = cookies
        self.settings = cookies.settings
        self.posted = {name for name, it in site.operations.by_name.items() if it.result is Session}
        """A session's token is for a cookie, which no script can read."""
        self.open: set[Socket] = set()
        self.excess = RateLimit(clock, EXCESS_FRAMES, EXCESS_SECONDS)
        self.turns = TurnLimit(clock, REQUESTS_PER_TURN)
        self._by_address: Counter[str] = Counter()
        self._groups = deque(set[Socket]() for _ in range(BEAT_GROUPS))
        self._next_beat = Alarm(clock)
        self._unsent: dict[Socket, list[bytes]] = {}
        self._last_message = self._last_frame = b""
        self.setProtocolOptions(
            webStatus=False,
            maxFramePayloadSize=self.settings.message_bytes,
            maxMessagePayloadSize=self.settings.message_bytes,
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

    def _beat(self) -> None:
        self._next_beat.set(BEAT_SECONDS / BEAT_GROUPS, self._beat)
        self._groups.rotate()
        for socket in list(self._groups[0]):
            socket.beat()

    def admit(self, socket: Socket) -> None:
        settings = self.settings
        self.site.limits.spend(Rate.REQUEST, socket.address)
        if len(self.open) >= settings.sessions:
            raise Problem("host_full")
        shares = socket.address.shares
        if any(self._by_address[key] >= n * settings.sessions_per_address for key, n in shares):
            raise Problem("too_many_tabs")
        if not self.open:
            self._beat()
        min(self._groups, key=len).add(socket)
        self.open.add(socket)
        self._by_address.update(key for key, _ in shares)

    def release(self, socket: Socket) -> None:
        for group in (self.open, *self._groups):
            group.discard(socket)
        if not self.open:
            self._next_beat.cancel()
        for key, _ in socket.address.shares:
            self._by_address[key] -= 1
            if not self._by_address[key]:
                del self._by_address[key]

    def hang_up(self) -> None:
        for socket in list(self.open):
            socket.hang_up()
