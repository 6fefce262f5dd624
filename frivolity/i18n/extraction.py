"""Finding the marked messages in Python, JavaScript and Markdown, and updating the catalogues."""

import ast
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.jslexer import unquote_string
from babel.messages.pofile import write_po

from frivolity.i18n import markdown
from frivolity.i18n.catalogues import TEMPLATE, BadCatalogue, as_tuple, read

_STRING = r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
JS_CALL = re.compile(rf"\b(?:(t)\(|(tn|tc)\(\s*{_STRING}\s*,)\s*{_STRING}\s*[,)]")
"""Babel's own extractor misses a call among the arguments of another."""
_UNWANTED_HEADERS = re.compile(
    rb'^"(Project-Id|POT-Creation|Generated-By|.*(EMAIL@ADDRESS|LL@li\.org|YEAR-MO-DA)).*"\n',
    re.MULTILINE,
)


class Marked(NamedTuple):
    source: str
    english: str | tuple[str, str]
    context: str | None = None


def marked_in(path: Path, root: Path) -> Iterator[Marked]:
    source, text = path.relative_to(root).as_posix(), path.read_text("utf-8-sig")
    if path.suffix == ".md":
        yield from (Marked(source, each) for each in markdown.messages_in(text))
        return
    for function, texts in (_python_calls if path.suffix == ".py" else _script_calls)(text):
        match function, texts:
            case "t" | "mark", [message, *_]:
                yield Marked(source, message)
            case "tn" | "Plural", [one, many, *_]:
                yield Marked(source, (one, many))
            case "tc", [context, message, *_]:
                yield Marked(source, message, context)


def _python_calls(text: str) -> Iterator[tuple[str, list[str]]]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call):
            constants = (each.value for each in node.args if isinstance(each, ast.Constant))
            name = str(getattr(node.func, "attr", None) or getattr(node.func, "id", ""))
            yield name, [each for each in constants if isinstance(each, str)]


def _script_calls(text: str) -> Iterator[tuple[str, list[str]]]:
    for plain, other, *literals in JS_CALL.findall(text):
        yield plain or other, [unquote_string(each) for each in literals if each]


def template_of(marked: Iterable[Marked]) -> Catalog:
    """It has no line numbers, so it changes only when a message does."""
    template = Catalog(header_comment="", fuzzy=False)
    for source, english, context in marked:
        words = re.sub(r"\{\w+\}", "", english if isinstance(english, str) else english[1])
        if any(map(str.isalpha, words)):
            message = template.add(english, locations=[(source, None)], context=context)  # type: ignore[list-item]
            message.flags.discard("python-format")
    return template


def update(folder: Path, template: Catalog, languages: Iterable[str], note: str = "") -> list[Path]:
    """Write the template, and bring each catalogue into step. A new one is headed by `note`."""
    locale = folder / "locale"
    paths = {*locale.glob("*.po"), *(locale / f"{_file_name(each)}.po" for each in languages)}
    locale.mkdir(exist_ok=True)
    _write(locale / TEMPLATE, template)
    for path in paths:
        new = Catalog(path.stem, header_comment=note, fuzzy=False)
        catalogue = read(path) if path.exists() else new
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        _write(path, catalogue)
    return sorted(paths)


def _file_name(language: str) -> str:
    try:
        return str(Locale.parse(language.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise BadCatalogue(f"{language!r} is no language: give a tag such as de or pt-BR") from None


def untranslated(path: Path) -> int:
    return sum(each.fuzzy or not all(as_tuple(each.string)) for each in read(path) if each.id)


def _write(path: Path, catalogue: Catalog) -> None:
    """Without the time of writing, or the stand-ins that Babel puts in an unset header."""
    write_po(written := io.BytesIO(), catalogue, width=0, ignore_obsolete=True)
    path.write_bytes(_UNWANTED_HEADERS.sub(b"", written.getvalue()).strip() + b"\n")
