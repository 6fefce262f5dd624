"""The page's WebSocket: who may open one, and how much it may carry.

The page sends `[number, operation, request]`, and gets `{"reply": number}` with `ok` or `problem`.
Unasked, it is sent the site's events.
"""

# mypy: allow-untyped-calls

from collections import Counter, OrderedDict, deque
from functools import cache, partial
from http import HTTPStatus
from itertools import repeat
from typing import Any

from twisted.internet import protocol
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from frivolity.i18n import Words, choose_language
from frivolity.protocol.jids import intern
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import encode, json_of
from frivolity.runtime import scheduling
from frivolity.runtime.limits import RateLimit
from frivolity.runtime.scheduling import Alarm, TurnLimit
from frivolity.site.connections import Connection
from frivolity.site.operations import Address, Caller, Rate
from frivolity.site.sessions import Session
from frivolity.site.site import Site
from frivolity.site.visitors import Identity
from frivolity.web import origins, upgrade
from frivolity.web.cookies import Cookies
from frivolity.web.responses import header, language_in_query, plain, respond_later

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
PIECE_BYTES = 2048
"""Parsed at once, so that a flood of small frames is stopped early."""
BULK_FROM = 20
"""A message for more sockets than this waits for all others."""
BULK_WRITES_PER_TURN = 200
CLOSING_SECONDS = 1
MAX_REASON_BYTES = 123
_words_in = cache(Words)
_PING = Frame(Opcode.PING, b"").serialize(mask=False)
TURNED_AWAY = 4000
"""A close code of our own. A page cannot read why a handshake failed, but can read this."""


class Socket(protocol.Protocol):
    transport: Any

    def __init__(self, sockets: "Sockets", address: Address, who: Identity, words: Words) -> None:
        self.address = address
        self._words = words
        self._sockets = sockets
        self._who: Identity | None = who
        self._frames = Protocol(Side.SERVER, max_size=sockets.settings.message_bytes)
        self._fragments = b""
        self._caller: Caller | None = None
        self._silent_beats = 0
        self._unread: int | None = None
        """Bytes written since the browser stopped keeping up, if it has."""
        self._closing: Alarm | None = None
        self._is_cut = False

    def connectionMade(self) -> None:
        who, self._who = self._who, None
        assert who
        try:
            self._sockets.admit(self)
        except Problem as problem:
            self._close(problem.say(self._words))
            return
        self._send = self.transport.getHandle().send
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self, True)
        write = partial(self._sockets.outgoing.post, self)
        tab = Connection(write, self.hang_up, words=self._words)
        self._sockets.site.connect(tab, who)
        self._caller = Caller(tab.account, self.address, tab.token, tab, words=self._words)

    def dataReceived(self, data: bytes) -> None:
        self._silent_beats = 0
        for start in range(0, len(data), PIECE_BYTES):
            self._frames.receive_data(data[start : start + PIECE_BYTES])
            for frame in self._frames.events_received():
                assert isinstance(frame, Frame)
                self._read(frame)
                if self._is_cut:
                    return
            self._send_control_frames()

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self._forget()
        self._frames.parser.close()  # It refers to its owner.
        if self._closing:
            self._closing.cancel()

    def write(self, message: bytes) -> None:
        self._sockets.outgoing.post(self, message)

    def flush(self, frames: bytes, backed_up: set[object]) -> None:
        """Straight to the kernel if it can: by way of the reactor, a write costs twice as much."""
        if not self._caller:
            return
        try:
            sent = 0 if backed_up and self.transport in backed_up else self._send(frames)
        except OSError:
            sent = 0
        if sent == len(frames):
            return
        self.transport.write(frames[sent:])
        if self._unread is not None:
            self._unread += len(frames)
            if self._unread > MAX_UNREAD_BYTES:
                self.hang_up()

    def beat(self) -> None:
        self._silent_beats += 1
        self.write(BEAT)
        if self._silent_beats == BEATS_TO_PING:
            self._sockets.outgoing.post_frame(self, _PING)
        elif self._silent_beats == 2 * BEATS_TO_PING:
            self.hang_up()

    def hang_up(self) -> None:
        self._forget()
        self._is_cut = True
        self.transport.abortConnection()

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        pass

    def _read(self, frame: Frame) -> None:
        if frame.opcode not in (Opcode.TEXT, Opcode.BINARY):
            cost = frame.opcode is not Opcode.PONG
            self._sockets.site.limits.charge(Rate.REQUEST, self.address, cost)
            self._count_excess()
        if frame.opcode >= Opcode.CLOSE or not self._caller:
            return
        self._fragments += frame.data
        frame.data = b""  # The parser keeps the last frame.
        if frame.fin:
            payload, self._fragments = self._fragments, b""
            self._receive(payload)

    def _receive(self, payload: bytes) -> None:
        try:
            message = json_of(payload)
        except Problem:
            message = None
        match message:
            case [int(number), str(name), fields]:
                self._ask(number, name, fields)
            case _:
                self._close("Expected [number, operation, request].")

    def _close(self, reason: str) -> None:
        if not self._frames.close_sent:
            short = reason.encode()[:MAX_REASON_BYTES].decode(errors="ignore")
            self._frames.send_close(TURNED_AWAY, short)
        self._send_control_frames()

    def _send_control_frames(self) -> None:
        """The library asks for the end of the connection with an empty write."""
        for data in self._frames.data_to_send():
            if self._frames.close_sent and not self._closing:
                self._forget()
                self._closing = Alarm(self._sockets.reactor)
                self._closing.set(CLOSING_SECONDS, self.hang_up)
            if data:
                self.transport.write(data)
            else:
                self.transport.unregisterProducer()
                self.transport.loseConnection()

    def _ask(self, number: int, name: str, fields: object) -> None:
        try:
            self._sockets.site.limits.spend(Rate.REQUEST, self.address)
        except Problem as problem:
            self.write(encode({"reply": number, "problem": problem}, self._words))
            self._count_excess()
        else:
            self._sockets.turns.run(
                self.address.network,
                lambda: scheduling.start("page request", self._answer(number, name, fields)),
            )

    async def _answer(self, number: int, name: str, fields: object) -> None:
        if not self._caller:
            return
        try:
            if name in self._sockets.posted:
                raise Problem("unknown_operation")
            reply = {"ok": await self._sockets.site.operations.call(name, self._caller, fields)}
        except Problem as problem:
            reply = {"problem": problem}
        self.write(encode({"reply": number, **reply}, self._words))

    def _count_excess(self) -> None:
        if not self._sockets.excess.allows(str(id(self))):
            self.hang_up()

    def _forget(self) -> None:
        caller, self._caller = self._caller, None
        if caller:
            self._sockets.release(self)
            self._sockets.site.disconnect(caller.listener)


