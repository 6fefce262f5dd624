"""The pages in other languages than English."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from frivolity.game.ruleset import all_games, load_ruleset
from frivolity.i18n.languages import PSEUDO
from frivolity.kit import PracticeTable
from tests.browser.boards import PHONE, fits, show_practice_table
from tests.browser.screens import GAMES, WALKS, screens
from tests.browser.site import Site
from tests.browser.steps import banner, cell, play_a_bot, press, region, status
from tests.browser.test_accessibility import check
from tests.browser.test_recovery import SETUPS, play_at_random
from tests.wire.world import PASSWORD

FOLDERS = {name: load_ruleset(name).folder for name in all_games()}
DRAWN = {
    name.replace(":", "-"): name
    for name, it in FOLDERS.items()
    if it.name != "plain" and (it / "view.js").is_file()
}
"""OpenSpiel's plain games show its own texts for their moves, which are English."""

SHOWN_TEXTS = """() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  // Intl names the languages, and it knows no pseudo-language.
  const exempt = "body [lang], [translate=no], noscript, select[data-key='table language']";
  const elements = [...root.querySelectorAll("*")].filter((each) => !each.closest(exempt));
  return [document.title, ...elements.flatMap((each) => [
    ...["aria-label", "title", "placeholder", "alt"].map((name) => each.getAttribute(name) ?? ""),
    ...[...each.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
  ])];
}"""
CUT_OFF = """() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const scrolls = (it) => it && it !== root &&
    (/auto|scroll/.test(getComputedStyle(it).overflowX) || scrolls(it.parentElement));
  const isCut = (text) => {
    const range = new Range();
    range.selectNode(text);
    const { left, right, width } = range.getBoundingClientRect();
    const within = (it) => left >= it.left - 1 && right <= it.right + 1;
    const boxes = [];
    for (let it = text.parentElement; it; it = it.parentElement) {
      const clips = /hidden|clip/.test(getComputedStyle(it).overflowX);
      if (clips || it.matches("button, .button, .card, dialog")) boxes.push(it.getBoundingClientRect());
    }
    return width > 0 && ![...boxes, { left: 0, right: innerWidth }].every(within);
  };
  // A long name is meant to end in an ellipsis.
  const exempt = ".visually-hidden, .visually-hidden *, option, #account .name";
  const texts = [...root.querySelectorAll(`:not(${exempt})`)]
    .filter((each) => each.checkVisibility() && each.offsetWidth !== 1 && !scrolls(each))
    .flatMap((each) => [...each.childNodes].filter((it) => it instanceof Text && it.data.trim()));
  const wide = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
  return [...wide, ...texts.filter(isCut).map((each) => each.data)];
}"""  # noqa: E501

NOT_ENGLISH = re.compile(
    r"\S*[@/\d]\S*"  # Addresses, and notation such as Nf3.
    r"|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|AM|PM|min|and|or)\b"  # Intl's own.
    r"|\b(Frivolity|admin|localhost|CSV|TRF)\b"
)


def faults_of(page):
    """English, and text that runs out of its box or the window."""
    texts = (NOT_ENGLISH.sub("", each) for each in page.evaluate(SHOWN_TEXTS))
    english = {f"English: {each}" for each in texts if re.search("[A-Za-z]{2}", each)}
    return sorted(english) + [f"cut off: {each}" for each in page.evaluate(CUT_OFF)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("boards"), DRAWN) as site:
        yield site


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("walks"), GAMES) as site:
        yield site


@pytest.mark.parametrize("walk", WALKS)
def test_no_screen_has_english_is_cut_off_or_is_inaccessible(visitor, own_site, walk):
    faults = {}
    for name, page in screens(walk, visitor, own_site, PSEUDO, **PHONE):
        expect(page.locator("html")).to_have_attribute("lang", PSEUDO)
        if found := faults_of(page):
            faults[name] = found
        check(page, schemes=["dark"])
    assert not faults


