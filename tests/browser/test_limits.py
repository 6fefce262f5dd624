"""A page that meets a limit waits its turn."""

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import sign_in


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    limits = {"messages_per_second": 5, "sign_ins_per_minute": 15}
    with Site(tmp_path_factory.mktemp("limits"), {"tictactoe": "tictactoe"}, **limits) as site:
        yield site


def test_a_sign_in_waits_for_the_failures_of_others_to_pass(site, visitor):
    page = visitor()

    def guess(route):
        for number in range(100):
            form = {"account": f"nobody{number}", "password": ""}
            answer = page.request.post(route.request.url, data=form, headers={"Origin": site.url})
            if answer.status == 429:
                break
        assert answer.status == 429
        route.fulfill(response=answer)

    page.route("**/sign-in", guess, times=1)
    sign_in(page, "ann")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_requests_over_the_limit_are_answered_later(visitor):
    page = visitor()
    expect(page.get_by_role("button", name="change your name")).to_be_visible()
    delays, answers = page.evaluate("""async () => {
        const { ask, on } = await import("/static/session.js");
        let delays = 0;
        on("delayed", () => delays++);
        const answers = await Promise.all(Array.from({ length: 32 }, () => ask("games")));
        return [delays, answers.map((games) => games.items[0].name)];
    }""")
    assert delays and answers == ["Tic-tac-toe"] * 32
