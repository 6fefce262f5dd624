"""The board of Backgammon."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, against_bots, among_people, fits, turns
from tests.browser.steps import board, press, status


def move_a_checker(page):
    latest = board(page).locator(".story").text_content()
    if not board(page).locator(".target").count():
        board(page).locator(".movable").first.click()
    board(page).locator(".target").last.click()
    expect(board(page).locator(".story")).not_to_have_text(latest)


def test_backgammon_against_a_bot_to_the_last_checker(visitor):
    page = against_bots(visitor(**PHONE), "Backgammon", {"Points to win": 1})
    for _ in turns(page):
        move_a_checker(page)
    expect(status(page)).to_have_text(re.compile("won the match, [123]–0"))  # noqa: RUF001
    expect(board(page).get_by_label("Borne off, 15")).to_have_count(1)
    assert fits(page)


def test_backgammon_cube_taken_and_then_dropped(visitor):
    pages = among_people(visitor, "Backgammon", ["Ada", "Bo"], {"Points to win": 5})
    expect(status(pages[0])).to_contain_text("move")
    opener, other = pages if "Your move" in status(pages[0]).text_content() else reversed(pages)

    def play_the_roll(page):
        passed = status(page).filter(has_text="to roll or double")
        for _ in turns(page, until=passed):
            move_a_checker(page)

    play_the_roll(opener)
    press(other, "Double")
    expect(status(opener)).to_contain_text("doubles to 2")
    press(opener, "Take")
    expect(board(other).get_by_label("Cube at 2, owned by")).to_be_visible()
    play_the_roll(other)
    press(opener, "Double")
    press(other, "Drop")
    expect(status(opener)).to_contain_text("You won 2 points.")

    press(other, "Resign")
    press(other, "Yes, resign the match")
    expect(status(opener)).to_have_text("A player resigned. You won the match.")