def test_the_walk_notices_english_and_text_that_is_cut_off(visitor):
    page = visitor(locale=PSEUDO, **PHONE)
    expect(page.locator(".card.game").first).to_be_visible()
    page.locator(".card.game button").first.evaluate(
        "it => { it.textContent = 'Too long'; it.style.cssText = 'width: 2em; white-space: pre'; }"
    )
    assert {"English: Too long", "cut off: Too long"} <= set(faults_of(page))


@pytest.mark.parametrize("name", DRAWN)
def test_a_board_has_no_english_and_is_not_cut_off(visitor, site, name):
    game, random = load_ruleset(DRAWN[name]).game, Random(1)
    count, options, _ = SETUPS.get(name, (None, {}, 0))
    players = (table := PracticeTable(game)).start(*game.seats[:count], **options)
    play_at_random(table, players, random, 4)
    mover = next(p for p in players if not all(move.optional for move in p.legal_moves()))
    page = visitor(f"{site.url}/table/none", locale=PSEUDO, **PHONE)
    expect(page.locator(".notice")).to_be_visible()
    show_practice_table(page, DRAWN[name], mover, (FOLDERS[DRAWN[name]] / "view.css").is_file())
    expect(status(page)).to_be_visible()
    page.locator(".masthead").evaluate("it => it.remove()")
    assert not faults_of(page)


def test_a_language_from_right_to_left_turns_the_page_but_not_the_board(visitor):
    page = visitor(**PHONE)
    play_a_bot(page, "Tic-tac-toe")
    page.evaluate("document.dir = 'rtl'")
    places = [page.locator(".brand"), page.get_by_role("navigation"), cell(page, 0), cell(page, 2)]
    brand, links, first, third = (each.bounding_box()["x"] for each in places)
    assert links < brand and first < third and fits(page)


def test_a_german_plays_a_japanese(visitor):
    german = visitor(locale="de-DE")
    press(region(german, "Tic-Tac-Toe"), "Neuer Tisch")
    german.get_by_role("radio", name="Ohne Uhr").check()
    press(german, "Tisch eröffnen")
    expect(german.get_by_role("button", name="Aufstehen")).to_be_visible()
    japanese = visitor(german.url, locale="ja-JP")
    expect(japanese.get_by_role("heading", level=1)).to_have_text("三目並べ")
    press(japanese, "着席する")
    press(german, "Bereit")
    press(japanese, "準備完了")
    expect(status(german)).to_have_text("Du bist am Zug.")
    cell(german, 4).click()
    expect(status(japanese)).to_have_text("あなたの番です。")
    cell(japanese, 0).click()
    japanese.get_by_role("button").filter(has_text="ルール").click()
    expect(japanese.get_by_role("dialog").get_by_role("heading", name="勝利条件")).to_be_visible()
    press(german, "Aufgeben")
    press(german, "Ja, aufgeben")
    expect(banner(german)).to_contain_text("hat aufgegeben.")
    expect(banner(japanese)).to_contain_text("が投了しました。")
    expect(japanese.locator("html")).to_have_attribute("lang", "ja")


def test_a_choice_outlasts_a_reload_and_follows_a_member_to_another_browser(visitor, site):
    page = visitor(f"{site.url}/join")
    page.get_by_label("Name", exact=True).fill("Polyglot")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Join")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.get_by_label("Language").select_option(label="Deutsch")
    expect(page.get_by_role("button", name="Neuer Tisch").first).to_be_visible()

    other = visitor(locale="fr")
    other.locator("[data-key=language]").select_option(label="日本語")
    expect(other.locator("html")).to_have_attribute("lang", "ja")
    other.evaluate(
        'async (fields) => (await import("/static/account.js")).submit("/sign-in", fields)',
        {"account": "Polyglot", "password": PASSWORD},
    )
    expect(other.get_by_role("button", name="Neuer Tisch").first).to_be_visible()
    other.locator("[data-key=language]").select_option(index=0)
    expect(other.locator("html")).to_have_attribute("lang", "fr")
