"""What a phone needs to install the site: the manifest, and the club's logo as square icons."""

import base64
import json
from typing import Any

import resvg_py
from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from frivolity.config.web import WebSettings
from frivolity.web import files
from frivolity.web.content import Content
from frivolity.web.responses import respond_later

ICON_SIZES = {"icon-192.png": 192, "icon-512.png": 512}
BACKGROUND = "#f6f3ec"
LOGO_SHARE = 0.6
"""Of an icon's side. A phone may cut away all that is outside a circle of 0.8."""


def manifest(settings: WebSettings) -> Content:
    icons = [
        {"src": f"/{name}", "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for name, side in ICON_SIZES.items()
        for purpose in ("any", "maskable")
    ]
    members = {
        "id": "/",
        "name": settings.club.name.strip(),
        "description": settings.club.welcome.strip(),
        "lang": settings.language,
        "start_url": "/",
        "display": "standalone",
        "background_color": BACKGROUND,
        "theme_color": BACKGROUND,
        "icons": icons,
    }
    return Content(json.dumps(members).encode(), "application/manifest+json")


class Icons:
    """Each is drawn once, in a thread, when it is first asked for."""

    def __init__(self, settings: WebSettings) -> None:
        logo = settings.club.logo
        is_readable = logo and logo.suffix.lower() != ".avif"
        self._logo = logo if logo and is_readable else files.STATIC / "logo.svg"
        self._drawn: dict[str, Content] = {}
        self._drawing = DeferredLock()

    def send(self, request: Any, name: str) -> int:
        return respond_later(request, self._send(request, name))

    async def _send(self, request: Any, name: str) -> bytes:
        async with self._drawing:
            if name not in self._drawn:
                picture = await deferToThread(self._draw, ICON_SIZES[name])
                self._drawn[name] = Content(picture, "image/png")
        return self._drawn[name].send(request)

    def _draw(self, side: int) -> bytes:
        kind = files.TYPES[self._logo.suffix.lower()].partition(";")[0]
        data, margin = base64.b64encode(self._logo.read_bytes()).decode(), (1 - LOGO_SHARE) / 2
        square = (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">'
            f'<image x="{margin}" y="{margin}" width="{LOGO_SHARE}" height="{LOGO_SHARE}"'
            f' href="data:{kind};base64,{data}"/></svg>'
        )
        return resvg_py.svg_to_bytes(square, background=BACKGROUND, width=side, height=side)
