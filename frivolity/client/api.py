"""A site's HTTP API, from any thread. A request is made again until it is answered."""

import json
import logging
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import urlsplit

from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import backoff

ROOT = "/api/v1"
SILENCE_SECONDS = 40
"""Several of a stream's heartbeats, and more than the host takes to give up on a table."""
LONGEST_WAIT = 3
"""Between tries, since a clock may be running."""

log = logging.getLogger(__name__)


class Refused(Exception):
    """An answer that asking again would not change."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code


class Stopped(Exception):
    """The client has been stopped."""


class _TryAgain(Exception):
    def __init__(self, why: str, seconds: float = 0) -> None:
        super().__init__(why)
        self.seconds = seconds


class ApiClient:
    """Use it only for requests that are safe to repeat. It follows no redirect."""

    def __init__(self, url: str, token: str) -> None:
        """Raises `ValueError` for a URL or a token that cannot be one."""
        site = urlsplit(url)
        if site.scheme not in ("http", "https") or not site.hostname:
            raise ValueError("the site's URL must begin with https:// or http://")
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token has characters that no token has")
        self.stopped = threading.Event()
        self._kind = HTTPSConnection if site.scheme == "https" else HTTPConnection
        self._host, self._port = site.hostname, site.port or self._kind.default_port
        self._root = site.path.rstrip("/") + ROOT
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._idle: list[HTTPConnection] = []
        self._lock = threading.Lock()
        self._trouble = ""

    def request(self, method: str, path: str, body: Value = None) -> Value:
        failures = 0
        while True:
            with self._lock:
                was_idle = bool(self._idle)
                connection = self._idle.pop() if was_idle else self._connect()
            try:
                answer = json.loads(self._send(connection, method, path, body).read())
            except (OSError, HTTPException, ValueError, _TryAgain) as error:
                connection.close()
                # The host closes a connection that has been idle, which is no outage.
                if not (was_idle and isinstance(error, ConnectionError)):
                    self._wait_after(error, failures)
                    failures += 1
            except (Refused, Stopped):
                connection.close()
                raise
            else:
                self._idle.append(connection)
                return answer

    def lines(self, path: str) -> Iterator[Value]:
        """Without end: the stream is opened again. It gives `None` for a heartbeat or a break."""
        failures = 0
        while True:
            try:
                with closing(self._connect()) as connection:
                    for line in self._send(connection, "GET", path):
                        if self.stopped.is_set():
                            raise Stopped
                        failures = 0
                        yield json.loads(line) if line.strip() else None
                raise _TryAgain("the stream has ended")
            except (OSError, HTTPException, ValueError, _TryAgain) as error:
                self._wait_after(error, failures)
            failures += 1
            yield None

    def _connect(self) -> HTTPConnection:
        return self._kind(self._host, self._port, timeout=SILENCE_SECONDS)

    def _send(
        self, connection: HTTPConnection, method: str, path: str, body: Value = None
    ) -> HTTPResponse:
        if self.stopped.is_set():
            raise Stopped
        data = None if body is None else json.dumps(body).encode()
        connection.request(method, self._root + path, data, self._headers)
        response = connection.getresponse()
        if response.status == 200:
            self._trouble = ""
            return response
        is_problem = response.getheader("Content-Type") == "application/problem+json"
        problem = json.loads(response.read()) if is_problem else {}
        detail = problem.get("detail", f"the site answered {response.status} {response.reason}")
        if response.status in (408, 429) or response.status >= 500:
            raise _TryAgain(detail, float(response.getheader("Retry-After", "0")))
        raise Refused(response.status, problem.get("code", ""), detail)

    def _wait_after(self, error: Exception, failures: int) -> None:
        if isinstance(error, ssl.SSLCertVerificationError):
            raise Refused(0, "certificate", str(error))
        if self._trouble != str(error):
            self._trouble = str(error)
            log.warning("Trying again: %s", error)
        asked = error.seconds if isinstance(error, _TryAgain) else 0
        if self.stopped.wait(asked or backoff(failures, LONGEST_WAIT)):
            raise Stopped
