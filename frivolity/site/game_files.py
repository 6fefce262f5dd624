"""What a game's folder has for a page: its view, style sheet, icon and rules."""

import inspect
import mimetypes
from base64 import b64encode
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from markdown_it.tree import SyntaxTreeNode

from frivolity.game.ruleset import load_ruleset
from frivolity.i18n import ENGLISH, Words, markdown
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value

MAX_BYTES = 100_000
MAX_INLINE_BYTES = 1500

_ICONS = ("icon.svg", "icon.png")
_MADE_FOR_A_GAME = ("view.js", "rules.md", "locale/messages.pot", *_ICONS)


def folder_of(game: str) -> Path | None:
    """Only a folder that was made for it: a game's module might lie anywhere."""
    folder = Path(inspect.getfile(load_ruleset(game).game)).parent
    return folder if any((folder / n).is_file() for n in _MADE_FOR_A_GAME) else None


def base_url(game: str) -> str:
    return f"/games/{quote(game)}/"


def urls(game: str, folder: Path | None) -> dict[str, str | None]:
    """Where a page finds a game's view, style sheet and icon, and what to ask the rules of."""

    def url(*names: str) -> str | None:
        return next((base_url(game) + n for n in names if folder and (folder / n).is_file()), None)

    return {
        "view": url("view.js"),
        "sheet": url("view.css"),
        "icon": url(*_ICONS),
        "rules_of": game if url("rules.md") else None,
    }


def inline_icon(folder: Path, url: str) -> str:
    """A `data:` URL for a small icon, which then takes no request. A large one keeps its `url`."""
    file = folder / Path(url).name
    if file.stat().st_size > MAX_INLINE_BYTES:
        return url
    return f"data:{mimetypes.guess_type(file)[0]};base64,{b64encode(file.read_bytes()).decode()}"


def read_rules(path: Path, base_url: str, language: str = ENGLISH) -> list[Value]:
    """A list of strings and of `[tag, attributes, children]`, so that a page parses no markup."""
    if path.stat().st_size > MAX_BYTES:
        raise Problem("rules_page_size", {"most": MAX_BYTES})
    try:
        return _render(path.read_text("utf-8-sig"), base_url, language, path.parent)
    except UnicodeError:
        raise Problem("rules_page_encoding") from None


@lru_cache(maxsize=100)
def _render(page: str, base_url: str, language: str, folder: Path) -> list[Value]:
    return _element(SyntaxTreeNode(markdown.parse(page, Words(language, folder))), base_url)


def _element(node: SyntaxTreeNode, base_url: str) -> list[Value]:
    children = [part for child in node.children for part in _element(child, base_url)]
    match node.type:
        case "text":
            return [node.content]
        case "softbreak":
            return [" "]
        case "code_inline":
            return [["code", {}, [node.content]]]
        case "fence" | "code_block":
            return [["pre", {}, [node.content]]]
        case "image" if (src := urljoin(base_url, str(node.attrs["src"]))).startswith(base_url):
            return [["img", {"src": src, "alt": node.content}, []]]
        case "link" if urlsplit(href := str(node.attrs["href"])).scheme in ("http", "https"):
            return [["a", {"href": href, "target": "_blank", "rel": "noreferrer"}, children]]
        case "root" | "inline" | "image" | "link":
            return children
        case "ordered_list":
            return [["ol", node.attrs, children]]
    return children if node.hidden else [[node.tag, {}, children]]
