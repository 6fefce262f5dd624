"""What people do on the pages."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.wire.world import PASSWORD


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def board(page):
    return page.locator(".board-box")


def status(page):
    return board(page).locator(".status")


def banner(page):
    return page.locator(".banner")


@contextmanager
def banner_shows(page, pattern):
    """For words that soon go again: the page looks out for them, however late the test is."""
    page.evaluate(
        """(pattern) => {
            window.hasShown = false;
            new MutationObserver(() => {
                const banners = [...document.querySelectorAll(".banner")];
                window.hasShown ||= banners.some((it) => RegExp(pattern).test(it.textContent));
            }).observe(document.body, { subtree: true, childList: true, characterData: true });
        }""",
        pattern,
    )
    yield
    page.wait_for_function("() => window.hasShown")


def play_a_bot(page, game):
    """From the front page. `game` is its title, such as `Tic-tac-toe`."""
    press(region(page, game), "Play a bot")
    expect(status(page)).to_be_visible()


def new_table(page, game, pace="No clock"):
    """From the front page. It leaves the visitor in the first seat."""
    press(region(page, game), "New table")
    page.get_by_role("radio", name=pace, exact=True).check()
    press(page, "Open the table")
    expect(page.get_by_role("button", name="Stand up")).to_be_visible()
    expect(page.get_by_label("Pace")).to_have_value(pace)


def take_a_seat(page):
    press(page, "Take a seat")
    expect(page.get_by_role("button", name="Stand up")).to_be_visible()


def start(*pages):
    for page in pages:
        press(page, "Ready")
    for page in pages:
        expect(status(page)).to_be_visible()


def set_to(page, label, value):
    """Type an option or a setting."""
    field = region(page, "Settings").get_by_label(label)
    field.fill(str(value))
    field.press("Enter")


def unfold_settings(*pages):
    for page in pages:
        page.get_by_text("More settings").click()


def resign(page):
    press(page, "Resign")
    press(page, "Yes, resign")


def call(page, method, *args):
    """A call to the referee for which the page has no control."""
    script = 'async ([method, args]) => (await import("/static/session.js"))'
    script += '.ask("call", { table: location.pathname.split("/").pop(), method, args })'
    page.evaluate(script, [method, args])


def say(page, words):
    page.get_by_label("Message", exact=True).fill(words)
    press(page, "Send")


def sign_in(page, account, password=PASSWORD):
    press(page.get_by_role("navigation"), "Sign in")
    page.get_by_role("dialog").get_by_label("Name").fill(account)
    page.get_by_role("dialog").get_by_label("Password").fill(password)
    page.get_by_role("dialog").get_by_role("button", name="sign in").click()


def pair(visitor, game, pace="No clock"):
    """Two new guests, First and Second, seated at a new table."""
    first = visitor(name="First")
    new_table(first, game, pace)
    second = visitor(first.url, name="Second")
    take_a_seat(second)
    expect(first.get_by_role("button", name="Ready")).to_be_visible()
    return first, second


def cell(page, place):
    return page.locator(f"[data-key=cell-{place}]")


def mark(page, place):
    """A move in Tic-tac-toe. Playwright waits until the cell is enabled."""
    cell(page, place).click()
    expect(cell(page, place)).not_to_have_accessible_name(re.compile("empty"))


def centre(locator):
    """Where to press it, once it takes presses."""
    locator.click(trial=True)
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


HEAR_FROM_THE_SITE = """async () => {
  const { ask, session } = await import("/static/session.js");
  if (session.isConnected) await ask("games");
}"""


def double_tap(locator, between=lambda: None):
    """Two taps on one spot, 250 ms apart by the page's clock however slow the machine is.

    `between` waits for what the first tap does. The page's context needs `has_touch`.
    """
    page, spot = locator.page, centre(locator)
    page.evaluate(HEAR_FROM_THE_SITE)  # So that the clock's jump is not taken for a silence.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.touchscreen.tap(*spot)
    page.clock.run_for(100)
    between()
    page.clock.run_for(150)
    page.touchscreen.tap(*spot)
    page.clock.resume()
