"""The board of Chess."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, against_bots, among_people, fits
from tests.browser.steps import board, press, status


def square(page, name):
    return board(page).get_by_role("button", name=re.compile(f"^{name}, "))


def play_chess(white, black, moves):
    for ply, uci in enumerate(moves.split()):
        page = black if ply % 2 else white
        expect(status(page)).to_contain_class("yours")
        square(page, uci[:2]).click()
        square(page, uci[2:4]).click()
        if uci[4:] == "n":
            press(page, "knight")
        expect(square(page, uci[:2])).to_have_accessible_name(f"{uci[:2]}, empty, last move")


def test_chess_by_keyboard_against_a_bot_until_resigning(visitor):
    page = against_bots(visitor(), "Chess", {"Minutes for each player": 5})
    expect(status(page)).to_have_text("Your move.")
    expect(board(page).get_by_role("timer")).to_have_text(re.compile("^4:"))
    square(page, "e2").focus()
    for key in ("Enter", "ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(status(page)).to_have_text(re.compile(r"played \w+\. Your move"))
    expect(square(page, "e4")).to_have_accessible_name(re.compile("white pawn"))
    expect(square(page, "e4")).to_be_focused()

    press(page, "Resign")
    press(page, "Play on")
    press(page, "Resign")
    press(page, "Yes, resign")
    expect(status(page)).to_have_text(re.compile(r"A player resigned\. .+ wins\."))


def test_chess_promotion_check_and_an_agreed_draw(visitor):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {}, **PHONE)
    expect(board(black).locator(".square").first).to_have_accessible_name("h1, white rook")
    play_chess(white, black, "e2e4 d7d5 e4d5 c7c6 d5c6 g8f6 c6b7 e7e6 b7a8n f8b4 c2c3 b4c3")
    press(white, "Offer draw")
    press(black, "Decline")
    expect(status(white)).to_contain_text("Bo declined the draw.")
    play_chess(white, black, "b1c3 d8d2")
    expect(square(white, "a8")).to_have_accessible_name("a8, white knight")
    expect(square(white, "e1")).to_have_accessible_name("e1, white king, can move, in check")

    press(black, "Offer draw")
    press(white, "Accept draw")
    expect(status(black)).to_contain_text("The players agreed to a draw.")
    assert fits(black)


def test_chess_draw_claimed_with_the_move_that_repeats(visitor):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {})
    play_chess(white, black, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    press(black, "Claim draw")
    expect(board(black).locator(".movable")).to_have_count(1)
    play_chess(black, white, "f6g8")
    expect(status(white)).to_contain_text("The same position occurred three times.")
