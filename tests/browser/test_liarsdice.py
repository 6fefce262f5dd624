"""The board of Liar's Dice."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.boards import PHONE, against_bots, fits, show_practice_table, turns
from tests.browser.steps import board, double_tap, press, status
from tests.games.test_liarsdice import arrange


def control(page, key):
    return board(page).locator(f"[data-key={key}]")


def test_liars_dice_by_touch_against_a_bot(visitor):
    page = visitor(has_touch=True, **PHONE)
    against_bots(page, "Liar's Dice", {"Dice for each player": 2})
    expect(board(page).get_by_role("img", name="Your dice")).to_be_visible()
    for _ in turns(page):
        before = board(page).text_content()
        control(page, "challenge" if control(page, "challenge").is_enabled() else "bid").tap()
        expect(board(page)).not_to_have_text(before)
    expect(status(page)).to_have_text(re.compile(r"You win!|Gambler.* wins\."))
    expect(board(page).locator(".showdown")).to_contain_text("lost a die and went out.")
    assert fits(page)


def facing_three_fours(page):
    _, first, second = arrange("124", "346")
    first.play("bid", 3, 4)
    show_practice_table(page, "liarsdice", second)
    expect(status(page)).to_have_text("P1 bid 3 fours. Raise, or challenge.")
    return second


def test_the_controls_build_only_bids_that_are_allowed(visitor):
    page = visitor()
    facing_three_fours(page)
    expect(control(page, "bid")).to_have_text("Bid 3 fives")
    expect(control(page, "fewer")).to_be_disabled()
    for button, bid in [("twos", "4 twos"), ("More", "5 twos"), ("More", "6 twos")]:
        press(page, button)
        expect(control(page, "bid")).to_have_text(f"Bid {bid}")
    expect(control(page, "more")).to_be_disabled()
    for button in ("sixes", "Fewer", "Bid 5 sixes"):
        press(page, button)
    expect(status(page)).to_have_text("You bid 5 sixes. P1 to answer.")
    expect(board(page).locator("button[aria-disabled=false]")).to_have_count(0)


@pytest.mark.parametrize(
    ("motion", "name"), [("no-preference", "tabletop-roll"), ("reduce", "none")]
)
def test_a_challenge_shows_the_dice_and_new_ones_are_rolled(visitor, motion, name):
    page = visitor(has_touch=True, reduced_motion=motion)
    facing_three_fours(page)
    double_tap(control(page, "challenge"), expect(page.locator(".showdown")).to_be_visible)
    expect(status(page)).to_have_text("You lost a die. Open the bidding.")
    expect(page.locator(".showdown")).to_contain_text("You challenged. There were 3.")
    expect(page.locator(".showdown .hit")).to_have_count(3)
    own = board(page).get_by_role("img", name="Your dice").locator(".die")
    expect(own).to_have_count(2)
    expect(own.first).to_have_css("animation-name", name)
