"""The view of a game that has none. The workbench draws it as a table's page does."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import board, click, workbench


@pytest.fixture(scope="module")
def page(browser):
    with workbench(browser, "tests.browser.plain_games:Clues", Path(__file__).parents[2]) as page:
        yield page


@pytest.fixture
def giver(page):
    page.evaluate("sessionStorage.clear()")
    page.reload()
    return board(page, "Giver")


def test_the_position_is_shown_from_the_view_with_moves_to_click(page, giver):
    watched = board(page, "Observer")
    expect(watched.get_by_role("row", name="Guesser")).to_contain_text("3<b>ivy")
    expect(watched.get_by_role("timer")).to_have_text("1:00")
    click(giver.locator(".cells"), "Place 2, 0")
    expect(watched.locator(".cells td")).to_have_text(["", "2", "1", "", "", "#"])
    click(giver.locator(".items"), "Discard elm")
    expect(giver.locator(".playable")).to_have_text(["owl", "fog"])
    expect(watched.get_by_role("button")).to_have_count(0)


def test_the_caret_stays_where_it_is_through_a_redraw(page, giver):
    def redraw(clock):
        page.get_by_role("button", name="+1 s").evaluate("button => button.click()")
        expect(giver.get_by_role("timer")).to_have_text(clock)

    count = giver.get_by_label("Count")
    count.press("1")
    redraw("0:59")
    page.keyboard.type("2")
    page.keyboard.press("ArrowLeft")
    redraw("0:58")
    page.keyboard.type("3")
    expect(count).to_have_value("132")


def test_typing_goes_on_at_the_end_of_a_number_input_that_a_view_redraws(page):
    redraw = """async (value) => {
      const { swap } = await import("/static/swap.js");
      const { h } = await import("/static/dom.js");
      window.box ??= document.body.appendChild(h("div"));
      swap(box, h("input", { type: "number", "data-key": "bet", "aria-label": "Stake", value }));
    }"""
    page.evaluate(redraw, "")
    page.get_by_label("Stake").press("1")
    page.evaluate(redraw, "1")
    page.keyboard.type("2")
    expect(page.get_by_label("Stake")).to_have_value("12")


def test_a_move_with_free_text_has_a_form_whose_optional_fields_may_be_left_out(page, giver):
    def fill():
        giver.get_by_placeholder("animal").fill("two words")
        giver.get_by_label("Count").fill("3")

    fill()
    click(giver, "Clue")
    expect(giver).to_contain_text("Clued two words, 3, 5, no")
    expect(giver.get_by_label("Count")).to_have_value("")

    fill()
    giver.get_by_label("Aloud (optional)").select_option("true")
    click(giver, "Clue")
    expect(page.locator("#toasts")).to_have_text("To give Aloud, give Bet too.")
    giver.get_by_label("Bet (optional)").fill("0")
    click(giver, "Clue")
    expect(giver).to_contain_text("Clued two words, 3, 0, yes")
