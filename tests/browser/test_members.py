"""Members, finding each other, and keeping order."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import (
    cell,
    mark,
    new_table,
    pair,
    play_a_bot,
    press,
    region,
    say,
    sign_in,
    start,
    status,
)
from tests.wire.world import BIN, PASSWORD

GAME = "Tic-tac-toe"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    club = {"name": "Rook & Pawn", "welcome": "Thursdays at seven."}
    with Site(tmp_path_factory.mktemp("club"), {"tictactoe": "tictactoe"}, club=club) as site:
        yield site


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).click()


def join(page, name):
    follow(page.get_by_role("navigation"), "Join")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Join")
    expect(page.get_by_role("navigation").get_by_role("link", name=name)).to_be_visible()
    return page


def member_command(site, *arguments):
    command = [BIN / "frivolity", "member", *arguments, "--json", "-c", site.path]
    return json.loads(subprocess.check_output(command))


def play_out(winner, loser):
    """Whichever of them has drawn the first move."""
    expect(winner).to_have_title(re.compile("^(Your move|Waiting for)"))
    if not winner.title().startswith("Your move"):
        mark(loser, 8)
    for page, place in zip([winner, loser] * 3, [0, 3, 1, 4, 2], strict=False):
        mark(page, place)
    expect(status(winner)).to_have_text("You win!")


def test_joining_in_mid_game_and_going_on_from_a_second_device(visitor, site):
    x, o = pair(visitor, GAME)
    table = x.url
    start(x, o)
    mark(x, 0)
    press(x, "Sign in")
    expect(x.get_by_role("dialog")).to_contain_text("You have 1 game in progress as First")
    x.keyboard.press("Escape")

    join(x, "Xena")
    expect(x).to_have_url(table)
    expect(region(o, "Seats")).to_contain_text("Xena")
    mark(o, 3)
    expect(cell(x, 3)).to_have_accessible_name(re.compile(": O"))

    phone = visitor()
    expect(phone).to_have_title("Rook & Pawn")
    expect(phone.get_by_text("Thursdays at seven.")).to_be_visible()
    sign_in(phone, "xena")
    expect(phone.get_by_role("button", name="Sign out")).to_be_visible()
    site.stop()
    site.start()
    phone.goto(table)
    mark(phone, 1)
    expect(cell(x, 1)).to_have_accessible_name("top: X")
    press(x, "Sign out")
    expect(x.get_by_role("dialog")).to_contain_text("Your clock keeps running")
    press(x, "Sign out anyway")
    expect(x.get_by_role("button", name="change your name")).to_be_visible()
    mark(o, 4)
    mark(phone, 2)
    follow(phone.get_by_role("navigation"), "Xena")
    expect(region(phone, "Games")).to_contain_text("Xena won.")
    expect(region(phone, "Games")).to_contain_text("Second guest")


def test_pairing_leads_to_a_rating_and_deletion_leaves_the_game(visitor, site):
    ada, bo = join(visitor(), "Ada"), join(visitor(), "Bo")
    watcher = visitor(f"{site.url}/players")
    for page in (ada, bo):
        press(page, "Play someone")
        press(page, "Find an opponent")
        if page is ada:
            expect(page.get_by_role("dialog")).to_contain_text("Waiting for 1 other player")
    expect(bo.get_by_role("button", name="Resign")).to_be_visible()
    play_out(ada, bo)

    rows = region(watcher, "Ladder").locator("tbody tr")
    expect(rows).to_have_text([re.compile(r"1Ada11\d\d\d\?"), re.compile(r"2Bo11\d\d\d\?")])
    watcher.get_by_label("Find a player").fill("b")
    expect(rows).to_have_count(1)
    follow(rows, "Bo")
    expect(watcher.get_by_role("img", name="Rating over time")).to_be_visible()

    follow(ada.get_by_role("navigation"), "Ada")
    follow(ada, "Settings")
    with ada.expect_download() as download:
        press(ada, "Download")
    data = json.loads(download.value.path().read_text())
    assert (data["name"], len(data["games"]), len(data["ratings"][0]["history"])) == ("Ada", 1, 1)
    press(ada, "Delete my membership")
    ada.get_by_label("Your password").fill(PASSWORD)
    press(ada, "Delete it for good")
    expect(ada.get_by_role("button", name="change your name")).to_be_visible()
    expect(region(watcher, "Games")).to_contain_text("Deleted member won.")
    press(watcher, "Download games")
    with watcher.expect_download() as download:
        watcher.get_by_role("button", name="Download", exact=True).click()
    rows = download.value.path().read_text().splitlines()[1:]
    assert sorted(row.split(",")[8] for row in rows) == ["Bo", "Deleted member"]
    follow(region(watcher, "Games"), "Replay")
    expect(cell(watcher, 0)).to_be_visible()

    void = watcher.get_by_text("A moderator has made this game void.")
    expect(void).to_have_count(0)
    member_command(site, "promote", "Bo")
    bo.goto(f"{site.url}/player/Bo")
    press(region(bo, "Games"), "Void")
    bo.get_by_label("Reason, for the log").fill("Arranged")
    press(bo, "Void it")
    expect(region(bo, "Games").get_by_text("void", exact=True)).to_be_visible()
    watcher.reload()
    expect(void).to_be_visible()


def test_a_challenge_by_name_is_declined_and_then_accepted(visitor, site):
    cy, di = join(visitor(), "Cy"), join(visitor(), "Di")
    for answer in ("Decline", "Accept"):
        cy.goto(f"{site.url}/player/di")
        press(cy, "Challenge")
        press(cy, GAME)
        cy.get_by_role("radio", name="5 min + 5 s").check()
        press(cy, "Send the challenge")
        expect(region(cy, "Seats")).to_contain_text("Kept for Di")
        toast = di.locator(".toast", has_text=f"Cy challenges you to {GAME} (5 min + 5 s).")
        toast.get_by_text(answer).click()
        if answer == "Decline":
            expect(cy.get_by_text(f"Di declined the challenge to {GAME}.")).to_be_visible()
    expect(cy.get_by_role("button", name="Resign")).to_be_visible()


def test_a_report_through_to_a_ban(visitor, site):
    host, moderator = visitor(name="Hope"), join(visitor(), "Mo")
    member_command(site, "promote", "Mo")
    new_table(host, GAME)
    pest = join(visitor(), "Pest")
    play_a_bot(pest, GAME)
    lobby = pest.context.new_page()
    lobby.goto(site.url)
    expect(region(lobby, "Your games")).to_be_visible()
    pest.goto(host.url)
    follow(moderator, "Admin")
    say(host, "Good evening")
    expect(region(pest, "Chat")).to_contain_text("Good evening")
    say(pest, "You <b>stink</b>")
    press(region(host, "Chat"), "Pest")
    press(host, "Report this line")
    host.get_by_label("What is wrong?").fill("Insults")
    press(host, "Send the report")

    press(region(host, "Seats"), "Pest")
    press(host, "Report")
    host.get_by_label("What is wrong?").fill("Stalls")
    press(host, "Send the report")

    reports = region(moderator, "Reports")
    expect(reports).to_contain_text("reported Pest: Stalls")
    press(reports.locator("li", has_text="Stalls"), "Dismiss")
    expect(reports).not_to_contain_text("Stalls")
    expect(region(moderator, "Rated games")).to_be_visible()
    expect(reports.locator("mark")).to_have_text("You <b>stink</b>")
    expect(reports).to_contain_text("Hope (guest) Good evening")
    press(reports, "Ban: Pest")
    moderator.get_by_role("button", name="Ban", exact=True).dblclick()
    expect(pest.locator("#announcement")).to_contain_text("banned from this site until")
    expect(region(lobby, "Your games")).to_have_count(0)
    expect(region(host, "Seats")).not_to_contain_text("Pest")
    expect(reports).to_contain_text("No report is waiting.")
    expect(region(moderator, "Log").locator("li", has_text="Mo banned Pest")).to_have_count(1)

    press(moderator, "Announce to everyone")
    moderator.get_by_label("Message").fill("Last games, please")
    press(moderator, "Announce")
    expect(host.locator("#announcement")).to_contain_text("Last games, please")
    press(host.locator("#announcement"), "Dismiss")
    host.reload()
    expect(region(host, "Seats")).to_be_visible()
    expect(host.locator("#announcement")).to_be_hidden()


def test_the_opener_blocks_and_removes_a_watcher_and_makes_the_table_private(visitor):
    host = visitor()
    new_table(host, GAME)
    watcher = visitor(host.url, name="Wat")
    press(region(host, "Seats"), "Wat")
    press(host, "Block Wat")
    press(region(host, "Seats"), "Wat")
    expect(host.get_by_role("button", name="Unblock Wat")).to_be_visible()
    press(host, "Remove from the table")
    expect(watcher.get_by_role("heading", level=1)).not_to_have_text(GAME)
    press(host, "Invite")
    host.get_by_label("Private").check()
    expect(region(host, "Chat")).to_contain_text("private")
    expect(visitor(host.url).get_by_role("main")).to_contain_text("This table is private")


def test_a_link_from_the_operator_sets_a_new_password(visitor, site):
    old = join(visitor(), "Lost")
    page = visitor(member_command(site, "reset", "Lost")["link"])
    page.get_by_label("New password").fill("a better password")
    press(page, "Set the password")
    expect(page.get_by_role("navigation")).to_contain_text("Lost")
    expect(old.get_by_role("button", name="Sign in")).to_be_visible()

    page.goto(f"{site.url}/settings")
    page.get_by_label("Present password").fill("a better password")
    page.get_by_label("New password").fill("the best password")
    press(page, "Change the password")
    expect(page.locator("#toasts")).to_contain_text("Your password is changed")
    sign_in(old, "Lost", "the best password")
    expect(old.get_by_role("button", name="Sign out")).to_be_visible()
