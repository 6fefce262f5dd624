"""The board of Tic-tac-toe."""

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits
from tests.browser.steps import cell, status


def test_tic_tac_toe_by_touch_to_a_draw_with_a_reload(visitor):
    x, o = among_people(visitor, "Tic-tac-toe", ["Ada", "Bo"], {}, has_touch=True, **PHONE)
    for index, place in enumerate([4, 8, 5, 3, 2, 6, 7, 1, 0]):
        if index == 3:
            expect(cell(x, 5)).to_contain_class("last")
            x.reload()
            expect(cell(x, 5)).to_contain_class("last")
        cell(o if index % 2 else x, place).tap()
    expect(status(o)).to_have_text("A draw.")
    assert fits(o)
