"""In Firefox: each game to its end against bots, and joining, a challenge and a tournament.

Playwright drives only its own build of Firefox, so Marionette drives the one that is installed.
"""

import os
import shutil
import time
from contextlib import suppress
from random import Random

import pytest
from marionette_driver import errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from tests.browser.screens import PARLOR, Walker
from tests.wire.world import PASSWORD, free_ports

PATIENCE = 60
"""Seconds that the page may go without having anything to press."""

NOT_PRESSED = (
    errors.StaleElementException,
    errors.ElementClickInterceptedException,
    errors.ElementNotInteractableException,
)
"""What was found has since been redrawn, is shielded because it is new, or is still gliding."""

USABLE = ':not(:disabled, [aria-disabled="true"])'

# What to press on each board: any one element that the first selector with a match finds.
CONTROLS = {
    "Tic-tac-toe": ["button"],
    "Four in a Row": ["button"],
    "Chess": ["[data-key=choose-Q]", ".target", ".grid-board:not(.premoving) .movable"],
    "Checkers": [".target", ".grid-board:not(.premoving) .movable"],
    "Reversi": [".grid-board:not(.premoving) .open"],
    "Go": ["[data-key=accept_count], [data-key=propose], [data-key=pass]"],
    "Backgammon": [
        "[data-key=drop], [data-key=double], [data-key=next], [data-key=confirm]",
        ".landing, .tray.target",
        ".movable .stack",
    ],
    "Rock Paper Scissors": [".rps:has(.yours) button"],
    "Hearts": [".use", ".hearts:has(.yours) .held:not([aria-pressed=true])"],
    "Spades": [".spades:has(.yours) :is(.held, .buttons button)"],
    "Werewolf": [".werewolf:has(.yours) button.villager", ".werewolf:has(.yours) .buttons button"],
    "Liar's Dice": ["[data-key=challenge]", "[data-key=bid]"],
}

SHORTER = {
    "Spades": ("target", 50),
    "Hearts": ("game_end_score", 1),
    "Backgammon": ("match_length", 2),
}
"""To the usual score, these would take minutes. Two points is the shortest match with a cube."""

