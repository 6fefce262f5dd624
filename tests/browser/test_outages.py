"""Reloads, closed tabs and restarts."""

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import (
    banner,
    banner_shows,
    board,
    cell,
    mark,
    new_table,
    pair,
    press,
    region,
    set_to,
    sign_in,
    start,
    status,
    take_a_seat,
    unfold_settings,
)


def test_a_reload_keeps_the_seat_in_setup_and_in_play(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    press(x, "Ready")
    expect(banner(x)).to_contain_text("Waiting for Second.")
    x.reload()
    expect(banner(x)).to_contain_text("Waiting for Second.")
    press(o, "Ready")
    mark(x, 4)
    o.reload()
    expect(cell(o, 4)).to_have_accessible_name("centre: X")
    mark(o, 0)
    expect(status(x)).to_have_text("Your move.")


def test_two_tabs_are_one_player(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    start(x, o)
    again = x.context.new_page()
    again.goto(x.url)
    mark(again, 4)
    expect(cell(x, 4)).to_have_accessible_name("centre: X")
    x.close()
    mark(o, 0)
    mark(again, 8)
    expect(region(o, "Seats")).not_to_contain_text("Watching")


def test_a_bot_takes_over_from_a_closed_tab_until_its_player_returns(visitor, site):
    x, o = pair(visitor, "Tic-tac-toe")
    unfold_settings(x, o)
    set_to(x, "Seconds to wait", 5)
    expect(o.get_by_label("Seconds to wait")).to_have_value("5")
    o.get_by_label("After that").select_option("Seat a bot")
    expect(x.get_by_label("After that")).to_have_value("Seat a bot")
    start(x, o)
    mark(x, 4)
    with banner_shows(x, r"Second has left.* in 0:0\d, a bot takes over"):
        o.close()
    expect(board(x).get_by_role("button", name=": O")).to_have_count(1)
    expect(region(x, "Seats")).to_contain_text("Random bot")
    expect(x.get_by_role("log")).to_contain_text("took over from Second, who stayed away.")

    back = o.context.new_page()
    back.goto(site.url)
    region(back, "Your games").get_by_text("Return").click()
    expect(status(back)).to_have_text("First to move.")
    expect(region(x, "Seats")).not_to_contain_text("Random bot")


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_pages_carry_on_by_themselves_after_a_restart(visitor, tmp_path, ending):
    with Site(tmp_path, {"tictactoe": "tictactoe"}) as site:
        guest, waiting = visitor(site.url), visitor(site.url)
        new_table(guest, "Tic-tac-toe")
        new_table(waiting, "Tic-tac-toe")
        member = visitor(site.url)
        sign_in(member, "ann")
        expect(member.get_by_role("button", name="Sign out")).to_be_visible()
        member.locator(f"[href$='{guest.url[-16:]}']").click()
        expect(region(guest, "Seats")).to_contain_text("ann")
        start(guest, member)
        mark(guest, 4)

        getattr(site, ending)()
        for page in (guest, member, waiting):
            expect(page.get_by_role("alert")).to_contain_text("The connection is lost.")
        site.start()

        expect(banner(member)).to_have_count(0)
        mark(member, 0)
        expect(banner(guest)).to_have_count(0)
        mark(guest, 8)
        friend = visitor(waiting.url)
        expect(region(friend, "Seats").locator("li").first).to_contain_text("guest")
        take_a_seat(friend)
        expect(banner(waiting)).to_contain_text("when everyone is ready")
        start(waiting, friend)
    assert f"Play at {site.url}" in site.log
