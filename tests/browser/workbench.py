"""`frivolity game dev` in a process of its own, and the parts of its page."""

import re
import subprocess
import sys
from contextlib import contextmanager

from tests.browser.conftest import PATIENCE_MS

COMMAND = "import sys; from frivolity.cli import main; sys.exit(main())"


@contextmanager
def workbench(browser, name, folder, *flags):
    """Its page. Errors in it are the page's to show, so they do not fail the test."""
    arguments = ["game", "dev", name, "--port=0", "--no-browser", *flags]
    command = [sys.executable, "-c", COMMAND, *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            with browser.new_context(viewport={"width": 1500, "height": 950}) as context:
                context.set_default_timeout(PATIENCE_MS)
                page = context.new_page()
                page.goto(re.search(r"http\S+", process.stdout.readline())[0])
                yield page
        finally:
            process.terminate()


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def board(page, name):
    return card(page, name).locator(".board-box")


def click(within, name):
    within.get_by_role("button", name=name, exact=True).click()
