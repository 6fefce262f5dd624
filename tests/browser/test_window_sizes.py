"""Every board fits with its controls in a laptop's window, and on a phone that lies on its side."""

import re

from playwright.sync_api import expect

from frivolity.game.ruleset import installed_games, load_ruleset
from tests.browser.boards import drag, turns
from tests.browser.steps import board, new_table, press

PACE = "30 min + 30 s"
SIZES = [(1366, 650), (844, 390)]
OUT_OF_SIGHT = """() => {
  const controls =
    ".board-box :is(button, .status, .felt, .cloth, .tray), main > .heading button, .clocks";
  return [...document.querySelectorAll(controls)].filter((each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  }).map((each) => each.outerHTML.slice(0, 80));
}"""


def drag_in_chess(page):
    rank, step = (2, 1) if page.locator("[aria-label^=e2].movable").count() else (7, -1)
    start, end = (page.locator(f"[aria-label^=a{each}]") for each in (rank, rank + step))
    drag(start, end, touch=True)
    expect(end).to_have_accessible_name(re.compile("pawn"))


def drag_in_backgammon(page):
    stack = board(page).locator(".movable .stack").first
    if not board(page).locator(".target").count():
        stack.tap()
    drag(stack, board(page).locator(".target").first, touch=True)
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()


DRAGS = {"chess": drag_in_chess, "backgammon": drag_in_backgammon}


def test_every_board_fits_both_windows_and_takes_a_drag_by_touch(visitor):
    page, faults = visitor(has_touch=True, reduced_motion="reduce"), {}
    for name in installed_games():
        new_table(page, load_ruleset(name).name, PACE)
        if name == "backgammon":
            page.get_by_label("Let players double").uncheck()
        press(page, "Start with bots")
        next(turns(page))
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("scrollTo(0, 0)")
            if cut_off := page.evaluate(OUT_OF_SIGHT):
                faults[name, height] = cut_off
        if name in DRAGS:
            DRAGS[name](page)
        page.locator(".brand").click()
    assert not faults, str(faults)
