"""The sheet to print and cut up, with a slip for each member: a link, and the same as a QR code."""

from base64 import b64encode
from html import escape
from mimetypes import guess_type
from pathlib import Path
from string import Template

import segno

from frivolity.config.web import WebSettings
from frivolity.i18n import Words, direction

_PAGE = Path(__file__).with_name("link_sheet.html")
_SLIP = """<section>{code}<div><h2><bdi>{club}</bdi></h2><h1><bdi>{name}</bdi></h1>
<p>{words}</p></div><a href="{link}" dir="ltr">{link}</a></section>
"""
_QR_MASK = 2
"""Any of the eight can be read, and trying them all for the best takes five times as long."""


class LinkSheet:
    """In the site's language. The page needs no ending, so it is `opening` and then slips."""

    def __init__(self, settings: WebSettings) -> None:
        self._club = settings.club
        self._words = Words(settings.language)

    def opening(self) -> str:
        """It holds the logo and the style, so that the file prints anywhere."""
        logo, language = self._club.logo, self._words.language
        picture = "none"
        if logo and logo.is_file():
            kind = guess_type(logo)[0] or f"image/{logo.suffix[1:].lower()}"
            picture = f"url(data:{kind};base64,{b64encode(logo.read_bytes()).decode()})"
        return Template(_PAGE.read_text()).substitute(
            title=escape(self._club.name),
            language=language,
            direction=direction(language),
            logo=picture,
            logo_room="8mm" if logo else "0",
        )

    def slip(self, name: str, link: str) -> str:
        code = segno.make_qr(link, error="m", mask=_QR_MASK)
        words = self._words.t(
            "Scan the code or open the link to choose your password."
            " It works once, within two weeks."
        )
        texts = {"club": self._club.name, "name": name, "words": words, "link": link}
        escaped = {key: escape(text) for key, text in texts.items()}
        return _SLIP.format(code=code.svg_inline(omitsize=True), **escaped)
