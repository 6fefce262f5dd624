"""A game's `rules.md` as a tree of elements, which the page builds without parsing any markup."""

from functools import lru_cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from frivolity.club.errors import Denied
from frivolity.protocol.values import Value

MAX_BYTES = 100_000

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def read_rules(path: Path, base_url: str) -> Value:
    """A list of strings and of `[tag, attributes, children]`."""
    if path.stat().st_size > MAX_BYTES:
        raise Denied(f"This game's rules.md has more than {MAX_BYTES} bytes.")
    try:
        return _render(path.read_text("utf-8-sig"), base_url)
    except UnicodeError:
        raise Denied("This game's rules.md is not UTF-8 text.") from None


@lru_cache(maxsize=100)
def _render(markdown: str, base_url: str) -> Value:
    return _element(SyntaxTreeNode(_PARSER.parse(markdown)), base_url)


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
