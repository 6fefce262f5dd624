"""Takebacks, premoves, holidays, ratings, and the ways back to a game, on the page."""

import re

from playwright.sync_api import expect

from tests.browser.steps import (
    banner,
    cell,
    mark,
    new_table,
    pair,
    play_a_bot,
    press,
    region,
    resign,
    say,
    start,
    status,
    take_a_seat,
)
from tests.browser.test_members import join

CHANGE = re.compile(r"1500 → 1\d{3} \(\+\d+\).*1500 → 1\d{3} \(−\d+\)")  # noqa: RUF001
LEAVE = """async (table) => (await import("/static/session.js"))
    .ask("leave_table", { table, how: "discard" })"""


def test_a_takeback_a_premove_a_look_elsewhere_and_a_suspension(visitor):
    x, o = pair(visitor, "Tic-tac-toe", "10 min + 10 s")
    start(x, o)
    mark(x, 4)
    press(x, "Take back")
    press(o, "Allow it")
    expect(cell(o, 4)).to_have_accessible_name("centre: empty")
    expect(x.get_by_role("log")).to_contain_text("First took back a move.")

    mark(x, 0)
    press(x, "Premove")
    cell(x, 8).click()
    expect(status(x)).to_contain_text("Premove: ")
    mark(o, 1)
    expect(cell(o, 8)).to_have_accessible_name("bottom right: X")

    o.locator(".brand").click()
    expect(o.locator("#elsewhere")).to_contain_text("It is your move in Tic-tac-toe")
    o.get_by_role("link", name="Back to the game").click()
    expect(o.locator("#elsewhere")).to_be_hidden()

    press(x, "Suspend")
    press(o, "Agree")
    expect(banner(x)).to_contain_text(re.compile(r"goes on by itself in \d+ d \d+ h"))
    expect(x.get_by_role("button", name="End the game")).to_be_visible()
    o.context.close()
    expect(banner(x)).to_contain_text("when Second is back")
    expect(banner(x).get_by_role("button")).to_have_count(0)


def test_a_slow_rated_game_with_a_holiday_keeps_its_page_once_its_table_has_closed(visitor):
    x, o = visitor(), visitor()
    join(x, "Hollis")
    join(o, "Odile")
    new_table(x, "Tic-tac-toe", "1 day a move")
    region(x, "Settings").get_by_label("Rated").check()
    expect(x.get_by_label("Allow takebacks")).to_be_visible()
    table, front = x.url, x.url.partition("/table")[0]
    o.goto(table)
    take_a_seat(o)
    start(x, o)
    expect(x.get_by_role("button", name="Take back")).to_have_count(0)

    x.goto(f"{front}/settings")
    press(x, "Go on holiday")
    expect(region(x, "Holiday")).to_contain_text("Days left this year: 23 of 30.")
    expect(o.get_by_role("list", name="Clocks")).to_contain_text("On holiday for")
    press(x, "End my holiday")
    expect(o.get_by_role("list", name="Clocks")).not_to_contain_text("On holiday")
    x.goto(front)
    press(o, "Suspend")
    expect(region(x, "Your games")).to_contain_text("Asks to suspend")

    x.goto(table)
    for page, place in zip([x, o] * 3, [0, 3, 1, 4, 2], strict=False):
        mark(page, place)
    expect(banner(o).first).to_contain_text(CHANGE)
    say(o, "Well played")
    expect(x.get_by_role("log")).to_contain_text("Well played")
    x.goto(front)
    expect(region(x, "Recent games").get_by_role("listitem").first).to_contain_text(CHANGE)
    expect(region(o, "Seats")).not_to_contain_text("Hollis")
    o.evaluate(LEAVE, table.rpartition("/")[2])

    x.goto(table)
    expect(banner(x)).to_contain_text("The game is over. Hollis won.")
    expect(banner(x)).to_contain_text(CHANGE)
    expect(cell(x, 2)).to_have_accessible_name("top right: X")
    expect(x.get_by_role("log")).to_have_text("Odile Well played")
    x.get_by_role("link", name="Replay").click()
    expect(x.get_by_label("Seen by")).to_have_value("X")
    x.go_back()
    press(x, "Rematch")
    expect(region(x, "Seats")).to_contain_text("Odile")
    assert x.url != table


def test_a_player_is_warned_of_what_counts_as_absence(visitor):
    def asks_before_closing(page):
        return page.evaluate('!dispatchEvent(new Event("beforeunload", { cancelable: true }))')

    x, o = pair(visitor, "Tic-tac-toe", "10 min + 10 s")
    assert not asks_before_closing(x)
    start(x, o)
    assert asks_before_closing(x)
    x.locator(".brand").click()
    expect(x.locator("#elsewhere")).to_be_visible()
    assert asks_before_closing(x)
    resign(o)
    expect(x.locator("#elsewhere")).to_be_hidden()
    assert not asks_before_closing(x)

    play_a_bot(x, "Tic-tac-toe")
    x.locator(".brand").click()
    expect(x.locator(".toast", has_text="you count as absent")).to_be_visible()


def test_an_aborted_game_earns_no_swap_at_its_closed_table(visitor):
    x, o = pair(visitor, "Tic-tac-toe", "10 min + 10 s")
    start(x, o)
    resign(x)
    expect(x.get_by_role("button", name="Find another opponent")).to_be_visible()
    table = x.url
    press(o, "Stand up")
    expect(o.get_by_role("button", name="Take a seat")).to_be_visible()
    x.evaluate(LEAVE, table.rpartition("/")[2])
    x.goto(table)
    expect(region(x, "Final position")).to_be_visible()
    press(x, "Rematch")
    press(o.locator(".toast"), "Accept")
    expect(x).to_have_title(re.compile("^Your move"))
