"""Two members play a rated game, from the challenge to the rematch."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import mark, press, region, resign, sign_in
from tests.browser.test_members import GAME, join, site  # noqa: F401


@pytest.mark.parametrize("pace", ["5 min + 5 s", "1 day a move"])
def test_from_a_challenge_to_a_rematch(visitor, site, pace):  # noqa: F811
    is_slow = "day" in pace
    maker, rival = ("Sal", "Tom") if is_slow else ("Liv", "Max")
    one, other = join(visitor(), maker), join(visitor(), rival)
    one.goto(f"{site.url}/player/{rival}")
    press(one, "Challenge")
    press(one, GAME)
    one.get_by_role("radio", name=pace).check()
    one.get_by_label("Rated, if").check()
    press(one, "Send the challenge")
    expect(one.get_by_text(f"Waiting for {rival} at {GAME} ({pace}, rated).")).to_be_visible()
    offer = f"{maker} challenges you to {GAME} ({pace}, rated)."
    if is_slow:
        other.goto("about:blank")
        other = visitor()
        other.goto(one.url)
        expect(other.get_by_text("You are here as a guest")).to_be_visible()
        sign_in(other, rival)
        expect(other.get_by_role("main").get_by_text(offer)).to_be_visible()
        press(other, "Accept")
    else:
        other.reload()
        expect(region(other, "Your games")).to_contain_text(offer)
        press(region(other, "Your games"), "Accept")

    def in_order_of_play():
        for page in (one, other):
            expect(page).to_have_title(re.compile("^(Your move|Waiting for)"))
        return (one, other) if one.title().startswith("Your move") else (other, one)

    first, second = in_order_of_play()
    mark(first, 0)
    mark(second, 4)
    resign(second)
    expect(first.get_by_role("button", name="Rematch")).to_be_visible()
    if is_slow:
        second.goto(site.url)
    press(first, "Rematch")
    press(*((region(second, "Your games"), "Accept") if is_slow else (second, "Rematch")))
    assert in_order_of_play() == (second, first)
