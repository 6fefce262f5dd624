"""A page in Markdown, each of whose paragraphs, headings, items and cells is one message."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

from frivolity.i18n.words import Words

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def messages_in(page: str) -> list[str]:
    return [_message(each) for each in _PARSER.parse(page) if each.type == "inline"]


def parse(page: str, words: Words) -> list[Token]:
    """A translation can stress words. One that has other links or pictures is not used."""
    tokens = _PARSER.parse(page)
    for token in tokens:
        if token.type == "inline" and (translation := words.find(_message(token))):
            (translated,) = _PARSER.parseInline(translation)
            if _addresses(translated) == _addresses(token):
                token.children = translated.children
    return tokens


def _message(inline: Token) -> str:
    return " ".join(inline.content.split())


def _addresses(inline: Token) -> set[str | int | float | None]:
    return {it.attrs.get(name) for it in inline.children or () for name in ("href", "src")} - {None}
