"""Finding a game among a hundred."""

import json

import pytest
from playwright.sync_api import expect

from frivolity.game.ruleset import all_games
from tests.browser.boards import PHONE, fits
from tests.browser.site import Site
from tests.browser.steps import play_a_bot, press, region, status


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    games = {name.replace(":", "-"): name for name in all_games()}
    with Site(tmp_path_factory.mktemp("site"), games) as site:
        yield site


def cards(page):
    return page.locator(".games h2")


def test_search_and_kinds_on_a_phone(visitor):
    page = visitor(**PHONE)
    expect(cards(page)).to_have_count(18)
    expect(region(page, "Chess")).to_contain_text("2 players · about")
    assert fits(page)
    page.get_by_role("button", name="Show all").press("Enter")
    expect(page.locator(".games a").nth(18)).to_be_focused()
    expect(region(page, "Kuhn poker")).to_have_count(0)
    press(page, "Dice")
    expect(region(page, "Liar's Dice")).to_be_visible()
    expect(region(page, "Chess")).to_have_count(0)
    for typed, first in [("kuhn", "Kuhn Poker"), (" GO", "Go"), ("tictac", "Tic-tac-toe")]:
        page.get_by_role("searchbox").fill(typed)
        expect(cards(page).first).to_have_text(first, ignore_case=True)
    page.get_by_role("searchbox").fill("<b>nothing")
    expect(page.locator(".found")).to_have_text("No game matches.")


def test_search_is_in_the_readers_language_and_takes_no_request_for_a_game(visitor):
    page, asked = visitor("about:blank", locale="de"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(visitor().url)
    for typed in ("reihe vier", "RÉIHE", "four in"):
        page.get_by_role("searchbox").fill(typed)
        expect(cards(page).first).to_have_text("Vier in einer Reihe")
    assert not [url for url in asked if "/games/" in url or "/locale/de/" in url]


def test_a_game_in_play_is_sent_alone_and_shown_as_played_lately(visitor, site):
    page, news = visitor("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda it: news.append(it)))
    page.goto(site.url)
    player = visitor()
    player.get_by_role("searchbox").fill("mancala")
    play_a_bot(player, "Mancala")
    expect(status(player)).to_be_visible()
    lately = page.get_by_role("navigation", name="Played here lately")
    expect(lately.get_by_role("link")).to_have_text(["Mancala"])
    last = [json.loads(each) for each in news if '"event":"lobby"' in each][-1]
    assert ([game["name"] for game in last["games"]], last["icons"]) == (["Mancala"], {})


def test_a_long_menu_of_games_is_searched_by_keyboard(visitor):
    page = visitor(**PHONE)
    expect(cards(page)).to_have_count(18)
    page.evaluate("""async () => {
      const { askForGame } = await import("/static/finder/menu.js");
      const { ask } = await import("/static/session.js");
      askForGame("Which?", (await ask("games")).items, (game) => { window.chosen = game.name; });
    }""")
    expect(page.locator(".game-menu button").first).to_have_text("Amazons")
    assert fits(page)
    page.keyboard.type("euch")
    page.locator(".game-menu button").press("Enter")
    assert page.evaluate("chosen") == "Euchre"
