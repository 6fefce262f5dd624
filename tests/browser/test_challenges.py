"""Challenges, invitations and pairings, as their players see them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import mark, new_table, press, region, resign, sign_in
from tests.browser.test_members import GAME, join, site  # noqa: F401

ASK = """async ([op, fields]) => (await import("/static/session.js")).ask(op, fields)"""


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
        # Seats are drawn by lot, and the loser's is freed a moment after they leave.
        winner = maker if first is one else rival
        listed = region(second, "Open tables").get_by_text(f"{pace}, rated")
        expect(listed).to_have_text(f"{winner} · {pace}, rated")
    press(first, "Rematch")
    press(*((region(second, "Your games"), "Accept") if is_slow else (second, "Rematch")))
    assert in_order_of_play() == (second, first)


def seek(page):
    press(page, "Play someone")
    page.get_by_role("radio", name="5 min + 5 s").check()
    press(page, "Find an opponent")
    expect(page.get_by_role("dialog")).to_contain_text("Waiting for 1 other player")


def test_an_invitation_during_a_seek_can_be_taken_up(visitor):
    seeker, host = join(visitor(), "Sue"), visitor(name="Hal")
    new_table(host, GAME)
    seek(seeker)
    press(host, "Invite")
    host.get_by_label("A member's name").fill("Sue")
    press(host, "Send the invitation")
    toast = seeker.locator(".toast", has_text=f"invites you to {GAME}")
    toast.get_by_role("link", name="Join").click()
    expect(seeker.get_by_role("button", name="Stand up")).to_be_visible()
    expect(seeker).to_have_url(host.url)
    expect(seeker.get_by_role("dialog")).to_have_count(0)


def test_a_new_pairing_is_offered_when_the_opponent_never_comes(visitor):
    present, absent = visitor(), visitor(name="Abe")
    seek(present)
    parlor = absent.evaluate(ASK, ["games", {}])["items"][0]["parlor"]
    # Without the seek's dialog, nothing takes the page to the table.
    absent.evaluate(ASK, ["seek", {"parlor": parlor, "terms": {"bank": 300, "increment": 5}}])
    expect(present).to_have_url(re.compile("/table/"))
    # This spares the minute's wait, whose end tests/web/test_challenge_life.py covers.
    absent.evaluate(ASK, ["decline_challenge", {"table": present.url.rpartition("/")[2]}])
    told = present.get_by_role("main").get_by_text(re.compile("Abe.* did not come"))
    expect(told).to_be_visible()
    press(present, "Find another opponent")
    expect(present.get_by_role("dialog")).to_contain_text("5 min + 5 s")
    expect(present.get_by_role("dialog")).to_contain_text("Waiting for 1 other player")
