"""A connection to an XMPP server that keeps itself up."""

from collections.abc import Callable
from typing import Protocol
from xml.etree.ElementTree import Element

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.protocol.errors import Fault
from frivolity.runtime.heartbeat import Heartbeat
from frivolity.runtime.scheduling import Alarm, Gate, backoff, jittered
from frivolity.runtime.services import Service
from frivolity.xmpp.login import Login
from frivolity.xmpp.rpc import Stats
from frivolity.xmpp.stream import Stream

NOT_YET = "not connected yet"
NOT_LENT = "no leading host is connected"

LOGIN_TIMEOUT = 30
PING_INTERVAL = 90
PING_INTERVAL_OF_MANY = 240
PING_TIMEOUT = 30
CLOSE_TIMEOUT = 3
ASK_PERMIT_SECONDS = 0.5
QUIET_FAILURES = 4
STEADY_SECONDS = 10
"""A connection that lasts no longer has not cured whatever the back-off was for."""
MAX_ID = 1024
"""An answer repeats the id, and must stay small enough for the server to take."""

log = Logger()


class Outlet(Protocol):
    def write(self, data: bytes) -> None: ...


class Sharing:
    """How hosts share the connections that only one of them can have. This default shares none."""

    def add(self, connection: "Connection") -> None:
        pass

    def remove(self, connection: "Connection") -> None:
        pass

    def is_borrowed(self, connection: "Connection") -> bool:
        """If so, it is given an outlet with `borrow`, and does not log in."""
        return False

    def note_change(self, connection: "Connection") -> None:
        """It has come up or gone down."""

    def pass_on(self, connection: "Connection", stanza: Element, excess: Fault | None) -> bool:
        """Says whether it was for another host."""
        return False


class Permit:
    """Lets a host keep all its connections from acting once another host may have replaced it."""

    def __init__(self) -> None:
        self.may_log_in: Callable[[], bool] = lambda: True
        self.is_revoked = False
        """Then nothing more is sent."""
        self.sharing = Sharing()


class Connection(Service):
    """Nothing is queued while it is down: those who use it say again what matters."""

    def __init__(
        self,
        label: str,
        clock: IReactorTime,
        stats: Stats,
        new_login: Callable[[], Login],
        permit: Permit,
        gate: Gate | None = None,
    ) -> None:
        """One that waits at a gate is one of many: it pings less, and logs no troubles."""
        self.problem = NOT_YET
        self.label = label
        self._clock = clock
        self._stats = stats
        self._new_login = new_login
        self._permit = permit
        self._is_one_of_many = gate is not None
        self._gate = gate or Gate(1)
        self._alarm = Alarm(clock)
        self._login: Login | None = None
        self._stream: Outlet | None = None
        self._heartbeat: Heartbeat | None = None
        self._failures = 0
        self._reported = ""
        self._since = 0.0
        self._stopped: list[Deferred[None]] = []

    def came_up(self) -> None:
        raise NotImplementedError

    def went_down(self) -> None:
        raise NotImplementedError

    def received(self, stanza: Element, excess: Fault | None) -> None:
        raise NotImplementedError

    def ping(self) -> None:
        """Send something that will be answered."""
        raise NotImplementedError

    @property
    def is_up(self) -> bool:
        return self._stream is not None

    def write(self, data: bytes) -> None:
        if self._stream and not self._permit.is_revoked:
            self._stream.write(data)

    def startService(self) -> None:
        super().startService()
        self._permit.sharing.add(self)
        if not self._login:
            self._connect()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        self._alarm.cancel()
        self._gate.leave(self)
        self._lose("logged out")
        self._permit.sharing.remove(self)
        if not (login := self._login):
            return succeed(None)
        stopped: Deferred[None] = Deferred()
        self._stopped.append(stopped)
        self._alarm.set(CLOSE_TIMEOUT, lambda: login.cut("logged out"))
        login.close()
        return stopped

    def borrow(self, outlet: Outlet | None) -> None:
        """Use another host's connection or, with `None`, no longer."""
        self._lose(NOT_LENT)
        if outlet:
            self._stream, self.problem = outlet, ""
            self.came_up()
        elif self.running and not self._login:
            self._connect()

    def _connect(self) -> None:
        self._gate.queue(self, self._log_in)

    def _log_in(self) -> None:
        permit = self._permit
        if permit.is_revoked or not permit.may_log_in() or permit.sharing.is_borrowed(self):
            self._gate.leave(self)
            self._alarm.set(ASK_PERMIT_SECONDS, self._connect)
            return
        login = self._login = self._new_login()
        self._alarm.set(LOGIN_TIMEOUT, lambda: login.cut("the server did not complete the login"))
        login.begin(self._succeeded, self._ended, self._permit.may_log_in)

    def _succeeded(self, stream: Stream) -> None:
        self._gate.leave(self)
        if not self.running:
            return
        self._stats.reconnects.inc(bool(self._since))
        self._stream, self._since, self.problem = stream, self._clock.seconds(), ""
        self._reported = ""
        stream.divert(self._received)
        self._alarm.cancel()
        self._heartbeat = Heartbeat(
            self._clock,
            jittered(PING_INTERVAL_OF_MANY if self._is_one_of_many else PING_INTERVAL),
            PING_TIMEOUT,
            self.ping,
            lambda: stream.cut("the server did not answer a ping"),
        )
        stream.on_input = self._heartbeat.heard
        if not self._is_one_of_many:
            log.info("{label} is connected", label=self.label)
        self._permit.sharing.note_change(self)
        self.came_up()

    def _received(self, stanza: Element, excess: Fault | None) -> None:
        if len(stanza.get("id", "")) > MAX_ID:
            stanza.set("id", "too-long")
        try:
            if self._stream and not self._permit.sharing.pass_on(self, stanza, excess):
                self.received(stanza, excess)
        except Exception:
            log.failure("{label} could not handle a stanza", label=self.label)

    def _ended(self, problem: str) -> None:
        self._login = None
        self._alarm.cancel()
        self._gate.leave(self)
        if self.running:
            if self._stream and self._clock.seconds() - self._since > STEADY_SECONDS:
                self._failures = 0
            # A server that starts with us gets a moment before it is called down.
            is_overdue = self._since or self._failures >= QUIET_FAILURES
            if is_overdue and problem != self._reported and not self._is_one_of_many:
                self._reported = problem
                log.warn("{label} is down: {problem}", label=self.label, problem=problem)
            self._alarm.set(backoff(self._failures), self._connect)
            self._failures += 1
            self._lose(problem)
        while self._stopped:
            self._stopped.pop().callback(None)

    def _lose(self, problem: str) -> None:
        stream, self._stream, self.problem = self._stream, None, problem
        if self._heartbeat:
            self._heartbeat.stop()
        if stream:
            self._permit.sharing.note_change(self)
            self.went_down()