class Outgoing:
    """A turn's frames leave together. A message for many leaves in slices, with work between."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._unsent: dict[Socket, bytes] = {}
        self._bulk: OrderedDict[Socket, bytes] = OrderedDict()
        """No socket is in both."""
        self._message = self._frame = b""
        self._repeats = 0
        self._is_due = False

    def post(self, socket: Socket, message: bytes) -> None:
        """One that goes to many sockets is framed once."""
        if message is not self._message:
            self._message, self._repeats = message, 0
            self._frame = Frame(Opcode.TEXT, message).serialize(mask=False)
        self._repeats += 1
        if self._repeats > BULK_FROM and self._is_due and socket not in self._unsent:
            self._bulk[socket] = self._bulk.get(socket, b"") + self._frame
        else:
            self.post_frame(socket, self._frame)

    def post_frame(self, socket: Socket, frame: bytes) -> None:
        self._unsent[socket] = (self._unsent.get(socket) or self._bulk.pop(socket, b"")) + frame
        self._flush_soon()

    def _flush_soon(self) -> None:
        if not self._is_due:
            self._is_due = True
            self._reactor.callLater(0, self._flush)

    def _flush(self) -> None:
        unsent, self._unsent, self._is_due = self._unsent, {}, False
        oldest = repeat(False, min(len(self._bulk), BULK_WRITES_PER_TURN))
        backed_up = set(self._reactor.getWriters())
        for socket, frames in [*unsent.items(), *map(self._bulk.popitem, oldest)]:
            socket.flush(frames, backed_up)
        if self._bulk:
            self._flush_soon()


class Sockets(Resource):
    isLeaf = True

    def __init__(self, site: Site, cookies: Cookies, reactor: Any) -> None:
        super().__init__()
        self.reactor = reactor
        self.site = site
        self.cookies = cookies
        self.settings = cookies.settings
        self.posted = {name for name, it in site.operations.by_name.items() if it.result is Session}
        """A session's token is for a cookie, which no script can read."""
        self.open: set[Socket] = set()
        self.excess = RateLimit(reactor, EXCESS_FRAMES, EXCESS_SECONDS)
        self.turns = TurnLimit(reactor, REQUESTS_PER_TURN)
        self._by_address: Counter[str] = Counter()
        self._shared_counts = site.people.store.peers.replica("tabs by address", int)
        self._groups = deque(set[Socket]() for _ in range(BEAT_GROUPS))
        self._next_beat = Alarm(reactor)
        self.outgoing = Outgoing(reactor)

    def render_GET(self, request: Any) -> bytes | int:
        origin, host = header(request, "Origin"), header(request, "Host")
        if not origins.is_our_page(self.settings, origin, host):
            return plain(request, HTTPStatus.FORBIDDEN, "the origin is not this host's page")
        return respond_later(request, self._open(request))

    async def _open(self, request: Any) -> bytes:
        site, cookies, sent = self.site, self.cookies, header(request, "Cookie")
        response = upgrade.acceptance(request)
        peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
        network = origins.address(self.settings, peer, forwarded)
        guest_id = cookies.guest_id(sent, site.visitors.has_joined)
        who = await site.visitors.identify(guest_id, cookies.token(sent))
        if who.token and site.people.is_site_address(who.account):
            response.headers["Set-Cookie"] = cookies.token_cookie(who.token, lasts=True)
        else:
            response.headers["Set-Cookie"] = cookies.guest_cookie(guest_id)
        if request.channel:
            chosen = language_in_query(request)
            accepted = header(request, "Accept-Language")
            words = _words_in(choose_language(chosen, accepted, self.settings.language))
            address = Address(intern(network), who.account if who.token else "")
            upgrade.take_over(request, response, Socket(self, address, who, words))
        return b""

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
        if any(self._tabs_at(key) >= n * settings.sessions_per_address for key, n in shares):
            raise Problem("too_many_tabs")
        if not self.open:
            self._beat()
        min(self._groups, key=len).add(socket)
        self.open.add(socket)
        self._count(socket, 1)

    def _tabs_at(self, key: str) -> int:
        return self._by_address[key] + sum(self._shared_counts.elsewhere(key).values())

    def _count(self, socket: Socket, change: int) -> None:
        for key, _ in socket.address.shares:
            self._by_address[key] += change
            self._shared_counts.put(key, self._by_address[key] or None)
            if not self._by_address[key]:
                del self._by_address[key]

    def release(self, socket: Socket) -> None:
        for group in (self.open, *self._groups):
            group.discard(socket)
        if not self.open:
            self._next_beat.cancel()
        self._count(socket, -1)

    def hang_up(self) -> None:
        for socket in list(self.open):
            socket.hang_up()
