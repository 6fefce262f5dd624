"""The board of Rock Paper Scissors."""

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits
from tests.browser.steps import board, double_tap, status


def hand(page, name):
    return board(page).get_by_role("button", name=name)


def test_a_match_by_touch_shows_every_round_and_a_double_tap_plays_one(visitor):
    names, options = ["Ada", "Bo"], {"Best of": 3}
    ada, bo = among_people(visitor, "Rock Paper Scissors", names, options, has_touch=True, **PHONE)
    hand(ada, "rock").tap()
    expect(board(bo).get_by_text("has chosen")).to_be_visible()
    ada.reload()
    expect(hand(ada, "rock")).to_have_attribute("aria-pressed", "true")
    expect(board(bo).locator("[aria-pressed=true]")).to_have_count(0)

    double_tap(hand(bo, "rock"), lambda: expect(status(bo)).to_contain_text("A tie."))
    # Had the second tap counted, this would end the round.
    hand(ada, "scissors").tap()
    expect(status(ada)).to_contain_text("Waiting for the other hand.")
    hand(bo, "paper").tap()
    expect(status(ada)).to_have_text("Scissors beat paper. Choose your hand.")
    hand(ada, "paper").tap()
    hand(bo, "rock").tap()

    expect(status(ada)).to_have_text("You win!")
    expect(status(bo)).to_have_text("Ada wins.")
    rows = ["RoundAdaBo", "3paperrock", "2scissorspaper", "1rockrock"]
    expect(board(bo).get_by_role("row")).to_have_text(rows)
    expect(board(bo).get_by_role("cell", name=", won")).to_have_text(["paper", "scissors"])
    assert fits(bo)
