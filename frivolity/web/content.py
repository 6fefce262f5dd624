"""A body that is held in memory: compressed once, and known to browsers by its hash."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from twisted.web import http

from frivolity.web.responses import header

_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")
_KEPT_WITH_THE_COPY = (
    "Content-Security-Policy",
    "Cross-Origin-Resource-Policy",
    "Referrer-Policy",
    "X-Content-Type-Options",
)
"""A cache keeps the headers that a 304 leaves out (RFC 9111, 3.2)."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@dataclass
class Content:
    """Never one with a secret in it: the size of a compressed body says what it holds."""

    body: bytes
    media_type: str

    def send(self, request: Any) -> bytes:
        is_compressed = _TAKES_GZIP.search(header(request, "Accept-Encoding"))
        request.responseHeaders.addRawHeader("Vary", "Accept-Encoding")
        if request.setETag(self._tag) is http.CACHED:
            for name in _KEPT_WITH_THE_COPY:
                request.responseHeaders.removeHeader(name)
            return b""
        request.setHeader("Content-Type", self.media_type)
        if is_compressed and len(self._compressed) < len(self.body):
            request.setHeader("Content-Encoding", "gzip")
            return self._compressed
        return self.body

    @cached_property
    def _tag(self) -> bytes:
        """Weak, since it stands for both encodings."""
        return f'W/"{digest(self.body)}"'.encode()

    @cached_property
    def _compressed(self) -> bytes:
        return gzip.compress(self.body, 6, mtime=0)
