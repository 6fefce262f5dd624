"""A host under twistd, and headless Chromium to visit it.

Any error in a page, a breach of the Content-Security-Policy included, fails the test.
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.site import Site

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 30_000
DESKTOP = {"width": 1200, "height": 850}

# The processor draws each frame, and Playwright presses nothing until it has come to rest.
_QUICK_ANIMATIONS = """{
  const hurry = (animation) => Object.assign(animation, { playbackRate: 20 });
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...given) { return hurry(animate.apply(this, given)); };
  addEventListener("animationstart", ({ target }) => target.getAnimations().forEach(hurry), true);
}"""

_WHILE_OFFLINE = ("WebSocket connection to", "Failed to load resource")


@pytest.fixture(scope="package")
def browser():
    """The whole Chromium takes twice the CPU, for windows and toolbars that no test uses."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell")
    assert chromium, "put chromium-headless-shell on PATH, or its path in CHROMIUM"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """One host for all tests, with every game."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def visitor(browser, site):
    """`visitor()` is a new guest's page, at the front page. Keywords go to the browser context."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith(_WHILE_OFFLINE):
            errors.append(message.text)

    def arrive(url=None, name=None, **options):
        context = browser.new_context(**{"viewport": DESKTOP, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_QUICK_ANIMATIONS)
        context.on("weberror", lambda event: errors.append(event.error.stack))
        context.on("console", note)
        page = context.new_page()
        page.goto(url or site.url)
        if name:
            # By keyboard, which need not wait as a press on a new button does.
            page.get_by_role("button", name="change your name").press("Enter")
            page.get_by_label("What other players see").fill(name)
            page.keyboard.press("Enter")
            expect(page.get_by_role("dialog")).to_have_count(0)
        return page

    yield arrive
    for context in contexts:
        context.close()
    assert not errors
