"""Calls between two addresses of one process, which need not be written as XML.

Presence and chat still go through the server, so a call can overtake them.
"""

import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Arguments, Value
from frivolity.protocol.views import ViewChange
from frivolity.xmpp.errors import Bounced

SLICE_SECONDS, SHARE = 0.003, 0.25
"""A burst of calls is delivered in slices, with a rest after each: a move takes several turns."""

log = Logger()


class LocalCall(NamedTuple):
    sender: str
    id: str | None
    """None if no answer is wanted."""
    method: str
    args: Arguments
    """Shared by all who get the call, so nobody may change them."""


class LocalAnswer(NamedTuple):
    sender: str
    id: str
    reply: Value | Fault


LocalMessage = LocalCall | LocalAnswer


class LocalDelivery:
    """Delivers in the order of sending, and never before the sender's turn has ended."""

    def __init__(self, clock: IReactorTime) -> None:
        self.receivers: dict[str, Callable[[LocalMessage], None]] = {}
        """By full JID: the links that are up."""
        self.on_change: list[Callable[[], object]] = []
        """Told when the link of any address in this process has come up or gone down."""
        self.referees: dict[str, Callable[[str, str, list[Value]], Awaitable[Value]]] = {}
        """Those in their rooms. Each takes `(sender, method, args)` at once, without a link."""
        self.watchers: dict[tuple[str, str], Callable[[ViewChange], None]] = {}
        """By referee and watcher: those who are shown their view at once, without a link."""
        self.run = secrets.token_hex(3)
        """It is in each request's id, so that an answer for another process matches none."""
        self.may_receive: Callable[[str], bool] = lambda jid: True
        """If not, even this process calls that address through the server."""
        self._clock = clock
        self._queue: deque[tuple[str, LocalMessage]] = deque()
        self._is_due = False

    def send(self, to: str, message: LocalMessage) -> None:
        self._queue.append((to, message))
        if not self._is_due:
            self._deliver_in(0)

    def _deliver_in(self, seconds: float) -> None:
        self._is_due = True
        self._clock.callLater(seconds, self._deliver, self._clock.seconds())

    def _deliver(self, since: float) -> None:
        """A slice grows with the wait for it, so that busy sockets cannot starve these calls."""
        began, rest = self._clock.seconds(), 0.0
        for _ in range(len(self._queue)):
            self._hand_over(*self._queue.popleft())
            if (took := self._clock.seconds() - began) > max(
                SLICE_SECONDS, SHARE * (began - since)
            ):
                rest = min(SHARE * took, SLICE_SECONDS)
                break
        self._is_due = False
        if self._queue:
            self._deliver_in(rest)

    def _hand_over(self, to: str, message: LocalMessage) -> None:
        try:
            if receive := self.receivers.get(to):
                receive(message)
            elif isinstance(message, LocalCall) and message.id:
                bounced = Bounced("service-unavailable")
                self.send(message.sender, LocalAnswer(to, message.id, bounced))
        except Exception:
            log.failure("{jid} could not handle a call", jid=to)
