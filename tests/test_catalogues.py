"""The shipped catalogues have every message, and the pages show no words but theirs."""

import re
from functools import cache

import pytest

from frivolity.i18n import ENGLISH, languages
from frivolity.i18n.catalogues import TEMPLATE, as_tuple, has_its_placeholders, read
from frivolity.i18n.extraction import JS_CALL
from frivolity.i18n.languages import SITE
from scripts.update_catalogues import MACHINE_TRANSLATED, shipped_templates

templates, read = cache(shipped_templates), cache(read)
TRANSLATED = [each for each in languages() if each != ENGLISH]

COMMENT = r"//[^\n]*|/\*.*?\*/"
COMPARED = r'(?:[=!]== |case |\.(?:startsWith|endsWith|includes)\()"[^"\n]*"|"\w+" in '
LITERAL = r"""(?P<literal>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)"""
PROSE = re.compile(
    r"^.([A-Z][a-z]{2,}|[A-Z][a-z]? [a-z]+)\b(?!-[A-Z])|\b[a-z]{2,} [a-z]{2,}[.!?…]\W"
)
NOT_SHOWN = {"Frivolity", "Chess", "Enter", "Escape", "Home", "End", "Backspace", "Delete", "Tab"}


def keys(catalogue):
    return {(each.context, as_tuple(each.id)) for each in catalogue if each.id}


def catalogues(language):
    return [folder / "locale" / f"{language.replace('-', '_')}.po" for folder in templates()]


def unmarked(script):
    """The literals that read as English, and are neither marked in it nor only compared."""
    marked = {literal for call in JS_CALL.findall(script) for literal in call}
    found = re.finditer(f"{COMMENT}|{COMPARED}|{LITERAL}", script, re.DOTALL)
    literals = (each["literal"] for each in found if each["literal"] not in {None, *marked})
    bare = (JS_CALL.sub("", each) for each in literals)  # A template may have calls in it.
    return [each for each in bare if PROSE.search(each) and each[1:-1] not in NOT_SHOWN]


def test_the_templates_have_every_marked_message():
    stale = {
        str(folder.relative_to(SITE)): differing
        for folder, template in templates().items()
        for path in [folder / "locale" / TEMPLATE]
        if (differing := keys(template) ^ keys(read(path) if path.exists() else ()))
    }
    assert not stale, "run `make catalogues`"


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated(language):
    lacking = {}
    for path, template in zip(catalogues(language), templates().values(), strict=True):
        found = read(path) if path.exists() else ()
        done = keys(each for each in found if all(as_tuple(each.string)) and not each.fuzzy)
        if missing := keys(template) - done:
            lacking[str(path.relative_to(SITE))] = len(missing)
    assert not lacking


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_has_the_placeholders_of_its_english(language):
    found = (each for path in catalogues(language) if path.exists() for each in read(path))
    translated = [each for each in found if each.id and any(as_tuple(each.string))]
    assert translated
    assert not [each.id for each in translated if not has_its_placeholders(each)]


@pytest.mark.parametrize("language", MACHINE_TRANSLATED)
def test_a_machine_translation_says_so(language):
    heads = [read(path).header_comment for path in catalogues(language) if path.exists()]
    assert heads and all("Machine-translated" in each for each in heads)


def test_no_script_has_english_that_is_not_marked():
    scripts = [*(SITE / "web").rglob("*.js"), *(SITE / "games").rglob("*.js")]
    found = {str(each.relative_to(SITE)): unmarked(each.read_text("utf-8")) for each in scripts}
    assert not {path: literals for path, literals in found.items() if literals}


def test_unmarked_english_is_noticed():
    script = """// A comment.
        h("p", { class: "muted note" }, t("Your move."), tn("One card", "Two cards", n), "Resign",
          `${name} is away.`, t(isOver ? "A draw." : ""), "Content-Type", "ArrowUp")"""
    assert unmarked(script) == ['"Resign"', "`${name} is away.`", '"A draw."']
