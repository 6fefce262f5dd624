"""The table of Spades."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, USABLE, against_bots, fits, show_practice_table, turns
from tests.browser.steps import board, press, status
from tests.games.test_spades import arrange


def test_spades_by_touch_from_a_rash_bid_to_the_end(visitor):
    page = against_bots(visitor(has_touch=True, **PHONE), "Spades", {"Points to win": 50})
    bids, hand = board(page).locator(".buttons button"), board(page).locator(".held")
    for _ in turns(page):
        if bids.count():
            assert fits(page)
            bids.last.tap()
            expect(bids).to_have_count(0)
        else:
            held = hand.count()
            board(page).locator(f".held{USABLE}").first.tap()
            expect(hand).not_to_have_count(held)
    expect(status(page)).to_have_text(re.compile(r"won, with -?\d+ to -?\d+\."))
    assert fits(page)


def test_a_deals_score_is_shown_with_its_reasons(visitor):
    table, (*others, last) = arrange(["AH", "2H", "3H", "4H"], (0, 3, 4, 1), (0, 4, 4, 4))
    table.game.bags = [0, 9]
    for player in others:
        player.play(*player.legal_moves())
    show_practice_table(page := visitor(), "spades", last)
    expect(page.locator(".chair", has_text="P1")).to_contain_text("bid nil")
    press(page, "4 of hearts")
    cells = page.get_by_role("row", name="Deal 1").get_by_role("cell")
    expect(cells).to_have_text(["-56 8 of 4 · too many bags", "-59 5 of 4 · nil failed"])
    expect(page.locator(".headline")).to_contain_text("We -56 3 bags")
