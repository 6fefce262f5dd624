"""The board of Hearts."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, USABLE, against_bots, fits, turns
from tests.browser.steps import board, press, status


def test_hearts_against_bots_with_an_observer_who_comes_late(visitor):
    page = against_bots(visitor(), "Hearts", {"Play until someone scores": 1})
    hand = board(page).locator(".held")
    for index in range(3):
        board(page).locator(f".held{USABLE}").nth(index).click()
    press(page, "Pass 3 cards left")
    expect(status(page)).to_have_text(re.compile("Your (turn|lead)"))

    for _ in turns(page):
        held = hand.count()
        if held == 7:
            observer = visitor(page.url, **PHONE)
            expect(status(observer)).to_contain_text(re.compile("to (play|lead)"))
            expect(board(observer).locator(".held")).to_have_count(0)
        board(page).locator(f".held{USABLE}").first.click()
        expect(hand).to_have_count(held - 1)

    for each in (page, observer):
        expect(status(each)).to_contain_text("won, with a score of")
        totals = board(each).get_by_role("row", name="Total").get_by_role("cell")
        assert sum(map(int, totals.all_text_contents())) in (26, 78)
    assert fits(observer)
