"""The catalogues as JSON: the site's at `/locale/de.json`, a game's at `/locale/de/GAME.json`."""

# mypy: allow-untyped-calls

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from frivolity.i18n import choose_language
from frivolity.i18n.catalogues import Translation, translations
from frivolity.i18n.languages import SITE
from frivolity.protocol.values import encode
from frivolity.site.parlors import Parlors
from frivolity.web.content import Content
from frivolity.web.pages import NotFound
from frivolity.web.responses import respond_later

_ON_ANY_PAGE = ("game\x04", "label\x04")
"""The contexts of what a game declares. Lists show it for games whose views are not loaded."""


class Catalogues(NotFound):
    isLeaf = True

    def __init__(self, parlors: Parlors) -> None:
        super().__init__()
        self._parlors = parlors
        self._one_at_a_time = DeferredLock()

    def render_GET(self, request: Any) -> Any:
        path = b"/".join(request.postpath).decode(errors="replace")
        language, _, game = path.removesuffix(".json").partition("/")
        folder = self._parlors.folder(game) if game else SITE
        if not (folder and path.endswith(".json") and choose_language(language) == language):
            return super().render_GET(request)
        listed = () if game else filter(None, map(self._parlors.folder, self._parlors.games()))
        return respond_later(request, self._send(request, language, folder, listed))

    async def _send(self, request: Any, language: str, own: Path, listed: Iterable[Path]) -> bytes:
        """The first request for a language reads its files, which is too slow for the reactor."""
        folders = tuple(sorted({*listed}))
        async with self._one_at_a_time:
            content = await deferToThread(_content, language, own, folders)
        return content.send(request)


@lru_cache(maxsize=1000)
def _content(language: str, own: Path, listed: tuple[Path, ...]) -> Content:
    messages = {
        key: each
        for folder in listed
        for key, each in translations(folder, language).items()
        if key.startswith(_ON_ANY_PAGE)
    } | {key: each for key, each in translations(own, language).items() if _is_a_scripts(each)}
    shown = {key: it if len(it) > 1 else it["other"] for key, (it, _) in messages.items()}
    return Content(encode(shown), "application/json")


def _is_a_scripts(message: Translation) -> bool:
    return not message.sources or any(each.endswith("js") for each in message.sources)
