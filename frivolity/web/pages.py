"""HTTP: the page, its modules, and the games' views."""

# mypy: allow-untyped-calls

import hashlib
import re
from pathlib import Path
from typing import Any

from twisted.web import http, server
from twisted.web.resource import Resource

from frivolity.web.directory import STATIC
from frivolity.web.gateway import Gateway

MAX_BODY = 4096
IDLE_SECONDS = 30

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    # The address of a hidden table is all that keeps it private.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Server": "Frivolity",
}

_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".html": "text/html",
}
_ASSET = re.compile(r"\w[\w.-]{0,100}\.(js|css|svg)", re.ASCII)


def header(request: Any, name: str) -> str:
    values = request.requestHeaders.getRawHeaders(name.encode(), [])
    return b",".join(values).decode("latin-1")


def plain(request: Any, status: int, words: str) -> bytes:
    request.setResponseCode(status)
    request.setHeader("Content-Type", "text/plain; charset=utf-8")
    return f"{words}\n".encode()


class Bare(Resource):
    """A root that has nothing but its children."""

    def getChild(self, path: bytes, request: Any) -> Resource:
        return self

    def render_GET(self, request: Any) -> bytes:
        return plain(request, http.NOT_FOUND, "There is no such page.")


class Pages(Bare):
    """Whatever is not one of its children is a file, or one of the page's own paths."""

    def __init__(self, gateway: Gateway) -> None:
        super().__init__()
        self._gateway = gateway

    def render_GET(self, request: Any) -> bytes:
        gateway = self._gateway
        match [part.decode(errors="replace") for part in request.prepath]:
            case [""] | ["admin"] | ["table" | "game", _] | ["replay", _, _]:
                if not (gateway.settings.url or gateway.door.answers_to(header(request, "Host"))):
                    return plain(request, 421, "To be reached by this name, set web.url to it.")
                return _file(request, STATIC / "index.html")
            case ["static", name] | ["static", "table" | "icons", name] if _ASSET.fullmatch(name):
                return _file(request, STATIC.joinpath(*map(bytes.decode, request.prepath[1:])))
            case ["games", game, name] if _ASSET.fullmatch(name):
                if folder := gateway.directory.view_folder(game):
                    return _file(request, folder / name)
        return super().render_GET(request)


def _file(request: Any, path: Path) -> bytes:
    if not path.is_file():
        return plain(request, http.NOT_FOUND, "There is no such file.")
    content = path.read_bytes()
    request.setHeader("Content-Type", f"{_TYPES[path.suffix]}; charset=utf-8")
    tag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'.encode()
    return b"" if request.setETag(tag) is http.CACHED else content


class _Request(server.Request):
    """Twisted would store a body of any size before anyone could refuse it."""

    _received = 0

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > MAX_BODY:
            self.transport.abortConnection()  # type: ignore[union-attr]
        else:
            super().handleContentChunk(data)


class Site(server.Site):
    requestFactory = _Request
    noisy = False

    def __init__(self, root: Resource, reactor: Any) -> None:
        super().__init__(root, timeout=IDLE_SECONDS, reactor=reactor, parsePOSTFormSubmission=False)

    def getResourceFor(self, request: Any) -> Any:
        for name, value in HEADERS.items():
            request.setHeader(name, value)
        return super().getResourceFor(request)

    def log(self, request: Any) -> None:
        """There is no access log: paths name hidden tables."""
