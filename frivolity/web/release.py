"""The page's own files as they were when the host started, under an address made of their hash."""

import json
from http import HTTPStatus
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from frivolity.web import files
from frivolity.web.content import Content, digest
from frivolity.web.responses import plain

FOR_GOOD = "max-age=31536000, immutable"

_PACKAGE = Path(__file__).parent.parent
_SHOWN = (".js", ".css", ".svg", ".html", ".po")
_GAMES = "frivolity.games"


class Release:
    def __init__(self) -> None:
        """Its version follows the games' files too, since an open page must then load again."""
        paths = sorted(each for each in _PACKAGE.rglob("*") if each.suffix in _SHOWN)
        bodies = {path: path.read_bytes() for path in paths}
        games = {(it.dist.name, it.dist.version) for it in entry_points(group=_GAMES) if it.dist}
        self.version = digest(b"\0".join([*bodies.values(), repr(sorted(games)).encode()]))
        self.folder = f"/v/{self.version}/static"
        self.import_map = json.dumps({"imports": {"/static/": f"{self.folder}/"}})
        """Sends every module's imports to `folder`, those of a game's view too."""
        self._files = {
            path.relative_to(files.STATIC).parts: Content(body, files.TYPES[path.suffix])
            for path, body in bodies.items()
            if path.is_relative_to(files.STATIC) and path.suffix in files.TYPES
        }

    def send(self, request: Any, version: str, names: list[str]) -> bytes | None:
        if version != self.version:
            # During an upgrade another host may have it, and a balancer tries the next on a 503.
            return plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "This host has another version.")
        if not (content := self._files.get(tuple(names))):
            return None
        request.setHeader("Cache-Control", FOR_GOOD)
        if not content.media_type.startswith("image/"):  # It governs only what can be a document.
            request.responseHeaders.removeHeader("Content-Security-Policy")
        return content.send(request)
