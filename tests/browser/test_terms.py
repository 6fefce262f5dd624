"""Paces, clocks, forfeits and consent on the page."""

import re

from playwright.sync_api import expect

from tests.browser.steps import (
    banner,
    banner_shows,
    call,
    mark,
    new_table,
    pair,
    press,
    region,
    resign,
    say,
    set_to,
    start,
    status,
    take_a_seat,
    unfold_settings,
)
from tests.browser.test_members import follow, join

USUAL = "10 min + 10 s"


def clocks(page):
    return page.get_by_role("list", name="Clocks").get_by_role("listitem")


def test_a_live_game_from_its_pace_to_a_resignation_and_a_rematch(visitor):
    x = visitor(name="First")
    press(region(x, "Tic-tac-toe"), "New table")
    expect(x.get_by_role("radio", name=USUAL)).to_be_checked()
    press(x, "Open the table")
    expect(x.get_by_role("log")).to_have_text(f"First set the pace to {USUAL}.")
    o = visitor(x.url, name="Second")
    take_a_seat(o)
    start(x, o)
    expect(x).to_have_title("Your move · Tic-tac-toe · Frivolity")
    expect(o).to_have_title("Waiting for First · Tic-tac-toe · Frivolity")
    mark(x, 4)
    mark(o, 0)
    expect(clocks(o).first).to_have_attribute("aria-current", "true")
    shown = [each.text_content() for each in clocks(o).all()]
    assert re.fullmatch(r"First\d+:\d\d", shown[0]) and shown[1].startswith("Second (you)")
    expect(clocks(o).first).not_to_have_text(shown[0])
    expect(clocks(o).last).to_have_text(shown[1])

    press(x, "Resign")
    press(x, "Keep playing")
    resign(o)
    for shown_in in (banner(x), status(x)):
        expect(shown_in).to_contain_text("Second resigned. First won.")
    expect(x.get_by_role("log").get_by_text("resigned")).to_have_count(1)
    replay = x.get_by_role("link", name="Replay").get_attribute("href")
    press(x, "Rematch")
    press(o, "Rematch")
    expect(status(o)).to_have_text("Your move.")

    x.goto(x.url.partition("/table")[0] + replay)
    expect(clocks(x)).to_have_text(["First (you)10:00", "Second10:00"])
    press(x, "Last step")
    expect(status(x)).to_have_text("Second resigned. First won.")


def test_running_out_of_time_and_an_aborted_game(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    call(x, "frivolity.set_terms", {"bank": 1})
    expect(o.get_by_label("Pace")).to_have_value("1 s")
    start(x, o)
    # No clock runs until both have moved, and then too soon for clicks.
    call(x, "game.mark", 4)
    call(o, "game.mark", 0)
    expect(banner(o)).to_contain_text("First ran out of time. Second won.")

    o.get_by_label("Pace").select_option(USUAL)
    expect(x.get_by_label("Pace")).to_have_value(USUAL)
    press(x, "Rematch")
    press(o, "Rematch")
    resign(x)
    expect(banner(o)).to_contain_text("First resigned. Not everyone had played")


def test_a_suspension_takes_consent_and_an_absence_forfeits(visitor):
    x, o = pair(visitor, "Tic-tac-toe", USUAL)
    unfold_settings(x)
    set_to(x, "Seconds to wait", 3)
    expect(o.get_by_role("log")).to_contain_text("First set the wait for a player who leaves to 3")
    start(x, o)
    mark(x, 4)
    mark(o, 0)
    press(x, "Suspend")
    press(o, "Play on")
    expect(x.get_by_role("log")).to_contain_text("Second wants to play on.")
    press(x, "Suspend")
    press(o, "Agree")
    expect(status(x)).to_have_text("The game is suspended.")
    expect(x.get_by_role("button", name="Stand up")).to_have_count(0)
    press(x, "Resume")
    press(o, "Resume")
    expect(status(x)).to_have_text("Your move.")
    with banner_shows(x, r"Second forfeits in 0:0\d"):
        o.close()
    expect(banner(x)).to_contain_text("Second stayed away too long. First won.")


def test_a_slow_game_starts_without_its_opener_and_keeps_their_name(visitor):
    x = visitor(name="First")
    new_table(x, "Tic-tac-toe", "3 days a move")
    press(x, "Ready")
    expect(region(x, "Seats")).to_contain_text("ready")
    o = visitor(x.url, name="Second")
    x.close()
    expect(region(o, "Seats")).to_contain_text("away")
    take_a_seat(o)
    start(o)
    late = visitor(o.url)
    expect(status(late)).to_have_text("First to move.")
    expect(clocks(late).first).to_have_text("First2 d 23 h")


def test_chess_offers_one_clock(visitor):
    page = visitor()
    new_table(page, "Chess", USUAL)
    expect(page.get_by_label("Minutes for each player")).to_have_count(0)
    call(page, "game.minutes", 5)
    expect(page.get_by_label("Minutes for each player")).to_have_value("5")
    expect(page.get_by_label("Pace")).to_have_value("As set below")


def test_a_stand_in_is_named_and_so_is_a_change_of_options(visitor):
    first = visitor(name="First")
    new_table(first, "Hearts")
    second = visitor(first.url, name="Second")
    take_a_seat(second)
    set_to(first, "Play until", 50)
    expect(second.get_by_role("log")).to_contain_text("First set “Play until someone scores” to 50")
    press(first, "Start with bots")
    expect(banner(first)).to_contain_text("Waiting for Second")
    start(second)
    resign(first)
    expect(second.get_by_role("log")).to_contain_text("took over from First, who forfeited.")
    expect(first.get_by_role("button", name="Resign")).to_have_count(0)


def test_an_eliminated_players_chat_is_marked(visitor):
    first, second = pair(visitor, "Knockout")
    start(first, second)
    call(first, "game.strike", "b")
    expect(second.get_by_role("button", name="Suspend")).to_have_count(0)
    say(second, "Boo")
    say(first, "Hush")
    lines = first.get_by_role("log").locator("p")
    expect(lines.filter(has_text="Boo")).to_contain_text("out")
    expect(lines.filter(has_text="Hush")).not_to_contain_text("out")


def test_members_tick_rated_and_their_games_name_a_forfeit(visitor, site):
    x = join(visitor(), "Rita")
    press(region(x, "Tic-tac-toe"), "New table")
    x.get_by_label("Rated, if there is a clock").check()
    press(x, "Open the table")
    expect(x.get_by_label("Rated", exact=True)).to_be_checked()
    o = join(visitor(), "Sam")
    o.goto(x.url)
    take_a_seat(o)
    expect(o.get_by_label("Rated", exact=True)).to_be_checked()
    for is_rated in (False, True):
        o.get_by_label("Rated", exact=True).set_checked(is_rated)
        expect(x.get_by_label("Rated", exact=True)).to_be_checked(checked=is_rated)
    start(x, o)
    x.reload()
    for page in (x, o):
        expect(page.get_by_role("log").locator("p")).to_have_text(
            [
                f"Rita set the pace to {USUAL}, rated.",
                f"Sam set the pace to {USUAL}.",
                f"Sam set the pace to {USUAL}, rated.",
            ]
        )
    mark(x, 4)
    mark(o, 0)
    resign(o)
    expect(banner(x)).to_contain_text("Rita won.")
    follow(x.get_by_role("navigation"), "Rita")
    expect(region(x, "Games")).to_contain_text(re.compile(r"Sam resigned\. Rita won\..*rated"))
