"""Signing in, and the operator's page."""

from playwright.sync_api import expect

from tests.browser.steps import new_table, press, region, sign_in


def test_a_guest_and_a_wrong_password_get_nowhere(visitor, site):
    page = visitor(f"{site.url}/admin")
    expect(page.get_by_role("heading", name="For moderators")).to_be_visible()
    sign_in(page, "admin", "wrong")
    expect(page.get_by_role("dialog")).to_contain_text("The name or the password is wrong.")


def test_an_admin_runs_a_parlor_and_its_tables(visitor, site):
    player, lobby, admin = visitor(name="Rid Dler"), visitor(), visitor()
    new_table(player, "Riddle")
    sign_in(admin, "admin")
    admin.get_by_role("link", name="Admin", exact=True).first.click()
    expect(region(admin, "Links").locator("li", has_text="riddle@")).to_contain_text("up")

    parlor = region(admin, "riddle@localhost")
    press(parlor, "Take offline")
    expect(region(lobby, "Riddle")).to_contain_text("Closed for now")
    press(parlor, "Put online")
    expect(region(lobby, "Riddle")).to_contain_text("New table")

    press(parlor, "Announce")
    admin.get_by_label("Message").fill("Back in five")
    press(admin, "Send")
    expect(player.get_by_role("log")).to_contain_text("Back in five")
    expect(player.locator("#announcement")).to_contain_text("Back in five")

    press(parlor, "Tables")
    press(admin.locator("li", has_text="Rid Dler (guest)"), "Manage")
    expect(admin.locator("dialog dd", has_text="Rid Dler (guest)")).to_have_count(2)
    press(admin, "Close the table")
    press(admin, "Close it")
    expect(player.get_by_role("heading", name="This table has closed")).to_be_visible()

    admin.reload()
    press(parlor, "Stop or restart")
    press(admin, "Stop")
    press(region(admin, "Links"), "Start riddle@localhost/volity")
    expect(region(admin, "Links").locator("li", has_text="riddle@")).to_contain_text("up")
    expect(region(lobby, "Riddle")).to_contain_text("New table")
    press(admin, "Sign out")
    expect(admin.get_by_role("heading", name="For moderators")).to_be_visible()
