"""A member adds a bot in Settings, and makes and revokes its token."""

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import press, region
from tests.browser.test_members import join


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("tokens"), {"tictactoe": "tictactoe"}) as site:
        yield site


def test_a_bot_and_its_token(site, visitor):
    page = join(visitor(), "Ann")
    page.goto(f"{site.url}/settings")
    press(page, "Add a bot")
    page.get_by_label("Its name").fill("Robo")
    press(page, "Add the bot")
    robo = region(page, "Tokens of Robo")
    expect(robo.get_by_role("heading")).to_have_text("Robo bot")
    press(robo, "Make a token")
    page.get_by_label("What is it for?").fill("Laptop")
    press(page, "Make the token")
    token = page.get_by_label("Token", exact=True).input_value()

    def me():
        return page.request.get(
            f"{site.url}/api/v1/me", headers={"Authorization": f"Bearer {token}"}
        )

    assert me().json() == {"name": "Robo", "bot": True}
    page.keyboard.press("Escape")
    expect(robo).to_contain_text("Laptop")
    press(robo, "Revoke Laptop")
    expect(robo).not_to_contain_text("Laptop")
    assert me().status == 401
    robo.get_by_role("link", name="Robo").click()
    expect(page.get_by_text("Owner: Ann")).to_be_visible()


def test_a_person_chooses_to_be_paired_with_a_bot(site, visitor):
    page = join(visitor(), "Bea")
    page.goto(f"{site.url}/settings")
    press(page, "Add a bot")
    page.get_by_label("Its name").fill("Tin")
    press(page, "Add the bot")
    press(region(page, "Tokens of Tin"), "Make a token")
    page.get_by_label("What is it for?").fill("Seeking")
    press(page, "Make the token")
    bearer = {"Authorization": f"Bearer {page.get_by_label('Token', exact=True).input_value()}"}
    seek = {"parlor": "tictactoe", "terms": {"bank": 600, "increment": 10}}
    assert page.request.post(f"{site.url}/api/v1/ops/seek", headers=bearer, data=seek).ok
    page.goto(site.url)
    press(page, "Play someone")
    page.get_by_label("Look among the bot members").check()
    press(page, "Find an opponent")
    expect(page.get_by_role("button", name="Resign")).to_be_visible()
