"""Reading a folder's `locale/*.po`. Nothing is read before it is needed, and then only once."""

import gettext
import logging
import math
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from frivolity.i18n.languages import ENGLISH, PSEUDO, SITE, locale_of

TEMPLATE = "messages.pot"
PLACEHOLDER = re.compile(r"\{(\w+)\}")

_SAMPLE_COUNTS = (*range(200), 1_000_000)
_ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ",
)

_prepared = {ENGLISH}


class BadCatalogue(Exception):
    """The message names the file, and what is wrong with it."""


class Translation(NamedTuple):
    forms: dict[str, str]
    """By Unicode's plural categories. A message with no plural has only `other`."""
    sources: tuple[str, ...]
    """The files that have its English."""


def key_of(message: str, context: str | None = None) -> str:
    return f"{context}\x04{message}" if context else message


def as_tuple(texts: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """Babel has a message's one form as a string, and its several as a sequence."""
    return (texts,) if isinstance(texts, str) else tuple(texts or ())


def read(path: Path) -> Catalog:
    try:
        with path.open(encoding="utf-8-sig") as file:
            catalogue = read_po(
                file, locale=None if path.name == TEMPLATE else path.stem, abort_invalid=True
            )
        gettext.c2py(catalogue.plural_expr)  # Babel takes any rule for plurals.
    except (PoFileError, ValueError) as error:
        raise BadCatalogue(f"{path} is not a gettext catalogue in UTF-8: {error}") from error
    return catalogue


def has_its_placeholders(message: Message) -> bool:
    """A plural's form may spell its number out, as long as some form has it."""
    wanted = {name for each in as_tuple(message.id) for name in PLACEHOLDER.findall(each)}
    forms = [set(PLACEHOLDER.findall(each)) for each in as_tuple(message.string)]
    return wanted in forms and all(it <= wanted and len(wanted - it) <= 1 for it in forms)


@cache
def translations(folder: Path, language: str) -> dict[str, Translation]:
    """Without those that are empty or fuzzy, or have other placeholders than their English."""
    name = TEMPLATE if language == PSEUDO else f"{language.replace('-', '_')}.po"
    if language == ENGLISH or not (path := folder / "locale" / name).is_file():
        return {}
    try:
        catalogue = read(path)
    except BadCatalogue as error:  # English is better than a table that fails at each sentence.
        logging.getLogger(__name__).warning("%s", error)
        return {}
    form_of, category_of = gettext.c2py(catalogue.plural_expr), locale_of(language).plural_form
    indexes = {"other": -1} | {category_of(n): form_of(n) for n in reversed(_SAMPLE_COUNTS)}
    found = {}
    for message in catalogue:
        english = as_tuple(message.id)
        if language == PSEUDO:
            message.string = tuple(map(_pseudo, english))
        texts = as_tuple(message.string)
        if english[0] and all(texts) and not message.fuzzy and has_its_placeholders(message):
            used = indexes if message.pluralizable else {"other": 0}
            forms = {name: texts[min(index, len(texts) - 1)] for name, index in used.items()}
            sources = tuple(file for file, _ in message.locations)
            found[key_of(english[0], message.context)] = Translation(forms, sources)
    return found


def prepare(language: str) -> None:
    """Read the site's catalogue now, so that no sentence waits for it."""
    translations(SITE, language)
    _prepared.add(language)


def is_prepared(language: str) -> bool:
    return language in _prepared


def _pseudo(english: str) -> str:
    def stretch(found: re.Match[str]) -> str:
        word = found[0].translate(_ACCENTED)
        return word + word[-1] * math.ceil(len(word) / 3) if word.isalpha() else found[0]

    return re.sub(r"\{\w+\}|\]\(.*?\)|[A-Za-z]+", stretch, english)
