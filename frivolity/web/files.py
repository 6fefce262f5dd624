"""The files that are served: the page's own, and those in a game's folder."""

# mypy: allow-untyped-calls

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from twisted.web import http, static

from frivolity.web.content import Content

STATIC = Path(__file__).with_name("static")
MOST_COMPRESSED = 1 << 20
"""A larger file would hold up the reactor, so it is sent from the disk as it is."""

TYPES = {
    **dict.fromkeys([".js", ".mjs"], "text/javascript; charset=utf-8"),
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml; charset=utf-8",
    ".jpg": "image/jpeg",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".opus": "audio/ogg",
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif")},
    **{f".{kind}": f"audio/{kind}" for kind in ("ogg", "wav", "flac")},
    **{f".{kind}": f"font/{kind}" for kind in ("woff", "woff2", "ttf", "otf")},
}
_TEXTS = (".js", ".mjs", ".css", ".svg")
_NAME = re.compile(r"\w[\w .@+()-]*")
_ONE_RANGE = re.compile(rb"bytes=(\d{1,18}-\d{0,18}|-(?P<last>\d{1,18}))")


class File(static.File):
    contentTypes = TYPES | {".html": "text/html; charset=utf-8"}

    def render_GET(self, request: Any) -> Any:
        path = Path(self.path)
        stat, is_whole = path.stat(), not request.getHeader(b"Range")
        if is_whole and path.suffix.lower() in _TEXTS and stat.st_size <= MOST_COMPRESSED:
            return _content(path, stat.st_mtime_ns, stat.st_size).send(request)
        # A date would miss a change within its second, and a return to an older release.
        request.requestHeaders.removeHeader("If-Modified-Since")
        if request.setETag(b'"%x-%x"' % (stat.st_mtime_ns, stat.st_size)) is http.CACHED:
            return b""
        # Twisted fails on many other ranges, and a server is free to send the whole file instead.
        wanted = _ONE_RANGE.fullmatch(request.getHeader(b"Range") or b"")
        if not wanted or int(wanted["last"] or 0) > stat.st_size:
            request.requestHeaders.removeHeader("Range")
        return super().render_GET(request)


@lru_cache(maxsize=500)
def _content(path: Path, changed: int, size: int) -> Content:
    return Content(path.read_bytes(), TYPES[path.suffix.lower()])


def asset(folder: Path, names: list[str]) -> File | None:
    """Only files of the listed types, so never a game's Python, and nothing outside the folder."""
    path = folder.joinpath(*names)
    is_plain = len(names) < 10 and all(_NAME.fullmatch(n) and len(n.encode()) < 200 for n in names)
    is_served = is_plain and path.suffix.lower() in TYPES and path.is_file()
    return File(str(path)) if is_served else None
