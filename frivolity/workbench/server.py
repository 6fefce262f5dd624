"""The workbench over HTTP, on loopback."""

# mypy: allow-untyped-calls

import inspect
import json
import secrets
import traceback
from pathlib import Path
from typing import Any, NamedTuple

from twisted.internet.defer import Deferred
from twisted.web import http, server, util

from frivolity.config.web import WebSettings
from frivolity.runtime import scheduling
from frivolity.web import files, origins, pages
from frivolity.web.responses import header, plain
from frivolity.workbench.requests import Requests
from frivolity.workbench.source import Source

HOST = "127.0.0.1"
STATIC = Path(__file__).with_name("static")

_LOOPBACK = WebSettings(host=HOST)


class Addresses(NamedTuple):
    page: str
    """With the key that its requests need."""
    once: str
    """Leads there one time, for a browser's command line, which other accounts can read."""


def listen(reactor: Any, source: Source, port: int, query: str = "") -> Addresses:
    """Raises `CannotListenError`."""
    root = _Root(source, Requests(source, reactor), query)
    site = pages.HttpServer(root, reactor)
    # A request holds a whole game, and a check takes longer than the site would wait.
    site.requestFactory, site.timeOut = server.Request, None  # type: ignore[assignment]
    origin = f"http://{HOST}:{reactor.listenTCP(port, site, interface=HOST).getHost().port}"
    return Addresses(origin + root.page, f"{origin}/open/{root.ticket}")


class _Root(pages.NotFound):
    """It runs the author's code and writes files, so only the author's own page may ask it to."""

    def __init__(self, source: Source, requests: Requests, query: str) -> None:
        super().__init__()
        self._source = source
        self._requests = requests
        self._key = secrets.token_urlsafe(16)
        self.page = f"/{query}#{self._key}"
        self.ticket = secrets.token_urlsafe(16)

    def render(self, request: Any) -> Any:
        if not origins.answers_to(_LOOPBACK, header(request, "Host")):
            return plain(request, 421, f"The workbench is at {HOST} and localhost only.")
        return super().render(request)

    def render_GET(self, request: Any) -> Any:
        file = None
        match [part.decode(errors="replace") for part in request.prepath]:
            case [""]:
                file = files.File(str(STATIC / "index.html"))
            case ["open", ticket] if secrets.compare_digest(ticket.encode(), self.ticket.encode()):
                self.ticket = secrets.token_urlsafe(16)
                return util.redirectTo(self.page.encode(), request)
            case ["workbench", *names]:
                file = files.asset(STATIC, names)
            case ["static", *names]:
                file = files.asset(files.STATIC, names)
            case ["games", _, *names] if folder := self._source.served_folder:
                file = files.asset(folder, names)
        return file.render_GET(request) if file else super().render_GET(request)

    def render_POST(self, request: Any) -> Any:
        origin, host = (header(request, name) for name in ("Origin", "Host"))
        if not origins.is_our_page(_LOOPBACK, origin, host):
            return plain(request, http.FORBIDDEN, "Only the workbench's page may ask this.")
        if not secrets.compare_digest(
            request.getHeader(b"Workbench-Key") or b"", self._key.encode()
        ):
            return plain(request, http.FORBIDDEN, "Open the address that the command printed.")
        name = request.path.decode(errors="replace").removeprefix("/")
        if name not in self._requests.handlers:
            return super().render_GET(request)
        scheduling.start("workbench request", self._answer(request, name, request.notifyFinish()))
        return server.NOT_DONE_YET

    async def _answer(self, request: Any, name: str, finished: Deferred[None]) -> None:
        finished.addErrback(lambda _: None)
        try:
            sent = json.load(request.content)
            if not isinstance(sent, dict):
                raise ValueError("expected a JSON object")
            answer = self._requests.handlers[name](sent)
            body = json.dumps(await answer if inspect.isawaitable(answer) else answer).encode()
            request.setHeader("Content-Type", "application/json")
        except ValueError as error:
            body = plain(request, http.BAD_REQUEST, str(error))
        except Exception as error:
            traceback.print_exc()
            body = plain(request, http.INTERNAL_SERVER_ERROR, repr(error))
        if not finished.called:
            request.write(body)
            request.finish()
