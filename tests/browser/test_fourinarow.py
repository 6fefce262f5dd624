"""The board of Four in a Row."""

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits
from tests.browser.steps import board, double_tap, play_a_bot, status


def column(page, number):
    return board(page).get_by_role("button", name=f"Column {number}:")


def test_four_in_a_row_by_touch_and_keyboard_to_a_win(visitor):
    red, yellow = among_people(visitor, "Four in a Row", ["Ada", "Bo"], {}, has_touch=True, **PHONE)
    column(yellow, 7).focus()
    for number in (1, 2, 3):
        column(red, number).tap()
        expect(status(yellow)).to_have_text("Your move.")
        yellow.keyboard.press("ArrowLeft")
        yellow.keyboard.press("Enter")
        expect(status(red)).to_have_text("Your move.")
    column(yellow, 4).press("Enter")
    expect(column(red, 4)).to_have_accessible_name("Column 4: yellow, last move")
    for page, number in [(red, 1), (yellow, 7)]:
        column(page, number).tap()
    expect(status(yellow)).to_have_text("You win!")
    red.reload()
    expect(status(red)).to_have_text("Bo wins.")
    expect(board(red).locator(".yellow.winning")).to_have_count(4)
    assert fits(red)


def test_a_double_tap_drops_one_disc_however_quick_the_reply(visitor):
    page = visitor(has_touch=True)
    play_a_bot(page, "Four in a Row")
    double_tap(column(page, 1), lambda: expect(page.locator(".hole .yellow")).to_have_count(1))
    column(page, 7).tap()
    expect(column(page, 7).locator(".red:not(.next)")).to_have_count(1)
    expect(page.locator(".hole .red:not(.next)")).to_have_count(2)
