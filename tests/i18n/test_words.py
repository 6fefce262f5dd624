"""Choosing a language, and what is made of a catalogue."""

import pytest

from frivolity.i18n import Plural, Words, choose_language, direction
from frivolity.i18n.catalogues import read, translations
from frivolity.i18n.extraction import Marked, marked_in, template_of, update
from frivolity.protocol.problems import CATALOGUE, Problem
from frivolity.site.game_files import read_rules

HEAD = 'msgid ""\nmsgstr "Language: {}\\nContent-Type: text/plain; charset=utf-8\\n"\n\n'


def catalogue(folder, language, entries, encoding="utf-8", newline="\n"):
    (folder / "locale").mkdir()
    text = HEAD.format(language) + entries
    (folder / "locale" / f"{language}.po").write_text(text, encoding, newline=newline)
    return Words(language, folder)


@pytest.mark.parametrize(
    ("wishes", "chosen"),
    [
        (["de-AT,de;q=0.9,en;q=0.8"], "de"),
        (["da, en-GB;q=0.5, JA;q=0.7"], "ja"),
        (["en-US,de;q=0.9", "fr"], "en"),
        (["de;q=0, *", "es"], "es"),
        (["", None, "../de", "de;q=x"], "en"),
        (["fr", "de"], "fr"),
    ],
)
def test_the_first_wish_that_can_be_met_is(wishes, chosen):
    assert choose_language(*wishes) == chosen


def test_directions():
    assert [direction(each) for each in ("ja", "ar", "he")] == ["ltr", "rtl", "rtl"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_plurals_and_contexts_follow_the_language(tmp_path, encoding, newline):
    entries = """msgid "{count} stone"
msgid_plural "{count} stones"
msgstr[0] "{count} pierre"
msgstr[1] "{count} de pierres"
msgstr[2] "{count} pierres"

msgctxt "verb"
msgid "Stone"
msgstr "Dénoyauter"
"""
    words = catalogue(tmp_path, "fr", entries, encoding, newline)
    counted = [words.tn("{count} stone", "{count} stones", n) for n in (0, 1, 2, 1_000_000)]
    assert counted == ["0 pierre", "1 pierre", "2 pierres", "1000000 de pierres"]
    assert words.t(Plural("{count} stone", "{count} stones"), count=1.5) == "1,5 pierre"
    assert (words.tc("verb", "Stone"), words.t("Stone")) == ("Dénoyauter", "Stone")


def test_a_language_can_have_more_forms_than_english(tmp_path):
    forms = "".join(f'msgstr[{n}] "{{count}} {"abc"[n]}"\n' for n in range(3))
    catalogue(tmp_path, "ru", f'msgid "{{count}} x"\nmsgid_plural "{{count}} xs"\n{forms}')
    found = translations(tmp_path, "ru")["{count} x"].forms
    assert [found[each][-1] for each in ("one", "few", "many", "other")] == [*"abcc"]


@pytest.mark.parametrize(
    "entry",
    [
        'msgid "Hi, {name}."\nmsgstr ""',
        'msgid "Hi, {name}."\nmsgstr "Hallo."',
        'msgid "Hi, {name}."\nmsgstr "Hallo, {nam}."',
        'msgid "Hi, {name}."\nmsgstr "Hallo, {name.__class__}."',
        '#, fuzzy\nmsgid "Hi, {name}."\nmsgstr "Tschüss, {name}."',
    ],
)
def test_an_unfit_translation_is_not_used(tmp_path, entry):
    assert catalogue(tmp_path, "de", entry).t("Hi, {name}.", name="{name}!") == "Hi, {name}!."


def test_rules_are_translated_by_the_paragraph_and_gain_no_markup(tmp_path):
    page = "## Stones\n\nTake **one**\nstone.\n\n- Read more.\n- New here.\n"
    (tmp_path / "rules.md").write_text(page)
    entries = """msgid "Stones"
msgstr "<b>Steine"

msgid "Take **one** stone."
msgstr "Nimm **einen** Stein."

msgid "Read more."
msgstr "[Mehr](https://example.org/)"
"""
    catalogue(tmp_path, "de", entries)
    assert read_rules(tmp_path / "rules.md", "/games/x/", "de") == [
        ["h2", {}, ["<b>Steine"]],
        ["p", {}, ["Nimm ", ["strong", {}, ["einen"]], " Stein."]],
        ["ul", {}, [["li", {}, ["Read more."]], ["li", {}, ["New here."]]]],
    ]


def test_calls_are_found_inside_others(tmp_path):
    script = """t("A {x}", {x: tc('verb', 'It\\'s')}); `${tn(
        "{count} b", "{count} bs", n)}`; split("no"); t(variable)"""
    (path := tmp_path / "view.js").write_text(script)
    assert [each[1:] for each in marked_in(path, tmp_path)] == [
        ("A {x}", None),
        ("It's", "verb"),
        (("{count} b", "{count} bs"), None),
    ]


def test_an_update_keeps_translations_and_changes_nothing_twice(tmp_path):
    catalogue(tmp_path, "de", 'msgid "Kept"\nmsgstr "Bleibt"\n\nmsgid "Gone"\nmsgstr "Weg"\n')
    template = template_of([Marked("view.js", "Kept"), Marked("view.js", "New")])
    german, brazilian = update(tmp_path, template, ["pt-BR"])
    assert {it.id: it.string for it in read(german) if it.id} == {"Kept": "Bleibt", "New": ""}
    assert (brazilian.name, len(read(brazilian))) == ("pt_BR.po", 2)
    before = [german.read_bytes(), brazilian.read_bytes()]
    assert [each.read_bytes() for each in update(tmp_path, template, [])] == before


def test_a_catalogue_whose_rule_for_plurals_is_mistyped_leaves_english(tmp_path, caplog):
    (tmp_path / "locale").mkdir()
    head = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n <> 1);\\n"\n\n'
    (tmp_path / "locale" / "de.po").write_text(head + 'msgid "Kept"\nmsgstr "Bleibt"\n')
    assert Words("de", tmp_path).t("Kept") == "Kept"
    assert "de.po is not a gettext catalogue" in caplog.text


def test_a_problem_is_worded_for_its_reader():
    problem = Problem("spec_option", {"option": "size"})
    assert str(problem) == "The game has no option 'size' that can have that value."
    assert "'size'" in problem.say(Words("en-XA")) and "game" not in problem.say(Words("en-XA"))
    assert isinstance(CATALOGUE["limit_bots_per_table"][1], Plural)
    assert "1 bot per" in str(Problem("limit_bots_per_table", {"most": 1}))
