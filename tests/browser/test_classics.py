"""The boards of Go, Reversi and Checkers, on a phone."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, drag, fits, looks_the_same_after_a_reload
from tests.browser.steps import board, press, resign, status

TOUCH = {"has_touch": True, **PHONE}


def cell(page, name):
    return board(page).get_by_role("button", name=re.compile(f"^{name}, "))


def square(page, number):
    return board(page).get_by_role("button", name=re.compile(f", square {number}$"))


def take_turns(first, second, moves, find=cell):
    """By keyboard, which need not wait as a second tap does."""
    for ply, move in enumerate(moves.split()):
        page = second if ply % 2 else first
        expect(status(page)).to_contain_class("yours")
        for name in re.split("[-x]", move):
            control = page.get_by_role("button", name=name) if name == "Pass" else find(page, name)
            control.press("Enter")
        expect(status(page)).not_to_contain_class("yours")


def saved(page, label):
    with page.expect_download() as download:
        press(page, label)
    return download.value.path().read_text()


def test_reversi_to_its_end(visitor):
    black, white = among_people(visitor, "Reversi", ["Ada", "Bo"], {}, **TOUCH)
    expect(board(black).locator(".open")).to_have_count(4)
    cell(white, "f4").tap()
    cell(black, "e6").tap()
    expect(status(black)).to_have_text("Bo played f4. Your move.")
    expect(cell(black, "e4")).to_have_accessible_name("e4, white disc, just turned")
    take_turns(black, white, "e3 f6 g5 d6 e7 f5 c5")
    expect(status(white)).to_have_text("Black has 13, and White 0. Ada wins.")
    assert fits(white)


def test_reversi_says_who_must_pass(visitor):
    black, white = among_people(visitor, "Reversi", ["Ada", "Bo"], {})
    take_turns(black, white, "d3 c3 b3 b2 f5 a3 a1")
    cell(white, "c1").click()
    expect(status(white)).to_have_text("Ada has no move, and passes. Your move.")
    expect(status(black)).to_have_text("Bo played c1. You have no move, and pass. Bo to move.")


def test_checkers_with_a_double_jump_a_premove_and_its_pdn(visitor):
    black, white = among_people(visitor, "Checkers", ["Ada", "Bo"], {}, **TOUCH)
    drag(square(white, 22), square(white, 18), touch=True)
    drag(square(black, 11), square(black, 15), touch=True)
    expect(status(black)).to_have_text("Bo played 22-18. Your move. You must capture.")
    take_turns(black, white, "15x22 26x17 10-15 24-19 15x24 28x19 9-14 17x10", square)
    assert looks_the_same_after_a_reload(black)
    for number in (6, 15, 24):
        square(black, number).tap()
    expect(status(white)).to_contain_text("Ada played 6x15x24.")
    resign(white)
    expect(status(black)).to_contain_text("Bo resigned.")
    pdn = saved(black, "Download PDN")
    assert '[Black "Ada"]\n[White "Bo"]\n' in pdn and pdn.endswith("6x15x24 1-0\n")
    assert fits(black)


def test_go_with_a_disputed_count_and_its_sgf(visitor):
    black, white = among_people(visitor, "Go", ["Ada]", "Bo"], {}, **TOUCH)
    cell(black, "B1").tap()
    take_turns(white, black, "H1 A2 J2 H5 E5 Pass")
    press(white, "Pass")

    expect(status(black)).to_contain_text("Press any dead stones")
    for name in ("E5", "H1", "J2"):
        cell(black, name).tap()
    expect(board(black).locator(".figure")).to_have_text(["7.5 points", "81 points"])
    press(black, "Propose this count")
    expect(cell(white, "E5")).to_have_accessible_name(re.compile("dead, black territory"))
    assert looks_the_same_after_a_reload(white)
    press(white, "Play on")
    expect(status(black)).to_have_text("Play goes on. Your move.")

    take_turns(black, white, "Pass Pass")
    press(black, "Propose this count")
    cell(white, "H5").tap()
    press(white, "Propose this count")
    press(black, "Accept the count")
    expect(status(black)).to_have_text("Black has 3, and White 11.5. Bo wins.")
    sgf = saved(black, "Download SGF")
    assert sgf.startswith("(;FF[4]PB[Ada\\]]PW[Bo]") and "RE[W+8.5]" in sgf
    assert fits(black)
