"""Which languages there are, and which of them a reader gets. Each goes by a tag such as pt-BR."""

from functools import cache
from pathlib import Path

from babel import Locale

ENGLISH = "en"
PSEUDO = "en-XA"
"""Every message of the templates, accented and a third longer. It is not on offer, but is given
to whoever asks for it."""

SITE = Path(__file__).parent.parent
"""The folder whose `locale` has the site's catalogues."""


def tag_of(catalogue: Path) -> str:
    return catalogue.stem.replace("_", "-")


@cache
def languages() -> tuple[str, ...]:
    """English, and those for which the site has a catalogue."""
    return ENGLISH, *sorted(map(tag_of, (SITE / "locale").glob("*.po")))


def choose_language(*wishes: str | None) -> str:
    """The first wish that can be met, or English. Each is a tag, or an `Accept-Language` header."""
    if (first := next(filter(None, wishes), ENGLISH)) in languages():
        return first
    known = {each.lower(): each for each in (*languages(), PSEUDO)}
    by_base = {each.partition("-")[0]: each for each in reversed(languages())}
    for wish in wishes:
        for tag in _by_preference(wish or ""):
            if found := known.get(tag) or by_base.get(tag.partition("-")[0]):
                return found
    return ENGLISH


def _by_preference(header: str) -> list[str]:
    weights: dict[str, float] = {}
    for each in header[:200].lower().replace("_", "-").split(","):
        tag, _, weight = each.replace(" ", "").partition(";q=")
        try:
            weights.setdefault(tag, float(weight or 1))
        except ValueError:
            continue
    return sorted((tag for tag in weights if weights[tag] > 0), key=lambda tag: -weights[tag])


@cache
def locale_of(language: str) -> Locale:
    return Locale.parse(ENGLISH if language == PSEUDO else language, sep="-")


def direction(language: str) -> str:
    """`ltr` or `rtl`."""
    return locale_of(language).text_direction
