"""A connection that goes silent without closing."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.relay import Relay
from tests.browser.steps import board, cell, mark, press, region, start, status, take_a_seat


@pytest.fixture
def relay(site):
    with Relay(site.url) as relay:
        yield relay


def test_it_is_noticed_within_ten_seconds_and_each_move_is_made_once(visitor, site, relay):
    x = visitor(relay.url)
    x.clock.install()
    x.reload()
    press(region(x, "Tic-tac-toe"), "New table")
    press(x, "Open the table")
    expect(x.get_by_role("button", name="Stand up")).to_be_visible()
    o = visitor(x.url.replace(relay.url, site.url))
    take_a_seat(o)
    start(x, o)
    mark(x, 4)
    mark(o, 0)
    expect(status(x)).to_have_text("Your move.")
    clock, lost = x.get_by_role("timer").first, x.locator("#offline")

    relay.drop("up", "down")
    x.clock.pause_at(x.evaluate("Date.now()") / 1000 + 10)
    expect(lost).to_be_visible()
    expect(lost).to_contain_text("The connection is lost.")
    assert "Your move" not in x.title() + x.locator("body").inner_text()
    stopped_at = clock.text_content()
    x.clock.run_for(3000)
    assert clock.text_content() == stopped_at
    relay.mend()
    x.clock.fast_forward(10_000)
    x.clock.resume()
    expect(lost).to_be_hidden()
    expect(status(x)).to_have_text("Your move.")
    expect(clock).not_to_have_text(stopped_at)

    def recover():
        relay.mend()
        x.clock.fast_forward(10_000)

    # The move arrives and its answer is lost. When it is sent again, it is X's turn once more.
    relay.drop("down")
    cell(x, 8).click()
    expect(cell(o, 8)).to_have_accessible_name(re.compile(": X"))
    mark(o, 2)
    recover()
    expect(cell(x, 2)).to_have_accessible_name(re.compile(": O"))
    expect(status(x)).to_have_text("Your move.")

    # The move itself is lost. It waits for the answer to the one before.
    relay.drop("up", "down")
    cell(x, 1).click()
    expect(cell(o, 1)).to_have_accessible_name(re.compile("empty"))
    recover()
    for page in x, o:
        expect(board(page).get_by_role("button", name=": X")).to_have_count(3)
    assert not x.locator(".toast").count()
