"""Words in the reader's language. docs/languages.md says how to mark and translate them."""

from frivolity.i18n.languages import ENGLISH, choose_language, direction, languages
from frivolity.i18n.words import Plural, Words, mark

__all__ = ["ENGLISH", "Plural", "Words", "choose_language", "direction", "languages", "mark"]
