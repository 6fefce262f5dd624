"""Whole sentences, numbers, dates and lists in one language."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Self

from babel.dates import format_datetime
from babel.lists import format_list
from babel.numbers import format_decimal

from frivolity.i18n.catalogues import PLACEHOLDER, key_of, translations
from frivolity.i18n.languages import ENGLISH, SITE, choose_language, locale_of


def mark(message: str) -> str:
    """Puts a constant into the catalogues, for `Words.t` to translate when a reader is known."""
    return message


class Plural(str):
    """Like `mark`, for a sentence whose form depends on its placeholder `by`. It is the plural."""

    one: str
    by: str

    def __new__(cls, one: str, many: str, by: str = "count") -> Self:
        self = super().__new__(cls, many)
        self.one, self.by = one, by
        return self


class Words:
    """What the catalogues lack is in English. With a game's folder, its catalogue comes first."""

    def __init__(self, language: str = ENGLISH, game: Path | None = None) -> None:
        self.language = choose_language(language)
        self._folders = (game, SITE) if game else (SITE,)

    def of_game(self, folder: Path | None) -> "Words":
        return Words(self.language, folder)

    def t(self, message: str, /, **values: object) -> str:
        if isinstance(message, Plural) and isinstance(count := values[message.by], int | float):
            return self.fill(self._plural(message.one, message, count), values)
        return self.fill(self.find(message) or message, values)

    def tn(self, one: str, many: str, count: float, /, **values: object) -> str:
        """Fills `{count}` as well."""
        return self.fill(self._plural(one, many, count), {"count": count, **values})

    def tc(self, context: str, message: str, /, **values: object) -> str:
        """For English that has two meanings."""
        return self.fill(self.find(message, context) or message, values)

    def number(self, number: float) -> str:
        return format_decimal(number, locale=locale_of(self.language), group_separator=False)

    def date(self, when: datetime, style: str = "medium") -> str:
        return format_datetime(when, style, locale=locale_of(self.language))

    def list(self, items: Iterable[str]) -> str:
        return format_list([*items], locale=locale_of(self.language))

    def find(self, message: str, context: str = "", form: str = "other") -> str | None:
        for folder in self._folders:
            if found := translations(folder, self.language).get(key_of(message, context)):
                return found.forms.get(form, found.forms["other"])
        return None

    def fill(self, sentence: str, values: Mapping[str, object]) -> str:
        """Not `str.format`, by which a translation could read its values' attributes."""

        def text(name: str) -> str:
            value = values.get(name, f"{{{name}}}")
            return self.number(value) if isinstance(value, float) else str(value)

        return PLACEHOLDER.sub(lambda found: text(found[1]), sentence)

    def _plural(self, one: str, many: str, count: float) -> str:
        form = locale_of(self.language).plural_form(count)
        return self.find(one, form=form) or (one if count == 1 else many)
