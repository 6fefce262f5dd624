"""HTTP: the page, its modules, and the games' views."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from pathlib import Path
from typing import Any

from twisted.python.failure import Failure
from twisted.web import http, server
from twisted.web.resource import Resource

from frivolity.config.web import WebSettings
from frivolity.i18n import ENGLISH, choose_language
from frivolity.i18n.catalogues import is_prepared
from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.runtime.languages import read_ahead
from frivolity.web import files, installation, origins, policy
from frivolity.web.documents import Documents
from frivolity.web.release import Release
from frivolity.web.responses import (
    header,
    language_in_query,
    plain,
    refuse,
    words_for,
    words_for_page,
)

MAX_BODY = 16_384
MAX_DISCARDED = 16 << 20
"""A sender who is cut off cannot read the refusal, so this much is read and thrown away."""
IDLE_SECONDS = 30

HEADERS = {
    "Content-Security-Policy": policy.allowing(),
    "X-Content-Type-Options": "nosniff",
    # The address of a hidden table is all that keeps it private.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Server": "Frivolity",
}


class NotFound(Resource):
    """A root that has nothing but its children. Each is named by its whole path."""

    def getChildWithDefault(self, name: bytes, request: Any) -> Any:
        return self.children.get(b"/".join(request.prepath), self)

    def render_GET(self, request: Any) -> bytes:
        return plain(request, http.NOT_FOUND, words_for_page(request).t("There is no such page."))


class Pages(NotFound):
    """Whatever is not one of its children is a file, or one of the page's own paths."""

    def __init__(self, settings: WebSettings, folder_of: Callable[[str], Path | None]) -> None:
        super().__init__()
        self._settings = settings
        self._folder_of = folder_of
        self._release = Release()
        self._documents = Documents(settings, self._release)
        self._manifest = installation.manifest(settings)
        self._icons = installation.Icons(settings)

    def render_GET(self, request: Any) -> Any:
        settings, file = self._settings, None
        parts = [part.decode(errors="replace") for part in request.prepath]
        match parts if parts[-1] else parts[:-1]:
            case (
                []
                | ["admin" | "join" | "reset" | "settings" | "players"]
                | ["admin", "members" | "import"]
                | ["tournaments"]
                | ["tournaments", "new"]
                | ["tournament", _]
                | ["tournament", _, "projector"]
                | ["table" | "game" | "player", _]
                | ["replay" | "players", _, _]
            ):
                if not (settings.url or origins.answers_to(settings, header(request, "Host"))):
                    return plain(request, 421, "To be reached by this name, set web.url to it.")
                return self._documents.send(request, "index")
            case ["v", version, "static", *names]:
                if (body := self._release.send(request, version, names)) is not None:
                    return body
            case ["version"]:
                return plain(request, http.OK, self._release.version)
            case ["offline"]:
                return self._documents.send(request, "offline")
            case ["manifest.json"]:
                return self._manifest.send(request)
            case [name] if name in installation.ICON_SIZES:
                return self._icons.send(request, name)
            case ["worker.js"]:
                file = files.asset(files.STATIC, parts[:1])
            case ["logo"] if logo := settings.club.logo:
                file = files.File(str(logo)) if logo.is_file() else None
            case ["static", *names]:
                file = files.asset(files.STATIC, names)
            case ["games", game, *names] if folder := self._folder_of(game):
                file = files.asset(folder, names)
        return file.render_GET(request) if file else super().render_GET(request)


class _Request(server.Request):
    """Twisted would store a body of any size before anyone could refuse it."""

    _received = 0

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > MAX_DISCARDED:
            self.transport.abortConnection()  # type: ignore[union-attr]
        elif self._received <= MAX_BODY:
            super().handleContentChunk(data)

    def render(self, resrc: Any) -> None:
        if all(map(is_prepared, self._languages())):
            self._render(resrc)
        else:
            scheduling.start("catalogue reading", self._render_when_read(resrc))

    async def _render_when_read(self, resrc: Any) -> None:
        try:
            await read_ahead(*self._languages())
            if self.channel:
                self._render(resrc)
        except Exception:
            self.processingFailed(Failure())

    def _render(self, resrc: Any) -> None:
        if self._received > MAX_BODY:
            self.write(refuse(self, Problem("body_too_large", {"most": MAX_BODY})))
            self.finish()
        else:
            super().render(resrc)

    def _languages(self) -> list[str]:
        """Any in which it may be answered."""
        chosen = language_in_query(self)
        return [words_for(self).language, words_for_page(self).language, choose_language(chosen)]


class HttpServer(server.Site):
    requestFactory = _Request
    noisy = False

    def __init__(self, root: Resource, reactor: Any, language: str = ENGLISH) -> None:
        super().__init__(root, timeout=IDLE_SECONDS, reactor=reactor, parsePOSTFormSubmission=False)
        self.divert: Callable[[Any], Resource | None] = lambda request: None
        """It may give what answers in place of the root."""
        self.language = language

    def getResourceFor(self, request: Any) -> Any:
        for name, value in HEADERS.items():
            request.setHeader(name, value)
        return self.divert(request) or super().getResourceFor(request)

    def log(self, request: Any) -> None:
        """There is no access log: paths name hidden tables."""