# Waiting in the page costs far less than asking it again and again. It gives `true` at the goal,
# and otherwise what there is to press, once no shield would take the press.
AWAIT_GOAL_OR_CONTROLS = """
const [goal, selectors, answer] = arguments;
function matches(selector) {
  if (selector[0] !== "/") return [...document.querySelectorAll(selector)];
  const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
}
(function look() {
  if (matches(goal).length) return answer(true);
  const found = selectors.map(matches).find((each) => each.length);
  if (found && !document.querySelector("#shields > *")) return answer(found);
  setTimeout(look, 50);
})();
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "put firefox-esr on PATH, or its path in FIREFOX"
    home = tmp_path_factory.mktemp("firefox")
    [port] = free_ports(1)
    firefox = Marionette(
        bin=os.path.realpath(program),
        app="fxdesktop",
        port=port,
        headless=True,
        workspace=str(home),
        gecko_log=str(home),
        prefs={"layout.frame_rate": 10},  # Each frame is drawn by the processor.
    )
    firefox.start_session()
    firefox.timeout.script = PATIENCE
    firefox.set_window_rect(width=1200, height=1000)
    yield firefox
    firefox.cleanup()


def matches(firefox, selector):
    return firefox.find_elements("xpath" if selector[0] == "/" else "css selector", selector)


def press_until(firefox, goal, selectors=()):
    """Keep pressing until the selector `goal` has a match."""
    random, deadline = Random(0), time.monotonic() + PATIENCE
    while True:
        assert time.monotonic() < deadline, matches(firefox, "main")[0].text
        with suppress(*NOT_PRESSED, errors.ScriptTimeoutException):
            found = firefox.execute_async_script(AWAIT_GOAL_OR_CONTROLS, [goal, list(selectors)])
            if found is True:
                return
            random.choice(found).click()
            deadline = time.monotonic() + PATIENCE


def arrive(firefox, url):
    """As a new guest."""
    firefox.delete_all_cookies()
    firefox.navigate(url)
    firefox.execute_script(
        """window.errors = [];
        for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
          addEventListener(type, (e) => errors.push(`${e.message ?? e.reason ?? e.blockedURI}`));
        }""",
        sandbox=None,
    )


def play_a_bot(firefox, site, game):
    arrive(firefox, site.url)
    if game in SHORTER:
        start_with_option(firefox, game, *SHORTER[game])
    else:
        press_until(firefox, ".table-page", [f'[aria-label="{game}"] button.primary'])


def start_with_option(firefox, game, option, value):
    press_until(firefox, "dialog", [f'//*[@aria-label="{game}"]//button[.="New table"]'])
    no_clock = '//dialog//label[normalize-space()="No clock"]/input'
    matches(firefox, no_clock)[0].send_keys(" ")
    press_until(firefox, '//button[.="Stand up"]', ['//button[.="Open the table"]'])
    firefox.execute_script(
        """const field = document.querySelector(`[data-key=${arguments[0]}]`);
        field.value = arguments[1];
        field.dispatchEvent(new Event("change"));""",
        [option, value],
    )
    press_until(firefox, ".board-box .status", ['//button[.="Start with bots"]'])


@pytest.mark.parametrize("game", CONTROLS)
def test_a_whole_game(firefox, site, game):
    play_a_bot(firefox, site, game)
    controls = [f".board-box :is({each}){USABLE}" for each in CONTROLS[game]]
    press_until(firefox, ".banner.done", controls)

    assert not matches(firefox, ".board-box .generic")
    assert firefox.execute_script("return errors", sandbox=None) == []
    press_until(firefox, '.banner.done a[href^="/replay/"]')
    result = matches(firefox, ".banner.done")[0].text
    assert "won" in result or "draw" in result


def test_dragging_a_chess_piece(firefox, site):
    play_a_bot(firefox, site, "Chess")
    press_until(firefox, "body:has(.chess .yours):not(:has(#shields > *))")
    [start], [end] = (matches(firefox, f"[aria-label^={name}]") for name in ("e2", "e4"))
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    down = end.rect["y"] - start.rect["y"]
    mouse.pointer_move(0, 0, origin=start).pointer_down()
    mouse.pointer_move(0, round(down), origin="pointer").pointer_up().perform()
    press_until(firefox, ".scoresheet li")
    assert matches(firefox, ".scoresheet li span")[0].text == "e4"


def test_joining_a_challenge_and_a_tournament(firefox, site, visitor):
    """The organiser, who is also the rival, is in Chromium."""
    admin = Walker(visitor(), site, "en").become("/sign-in", account="admin")
    plan = {"name": "Fox Cup", "game": PARLOR, "format": "swiss", "rounds": 1}
    event = admin.ask("create_tournament", **plan, terms={"per_move": 86400})["id"]
    admin.ask("join_tournament", id=event)

    arrive(firefox, f"{site.url}/tournament/{event}")
    press_until(firefox, "main [type=password]", ['//a[.="Become a member to enter"]'])
    [name] = matches(firefox, "main input[name=name]")
    name.clear()
    name.send_keys("Vixen")
    matches(firefox, "main [type=password]")[0].send_keys(PASSWORD, Keys.ENTER)
    press_until(firefox, '//button[.="Withdraw"]', ['//button[.="Enter"]'])
    admin.ask("start_tournament", id=event)
    press_until(firefox, ".board-box .status", ['//a[.="Go to your game"]'])

    terms = {"bank": 600, "increment": 10}
    table = admin.ask("challenge", parlor=PARLOR, who=["Vixen"], terms=terms, seat="o")
    board = admin.open(f"/table/{table}")
    press_until(firefox, ".game-facts", ['header a[href="/"]'])
    press_until(firefox, ".board-box .status", ['//button[.="Accept"]'])
    assert firefox.get_url() == board.url
    marked = "[data-key=cell-4]:not([aria-label*=empty])"
    press_until(firefox, marked, [f"[data-key=cell-4]{USABLE}"])
    expect(board.locator(marked)).to_be_visible()
    assert firefox.execute_script("return errors", sandbox=None) == []
    admin.ask("cancel_tournament", id=event)
