"""Addresses, replays, rules, sound, and what a page says when a table is in trouble."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import (
    banner,
    board,
    cell,
    mark,
    new_table,
    pair,
    play_a_bot,
    press,
    region,
    resign,
    sign_in,
    start,
    status,
)

EXPIRE = "UPDATE games SET ended = 1 WHERE ended IS NOT NULL"
SPOIL = "UPDATE journal SET entry = json_set(entry, '$[2]', 'unknown') WHERE number = 1"
NARROW = {"viewport": {"width": 320, "height": 640}}
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const broken = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".visually-hidden, noscript")) continue;
    for (const word of node.data.matchAll(/[A-Za-z]+/g)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return document.documentElement.scrollWidth > innerWidth ? ["too wide"] : broken;
}"""


def change_store(site, script):
    site.stop()
    with closing(sqlite3.connect(site.config.state_dir / "tables.sqlite")) as database, database:
        database.executescript(script)
    site.start()


def test_a_trailing_slash_and_a_bad_percent_sign(visitor, site):
    page = visitor(f"{site.url}/game/chess@localhost/")
    expect(page.get_by_role("heading", name="Chess")).to_be_visible()
    page.goto(f"{site.url}/table/%zz")
    expect(page.get_by_role("heading", name="This table has closed")).to_be_visible()


def test_rules_are_reached_from_the_lobby_and_the_table(visitor):
    page = visitor()
    for _ in range(2):
        press(page, "Rules of Tic-tac-toe")
        expect(page.get_by_role("dialog").locator("p").first).to_be_visible()
        press(page, "Close")
        if "/table/" not in page.url:
            new_table(page, "Tic-tac-toe")


def test_no_word_breaks_on_a_narrow_screen(visitor):
    page = visitor(name="Maximiliana", **NARROW)
    expect(region(page, "Recent games")).to_be_visible()
    assert page.evaluate(BROKEN_WORDS) == []
    new_table(page, "Backgammon", "10 min + 10 s")
    page.get_by_text("More settings").click()
    lobby = visitor(**NARROW)
    expect(region(lobby, "Open tables")).to_contain_text("Maximiliana")
    assert lobby.evaluate(BROKEN_WORDS) == []
    assert page.evaluate(BROKEN_WORDS) == []
    press(page, "Start with bots")
    expect(status(page)).to_be_visible()
    assert page.evaluate(BROKEN_WORDS) == []
    resign(page)
    page.get_by_role("link", name="Replay").click()
    expect(status(page)).to_be_visible()
    assert page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize(("game", "controls"), [("Hearts", ".hand"), ("Backgammon", ".felt")])
def test_a_game_begins_with_its_clocks_and_controls_on_a_phones_screen(visitor, game, controls):
    page = visitor(name="Ada", **NARROW)
    new_table(page, game, "10 min + 10 s")
    press(page, "Start with bots")
    clocks = page.get_by_role("list", name="Clocks")
    for part in (clocks, status(page), page.locator(f".board-box {controls}")):
        expect(part).to_be_in_viewport(ratio=1)
    is_cut = "(e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 2"
    assert not any(name.evaluate(is_cut) for name in clocks.locator("bdi").all())


def test_a_turn_makes_a_sound_once_that_is_switched_on(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    o.get_by_label("Sound when it is my turn").check()
    o.reload()
    expect(o.get_by_label("Sound when it is my turn")).to_be_checked()
    for page in (x, o):
        page.evaluate("sounds = 0; OscillatorNode.prototype.start = () => sounds++; 0")
        page.evaluate("OscillatorNode.prototype.stop = () => {}; 0")
    start(x, o)
    for page, place in [(x, 0), (o, 4), (x, 1), (o, 2)]:
        mark(page, place)
    expect(status(x)).to_have_text("Your move.")
    assert (x.evaluate("sounds"), o.evaluate("sounds")) == (0, 2)


def test_a_replay_keeps_its_step_and_seat_and_notices_a_sign_out(visitor):
    page = visitor()
    sign_in(page, "ann")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    play_a_bot(page, "Tic-tac-toe")
    mark(page, 4)
    resign(page)
    page.get_by_role("link", name="Replay").click()
    press(page, "Next step")
    expect(page).to_have_url(re.compile(r"\?step=2&seat=x$"))
    page.get_by_label("Seen by").select_option("An observer")
    expect(page).to_have_url(re.compile(r"\?step=2&seat=$"))
    page.get_by_label("Seen by").select_option("X")
    expect(page).to_have_url(re.compile(r"\?step=2&seat=x$"))
    page.reload()
    expect(page.get_by_label("Seen by")).to_have_value("X")
    expect(cell(page, 4)).to_have_accessible_name("centre: X")
    press(page, "Sign out")
    expect(page).to_have_url(re.compile(r"\?step=2$"))
    expect(page.get_by_label("Seen by")).to_have_count(0)


def test_a_held_game_has_no_board_and_an_expired_one_no_replay(visitor, tmp_path):
    site = Site(tmp_path, {"tictactoe": "tictactoe"})
    site.path.write_text(site.path.read_text() + "keep_journals: 86400\n")
    with site:
        page = visitor(site.url)
        play_a_bot(page, "Tic-tac-toe")
        mark(page, 4)
        expect(board(page).get_by_role("button", name=re.compile(": O$"))).to_have_count(1)
        resign(page)
        lobby = visitor(site.url)
        games = region(lobby, "Recent games")
        expect(games.get_by_role("link", name="Replay")).to_have_count(1)
        play_a_bot(lobby, "Tic-tac-toe")
        mark(lobby, 4)

        site.tracebacks = 1
        change_store(site, f"{EXPIRE}; {SPOIL}")
        expect(banner(lobby)).to_contain_text("This game cannot go on for now.")
        expect(board(lobby)).to_be_hidden()
        page.goto(site.url)
        games = region(page, "Recent games")
        expect(games).to_contain_text("won")
        expect(games.get_by_role("link", name="Replay")).to_have_count(0)


def test_changed_rules_hold_a_game_and_its_replay_until_they_are_mended(visitor, tmp_path):
    """The stored marks of each first move are changed, as if other rules had made them."""
    marks = "json_extract(entry, '$[6]')"
    with Site(tmp_path, {"tictactoe": "tictactoe"}) as site:
        page = visitor(site.url)
        play_a_bot(page, "Tic-tac-toe")
        mark(page, 4)
        resign(page)
        replay = page.get_by_role("link", name="Replay").get_attribute("href")
        page.goto(site.url)
        play_a_bot(page, "Tic-tac-toe")
        mark(page, 4)
        expect(cell(page, 4)).to_have_accessible_name("centre: X")

        site.tracebacks = 1
        setting = "UPDATE journal SET entry = json_set(entry, '$[6]', {}) WHERE number = 0"
        later = f"(SELECT {marks} FROM journal WHERE number = 1)"
        change_store(site, setting.format(f"{marks} || {later}"))
        expect(banner(page)).to_contain_text("This game cannot go on for now.")
        watcher = visitor(site.url + replay)
        expect(watcher.get_by_text("The rules have changed since that game")).to_be_visible()

        change_store(site, setting.format(f"replace({marks}, {later}, '')"))
        expect(page.get_by_role("log")).to_contain_text("The rules have been repaired")
        expect(status(page)).to_have_text("Your move.")
