"""An admin imports a list on a phone, and looks after its members."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import press, sign_in


def test_import_search_rename_roles_and_files(visitor):
    page = visitor(viewport={"width": 360, "height": 740})
    sign_in(page, "admin")
    for link in ("Admin", "Members", "Import a list"):
        page.get_by_role("link", name=link, exact=True).click()

    def choose(text, encoding="utf-8"):
        file = {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode(encoding)}
        page.get_by_label("CSV file").set_input_files(file)

    def download(button):
        with page.expect_download() as saved:
            press(page, button)
        return Path(saved.value.path()).read_text("utf-8")

    listed = "Name;Notes\n" + "".join(f"Jürgen {number};{'ü' * 50}\n" for number in range(60))
    choose(listed, "cp1252")
    expect(page.get_by_role("status")).to_contain_text("CSV UTF-8")
    choose(f"{listed}jürgen 7\n")
    expect(page.get_by_role("status")).to_contain_text("Line 62: jürgen 7")
    choose(listed)
    press(page, "Add 60 members")
    expect(page.get_by_role("status")).to_contain_text("60 members were added.")
    assert len(re.findall("/reset#.*?</a>", download("Links to print"))) == 60

    page.get_by_role("link", name="Members").click()
    page.get_by_role("searchbox").fill("GEN 59")
    expect(page.locator("li.member")).to_have_count(1)
    page.get_by_label("Organiser").check()
    press(page, "Rename Jürgen 59")
    page.get_by_label("New name").fill("=Jürgen 59th")
    page.keyboard.press("Enter")
    expect(page.locator("li.member")).to_contain_text("=Jürgen 59th")
    assert re.search(r"^'=Jürgen 59th,.*,organiser,", download("Export as CSV"), re.M)
    page.reload()
    expect(page.locator("li.member").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
