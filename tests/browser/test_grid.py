"""The grid board that games share, on positions that a test arranges."""

import pytest
from playwright.sync_api import expect

from frivolity.game import Grid
from frivolity.kit.scaffold import write_package
from tests.browser.boards import PHONE, USABLE, drag, fits
from tests.browser.steps import board, cell, double_tap, press
from tests.browser.workbench import card, workbench

SHOW = """async ([game, paths]) => {
  const { drawGridGame } = await import("/static/grid.js");
  const { swap } = await import("/static/swap.js");
  const box = Object.assign(document.createElement("div"), { className: "board-box" });
  const card = Object.assign(document.createElement("main"), { className: "card" });
  card.append(box);
  document.querySelector("main").replaceWith(card);
  window.played = [];
  const table = {
    seat: "black", seats: ["black", "white"], names: { black: "Ada", white: "Bo" }, ui: {},
    moves: { expected: paths.map((path) => ["go", ...path]), optional: [] },
    play: (_, ...path) => played.push(path),
    redraw: () => swap(box, drawGridGame(table, { turn: "black", ghost: "black", ...game })),
  };
  table.redraw();
}"""


def show(page, paths, count, pieces=(), **game):
    cells = ["black" if each in pieces else "" for each in range(count)]
    page.evaluate(SHOW, [{"cells": cells, **game}, paths])
    return page


def test_a_finger_confirms_its_move_on_tiny_cells_and_a_mouse_need_not(visitor):
    page = show(visitor(has_touch=True, **PHONE), [[0], [60], [61]], 361, columns=19, look="lines")
    assert fits(page)
    double_tap(cell(page, 0))
    cell(page, 60).tap()
    assert page.evaluate("played") == []
    page.get_by_role("button", name="Play at d16").tap()
    cell(page, 61).tap()
    cell(page, 61).tap()
    cell(page, 0).click()
    assert page.evaluate("played") == [[60], [61], [0]]


def test_a_move_of_several_steps_by_drag_press_and_keyboard(visitor):
    page = show(visitor(), [[20, 12, 4], [20, 12, 0], [24, 18]], 25, {20, 24}, columns=5)
    drag(cell(page, 20), cell(page, 12))
    expect(cell(page, 12)).to_have_accessible_name("c3, black stone, can move")
    expect(board(page).locator(".target")).to_have_count(2)
    drag(cell(page, 12), cell(page, 4))
    cell(page, 20).click()
    cell(page, 12).press("Enter")
    page.keyboard.press("Escape")
    expect(cell(page, 20)).to_have_accessible_name("a1, black stone, can move")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    cell(page, 18).click()
    assert page.evaluate("played") == [[20, 12, 4], [24, 18]]


def test_a_drop_from_a_reserve_and_a_choice_of_piece_on_a_flipped_board(visitor):
    paths = [["black", 4], [0, 1, "black"], [0, 1, "white"]]
    page = show(visitor(), paths, 9, {0}, columns=3, flipped=True, reserves=[{}, {"black": 2}])
    expect(board(page).locator(".cells .cell").last).to_have_attribute("data-key", "cell-0")
    drag(page.get_by_role("button", name="black stone: 2 in hand"), cell(page, 4))
    drag(cell(page, 0), cell(page, 1))
    press(page, "white stone")
    assert page.evaluate("played") == [["black", 4], [0, 1, "white"]]


@pytest.mark.parametrize("shape", ["rhombus", "triangle", "hexagon"])
def test_hexagons_touch_on_the_screen_where_the_rules_have_neighbours(visitor, shape):
    grid = Grid.hex(shape, 4)
    page = show(visitor(**PHONE), [], len(grid.cells), hex=shape, side=4)
    boxes = (
        board(page)
        .locator(".cell")
        .evaluate_all("(all) => all.map((it) => it.getBoundingClientRect())")
    )
    for box, neighbours in zip(boxes, grid.neighbours, strict=True):
        gaps = [abs(complex(box["x"] - it["x"], box["y"] - it["y"])) / box["width"] for it in boxes]
        assert {each for each, gap in enumerate(gaps) if 0.95 < gap < 1.05} == set(neighbours)
    assert fits(page)


@pytest.mark.parametrize(
    ("start", "first", "control"), [("grid", "Black", ".cell.open"), ("cards", "North", USABLE)]
)
def test_a_scaffold_draws_its_board_and_takes_a_move(browser, tmp_path, start, first, control):
    package = write_package("my_game", tmp_path, start)
    with workbench(browser, "my_game:MyGame", package / "src") as page:
        card(page, first).locator(".board-box").locator(control).first.click()
        expect(page.locator("#toolbar")).to_contain_text("Step 1 of 1")
        expect(page.locator("#problems")).to_have_text("")
        expect(page.locator(".generic")).to_have_count(0)
