"""The board of Hearts."""

import re

import pytest
from playwright.sync_api import expect

from frivolity.games.hearts import Hearts
from frivolity.kit import PracticeTable
from tests.browser.boards import (
    PHONE,
    USABLE,
    against_bots,
    drag,
    fits,
    record_glides,
    show_practice_table,
    turns,
)
from tests.browser.site import Site
from tests.browser.steps import banner, board, double_tap, press, status
from tests.games.test_hearts import CLUBS, DIAMONDS, HEARTS, arrange, shoot_the_moon


def hand(page):
    return board(page).locator(".held")


def usable(page):
    return board(page).locator(f".held{USABLE}")


def pass_three(page):
    for index in range(3):
        usable(page).nth(index).tap()
    page.get_by_role("button", name="Pass 3 cards left").tap()
    expect(status(page)).to_have_text(re.compile("Your (turn|lead)"))


def play_a_card(page):
    held = hand(page).count()
    usable(page).first.tap()
    expect(hand(page)).to_have_count(held - 1)


def test_hearts_by_touch_with_an_observer_who_comes_late(visitor):
    page = visitor(has_touch=True, **PHONE)
    against_bots(page, "Hearts", {"Play until someone scores": 1})
    pass_three(page)
    for _ in turns(page):
        if hand(page).count() == 7:
            observer = visitor(page.url)
            expect(status(observer)).to_contain_text(re.compile("to (play|lead)"))
            expect(hand(observer)).to_have_count(0)
            chairs = board(page).locator(".chair").all_text_contents()
            expect(board(observer).locator(".chair")).to_have_text(chairs)
        play_a_card(page)

    for each in (page, observer):
        expect(status(each)).to_contain_text("won, with a score of")
        totals = board(each).get_by_role("row", name="Total").get_by_role("cell")
        assert sum(map(int, totals.all_text_contents())) in (26, 78)
    assert fits(page)


def test_points_taken_and_names_outlast_a_resume_a_reload_and_a_restart(visitor, tmp_path):
    with Site(tmp_path, {"hearts": "hearts"}) as site:
        page = against_bots(visitor(site.url, has_touch=True), "Hearts", {})
        pass_three(page)
        for _ in turns(page, until=board(page).locator(".taken")):
            play_a_card(page)
        expect(status(page)).to_have_text(re.compile("Your (turn|lead)"))
        seen = board(page).text_content()

        press(page, "Suspend")
        expect(status(page)).not_to_contain_text("Your")
        expect(banner(page)).to_be_visible()
        press(page, "Resume")
        expect(board(page)).to_have_text(seen)
        page.reload()
        expect(board(page)).to_have_text(seen)
        site.kill()
        site.start()
        page.reload()
        expect(board(page)).to_have_text(seen)
        expect(banner(page)).to_have_count(0)
        play_a_card(page)


def test_a_shot_moon_is_announced_and_stays_on_the_score_sheet(visitor):
    page = visitor()
    show_practice_table(page, "hearts", shoot_the_moon(PracticeTable(Hearts))[1])
    expect(status(page)).to_have_text("P1 shot the moon! Pick 3 cards to pass to the right.")
    expect(page.locator(".headline")).to_have_text("P1 shot the moon!")
    cells = page.get_by_role("row", name="Deal 1").get_by_role("cell")
    expect(cells).to_have_text(["moon 0", "26", "26", "26"])


def test_the_end_of_a_deal_is_marked_with_what_it_added(visitor):
    page = visitor()
    *others, last = arrange(PracticeTable(Hearts), ["2S"], ["QS"], ["JD"], ["2H"])
    for player in others:
        player.play(*player.legal_moves())
    show_practice_table(page, "hearts", last)
    expect(page.locator(".headline")).to_have_text("Deal 1 · no heart played yet")
    press(page, "2 of hearts")
    expect(page.locator(".headline")).to_have_text("Deal 1 is over.")
    expect(page.locator(".chair", has_text="P2")).to_contain_text("score 14 (+14)")
    expect(page.locator(".previous")).to_contain_text("P2 took 14 points")


def about_to_take_a_trick(page):
    """The viewer plays last, and will lead the next trick whatever it plays."""
    spades = ["JS", "KS", "AS"]
    hands = ["2S", *CLUBS[:2]], DIAMONDS[:3], HEARTS[:3], spades
    *others, last = arrange(PracticeTable(Hearts), *hands)
    for player, cards in zip(others, hands, strict=False):
        player.play("play_card", cards[0])
    show_practice_table(page, "hearts", last)
    return last


@pytest.mark.parametrize("touch", [False, True])
def test_a_card_is_played_by_a_drag_to_the_cloth_and_by_no_other(visitor, touch):
    page = visitor(has_touch=touch)
    player = about_to_take_a_trick(page)
    drag(hand(page).nth(1), status(page), touch=touch)
    expect(page.locator(".dragged")).to_have_count(0)
    drag(hand(page).nth(0), page.locator(".trick"), touch=touch)
    expect(hand(page)).to_have_count(2)
    assert page.evaluate("tableAfter()")["view"]["hand"] == player.view["hand"] == ["KS", "AS"]


def test_a_double_tap_plays_one_card(visitor):
    page = visitor(has_touch=True)
    player = about_to_take_a_trick(page)
    double_tap(hand(page).nth(1), lambda: expect(status(page)).to_contain_text("Your lead."))
    assert page.evaluate("tableAfter()")["view"]["hand"] == player.view["hand"] == ["JS", "AS"]


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_a_card_is_seen_to_move_unless_motion_is_reduced(visitor, motion, glides):
    page = visitor(reduced_motion=motion)
    about_to_take_a_trick(page)
    record_glides(page)
    press(page, "king of spades")
    expect(hand(page)).to_have_count(2)
    assert ("1-KS" in page.evaluate("glides")) == glides
