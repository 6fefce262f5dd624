"""The files that are served: the page's own, and those in a game's folder."""

# mypy: allow-untyped-calls

import inspect
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from twisted.web import http, static

from frivolity.game.ruleset import load_ruleset

STATIC = Path(__file__).with_name("static")

_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml; charset=utf-8",
}
_NAME = re.compile(r"\w[\w.-]{0,100}", re.ASCII)


class File(static.File):
    contentTypes = _TYPES | {".html": "text/html; charset=utf-8"}

    def render_GET(self, request: Any) -> Any:
        # A date would miss a change within its second, and a return to an older release.
        request.requestHeaders.removeHeader("If-Modified-Since")
        stat = Path(self.path).stat()
        if request.setETag(b'"%x-%x"' % (stat.st_mtime_ns, stat.st_size)) is http.CACHED:
            return b""
        return super().render_GET(request)


def asset(folder: Path, names: list[str]) -> File | None:
    """Only files of the listed types, so never a game's Python, and nothing outside the folder."""
    path = folder.joinpath(*names)
    is_served = len(names) < 10 and all(map(_NAME.fullmatch, names)) and path.suffix in _TYPES
    return File(str(path)) if is_served and path.is_file() else None


def game_folder(game: str) -> Path | None:
    folder = Path(inspect.getfile(load_ruleset(game).game)).parent
    return folder if (folder / "view.js").is_file() else None


def game_files(game: str, folder: Path | None) -> dict[str, str | None]:
    """Where a page finds a game's view, style sheet and icon."""
    found = {
        key: f"/games/{quote(game)}/{name}" if folder and (folder / name).exists() else None
        for key, name in [("view", "view.js"), ("sheet", "view.css")]
    }
    has_icon = asset(STATIC, ["icons", f"{game}.svg"])
    return {**found, "icon": f"/static/icons/{game}.svg" if has_icon else None}
