"""The board of Chess."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser.boards import (
    PHONE,
    among_people,
    drag,
    fits,
    looks_the_same_after_a_reload,
    record_glides,
)
from tests.browser.steps import (
    board,
    call,
    double_tap,
    new_table,
    pair,
    press,
    resign,
    start,
    status,
)


def square(page, name):
    return board(page).get_by_role("button", name=re.compile(f"^{name}, "))


def play_chess(white, black, moves, touch=False):
    for ply, uci in enumerate(moves.split()):
        page = black if ply % 2 else white
        expect(status(page)).to_contain_class("yours")
        for name in (uci[:2], uci[2:4]):
            square(page, name).tap() if touch else square(page, name).click()
        if uci[4:] == "n":
            press(page, "white knight")
        expect(status(page)).not_to_contain_class("yours")


def test_chess_by_keyboard_against_a_bot(visitor):
    page = visitor()
    new_table(page, "Chess")
    call(page, "game.minutes", 5)
    press(page, "Start with bots")
    expect(status(page)).to_have_text("Your move.")
    expect(page.get_by_role("list", name="Clocks").get_by_role("timer")).to_have_count(2)
    expect(board(page).locator(".time")).to_have_count(0)
    square(page, "e2").focus()
    for key in ("Enter", "ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(status(page)).to_have_text(re.compile(r"played \w+\. Your move"))
    expect(square(page, "e4")).to_have_accessible_name(re.compile("white pawn"))
    expect(square(page, "e4")).to_be_focused()


def test_chess_promotion_check_and_an_agreed_draw(visitor):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {}, **PHONE)
    expect(board(black).locator(".cell").first).to_have_accessible_name("h1, white rook")
    play_chess(white, black, "e2e4 d7d5 e4d5 c7c6 d5c6 g8f6 c6b7 e7e6 b7a8n f8b4 c2c3 b4c3")
    press(white, "Offer draw")
    press(black, "Decline")
    expect(status(white)).to_contain_text("Bo declined the draw.")
    assert looks_the_same_after_a_reload(white)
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


def test_chess_by_touch_to_checkmate_and_its_pgn(visitor):
    white, black = among_people(visitor, "Chess", ['Ada "$$"', "Bo"], {}, has_touch=True, **PHONE)
    assert white.locator(".coordinates span").first.bounding_box()["height"] >= 13
    record_glides(black)
    square(white, "f2").tap()
    double_tap(square(white, "f3"))
    expect(square(black, "f3")).to_have_accessible_name("f3, white pawn, last move")
    expect(white.locator(".cell[aria-pressed]")).to_have_count(0)
    assert black.evaluate("glides") == ["P-45"]
    drag(square(black, "e7"), square(black, "e5"), touch=True)
    play_chess(white, black, "g2g4 d8h4", touch=True)
    expect(status(white)).to_have_text("Checkmate. Bo wins.")

    def saved():
        with white.expect_download() as download:
            press(white, "Download PGN")
        return download.value.path().read_text()

    expect(white.get_by_role("link", name="Replay")).to_be_visible()
    pgn = saved()
    assert '[White "Ada \\"$$\\""]\n[Black "Bo"]\n' in pgn
    day = datetime.strptime(re.search(r'\[Date "(.*)"\]', pgn)[1], "%Y.%m.%d").replace(tzinfo=UTC)
    assert (datetime.now(UTC) - day).days <= 1
    assert pgn.endswith("1. f3 e5 2. g4 Qh4# 0-1\n")
    white.get_by_role("link", name="Replay").click()
    expect(board(white)).to_contain_text("No moves yet")
    assert saved() == pgn


@pytest.mark.parametrize("touch", [False, True])
def test_chess_dragging_and_premoves(visitor, touch):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {}, has_touch=touch)

    def move(page, uci, between=lambda: None):
        drag(square(page, uci[:2]), square(page, uci[2:]), between, touch)

    move(white, "e2e5")
    expect(square(white, "e2")).to_have_accessible_name("e2, white pawn, can move")
    move(black, "d7d5")
    expect(status(black)).to_have_text("Ada to move. Premove: d7 to d5.")
    move(white, "e2e4")
    expect(status(white)).to_have_text("Bo played d5. Your move.")

    # A premove that turns out not to be legal is dropped, and any press cancels one.
    move(black, "d5e4")
    move(white, "e4e5")
    expect(status(black)).to_have_text("Ada played e5. Your move.")
    move(white, "a2a3")
    expect(status(white)).to_contain_text("Premove")
    square(white, "h5").click()

    # The reply is seen while a piece is held, and the drop is then a move.
    def reply():
        move(black, "h7h6")
        expect(status(white)).to_have_text("Bo played h6. Your move.")

    move(white, "g1f3", reply)
    expect(status(black)).to_have_text("Ada played Nf3. Your move.")


def test_a_slow_game_has_no_premove_and_its_board_fits_a_small_phone(visitor):
    white, black = pair(
        lambda *url, name: visitor(*url, name=name, **PHONE), "Chess", "3 days a move"
    )
    start(white, black)
    expect(board(white).locator(".movable")).to_have_count(10)
    expect(board(black).locator(".movable")).to_have_count(0)
    expect(square(black, "d7")).to_be_disabled()
    play_chess(white, black, "e2e4")
    expect(status(black)).to_have_text("First played e4. Your move.")

    expect(black.get_by_role("list", name="Clocks")).to_be_visible()
    black.evaluate("scrollTo(0, 0)")
    frame = board(black).locator(".grid-board").bounding_box()
    assert frame["y"] + frame["height"] <= PHONE["viewport"]["height"]


def test_chess_names_who_resigned_and_a_suspended_game_asks_for_no_move(visitor):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {})
    play_chess(white, black, "e2e4 e7e5")
    press(black, "Suspend")
    expect(status(white)).not_to_contain_text("Your move")
    expect(board(white).locator(".movable")).to_have_count(0)
    press(white, "Resume")
    press(black, "Resume")
    expect(status(white)).to_contain_text("Your move")
    expect(board(white).get_by_role("button", name="Resign")).to_have_count(0)
    resign(white)
    expect(status(black)).to_have_text("Ada resigned. Bo won.")
