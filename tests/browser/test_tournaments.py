"""Tournaments, as an organiser and the players see them."""

import re
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import cell, mark, press, region, say, sign_in
from tests.browser.test_accessibility import check
from tests.browser.test_members import follow, join, member_command

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("events"), {"tictactoe": "tictactoe"})
    settings = yaml.safe_load(site.path.read_text())
    settings["parlors"][0]["timeout"] = 25
    site.path.write_text(yaml.safe_dump(settings))
    with site:
        yield site


def standings(page):
    return region(page, "Standings").locator("tbody td:is(.who, :has(strong))")


def test_an_organiser_runs_a_swiss_from_nothing_to_the_podium(visitor, site):
    olga, pia = join(visitor(), "Olga"), join(visitor(**PHONE), "Pia")
    member_command(site, "add", "Nemo")
    admin = visitor(f"{site.url}/admin")
    sign_in(admin, "admin")
    region(admin, "People").get_by_label("Find a player").fill("Olga")
    press(admin, "Make organiser: Olga")
    expect(region(admin, "Log")).to_contain_text("made an organiser of Olga")
    admin.close()
    olga.goto(site.url)
    follow(olga, "Tournaments")
    follow(olga, "New tournament")
    olga.get_by_label("Name", exact=True).fill("Thursday <b>Swiss")
    olga.get_by_label("Players to enter now").fill("Olga")
    olga.get_by_label("Rounds", exact=True).fill("2")
    olga.get_by_label("Seconds between rounds").fill("0")
    press(olga, "Create the tournament")
    expect(olga.get_by_role("heading", level=1)).to_have_text("Thursday <b>Swiss")
    event = olga.url

    pia.goto(site.url)
    follow(region(pia, "Tournaments"), "Thursday <b>Swiss")
    press(pia, "Enter")
    expect(pia.get_by_role("status")).to_contain_text("You have entered.")
    say(pia, "Good luck!")
    expect(region(olga, "Chat")).to_contain_text("Pia Good luck!")
    press(olga, "Report")
    press(olga, "Send the report")
    expect(olga.get_by_text("The moderators have your report.")).to_be_visible()
    press(olga, "Add a player")
    olga.get_by_role("dialog").get_by_label("Player").fill("Nemo")
    press(olga, "Add")
    expect(standings(pia)).to_have_text(["Olga", "Pia", "Nemo"])
    press(olga, "Start now")

    for page in (olga, pia):
        expect(page).to_have_url(re.compile("/table/"))
    for page, place in ((olga, 0), (pia, 3), (olga, 1), (pia, 4)):
        mark(page, place)
    cell(olga, 2).click()  # She wins, and is taken to her next game at once.
    follow(pia, "Back to the tournament")
    expect(pia.get_by_text("This is round 2 of 2.")).to_be_visible()
    expect(region(pia, "Boards")).to_contain_text("Nemo")
    assert pia.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    # Nemo never comes.
    expect(olga.get_by_text("Nemo forfeits in")).to_be_visible()
    olga.get_by_role("link", name="Back to the tournament").click(timeout=90_000)
    for page in (olga, pia):
        expect(region(page, "Podium").get_by_role("link")).to_have_text(["Olga", "Pia", "Nemo"])
    expect(standings(pia)).to_have_text(["Olga", "2", "Pia", "1", "Nemo away", "1"])
    check(pia)

    olga.get_by_label("Show").select_option("Round 1")
    press(olga, "Result: round 1, board 1")
    olga.get_by_role("dialog").get_by_label("Result").select_option(label="Pia won")
    press(olga, "Save the result")
    expect(region(pia, "Podium").get_by_role("link").first).to_have_text("Pia")
    expect(region(pia, "Log")).to_contain_text("Olga set the result of round 1, board 1.")
    with olga.expect_download() as download:
        press(olga, "Export TRF")
    assert Path(download.value.path()).read_text().startswith("012 Thursday <b>Swiss")

    follow(region(pia, "Podium"), "Pia")
    expect(region(pia, "Tournaments")).to_contain_text("Place 1 of 3")
    olga.goto(f"{event}/projector")
    expect(region(olga, "Podium")).to_be_visible()
    expect(olga.get_by_role("button")).to_have_count(0)
