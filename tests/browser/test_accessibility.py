"""axe-core finds nothing serious on any page or board, light or dark."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from frivolity.game.ruleset import installed_games
from tests.browser.boards import PHONE, show_practice_table
from tests.browser.steps import (
    banner,
    mark,
    pair,
    region,
    resign,
    say,
    sign_in,
    start,
    status,
    unfold_settings,
)
from tests.browser.test_recovery import running_games

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
RUN_AXE = """async () => {
  // Preloading copies style sheets into the page, which its Content-Security-Policy forbids.
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""

PAGES = [
    # Who is signed in, the path, and words that show once the page is drawn.
    ("", "/", "Play a bot"),
    ("", "/game/hearts@localhost", "Play a bot"),
    ("", "/table/none", "closed"),
    ("", "/players", "Players"),
    ("", "/join", "Join"),
    ("", "/reset#token", "New password"),
    ("", "/mail/confirm/token/answer", "Confirm your address"),
    ("", "/mail/unsubscribe/token", "Unsubscribe"),
    ("ann", "/settings", "Settings"),
    ("ann", "/player/ann", "ann"),
    ("admin", "/admin", "Links"),
]


def check(page, schemes=("light", "dark")):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults = page.evaluate(RUN_AXE)
        assert not faults, "\n".join([f"In {scheme} mode:", *faults])


@pytest.mark.parametrize(("account", "path", "words"), PAGES)
def test_a_page(visitor, site, account, path, words):
    page = visitor()
    if account:
        sign_in(page, account)
        expect(page.get_by_role("dialog")).to_have_count(0)
    page.goto(site.url + path)
    expect(page.get_by_role("main")).to_contain_text(words)
    check(page)


@pytest.mark.parametrize("opener", ["Sign in", "New table", "change your name"])
def test_a_dialog(visitor, opener):
    page = visitor()
    page.get_by_role("button", name=opener).first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    check(page)


def test_a_table_from_its_setup_to_the_replay(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    unfold_settings(x)
    say(o, "Hello")
    expect(region(x, "Chat")).to_contain_text("Hello")
    check(x)
    start(x, o)
    mark(x, 4)
    mark(o, 0)
    check(x)
    x.get_by_role("button", name="Rules of Tic-tac-toe").click()
    expect(x.get_by_role("dialog").get_by_role("heading", name="Winning")).to_be_visible()
    check(x)
    x.keyboard.press("Escape")
    resign(o)
    expect(banner(x).get_by_role("link", name="Replay")).to_be_visible()
    check(x)
    x.get_by_role("link", name="Replay").click()
    expect(x.get_by_role("slider")).to_be_visible()
    check(x)


@pytest.mark.parametrize("name", installed_games())
def test_a_board(visitor, name):
    _, viewers = max(running_games(name), key=lambda each: len(each[1][-1].player.received))
    players = [viewer.player for viewer in viewers[:-1]]
    mover = next(p for p in players if not all(move.optional for move in p.legal_moves()))
    page = visitor(**PHONE)
    show_practice_table(page, name, mover)
    expect(status(page)).to_be_visible()
    check(page)
