"""A response that stays open, and has one JSON value on each line."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.scheduling import Alarm

NDJSON = "application/x-ndjson"
BEAT_SECONDS = 5
"""After this long with nothing to say, a stream has an empty line."""
MAX_UNREAD_BYTES = 256 << 10
"""Beyond what the kernel holds. A reader that is so far behind is dropped."""


class Stream:
    """Lines wait until `begin`, so that until then the request can still be refused."""

    def __init__(self, request: Any, clock: IReactorTime, on_close: Callable[[], object]) -> None:
        self._request = request
        self._on_close = on_close
        self._beat = Alarm(clock)
        self._early: list[bytes] | None = []
        self._is_closed = False
        self._unread: int | None = None
        self.finished = request.notifyFinish().addBoth(self._finished)
        """Fires once the response is over, for any reason."""

    def begin(self) -> None:
        request, early, self._early = self._request, self._early, None
        if self.finished.called:
            return
        request.setHeader("Content-Type", NDJSON)
        request.setHeader("X-Accel-Buffering", "no")
        request.transport.setTcpNoDelay(True)
        request.registerProducer(self, True)
        self._send(b"".join(early or []) or b"\n")
        if self._is_closed:
            self._finish()

    def write(self, line: bytes) -> None:
        if self._is_closed:
            return
        if self._early is None:
            self._send(line + b"\n")
        else:
            self._early.append(line + b"\n")

    def close(self) -> None:
        """After what has been written."""
        was_closed, self._is_closed = self._is_closed, True
        if self._early is None and not was_closed:
            self._finish()

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        pass

    def _send(self, data: bytes) -> None:
        self._beat.set(BEAT_SECONDS, lambda: self._send(b"\n"))
        if self._unread is not None:
            self._unread += len(data)
            if self._unread > MAX_UNREAD_BYTES:
                self._request.transport.abortConnection()
                return
        self._request.write(data)

    def _finish(self) -> None:
        self._request.unregisterProducer()
        self._request.finish()

    def _finished(self, outcome: object) -> None:
        self._is_closed = True
        self._beat.cancel()
        self._on_close()
