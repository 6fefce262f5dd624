"""Signing in and out."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.xmpp import login
from tests.wire.guest import until
from tests.wire.world import PASSWORD


@pytest.fixture
def logins(monkeypatch):
    """The JID of each attempt to log in."""
    attempts, as_client = [], login.as_client

    def counted(jid, **keys):
        attempts.append(jid)
        return as_client(jid, **keys)

    monkeypatch.setattr(login, "as_client", counted)
    return attempts


@ensureDeferred
async def test_signing_in_and_out(website, world):
    site = await website()
    world.server.register("ann")
    cookie = (await site.sign_in(" Ann@LOCALHOST/phone")).headers["set-cookie"]
    assert "HttpOnly" in cookie and PASSWORD not in cookie
    tab = await site.tab(cookie)
    assert tab.me["jid"].startswith("ann@localhost/web-") and not tab.me["is_guest"]

    await site.fetch("/sign-out", b"{}", origin=site.url, cookie=cookie.partition(";")[0])
    await until(lambda: tab.closed_with)
    hello = (await site.tab(cookie)).latest("hello")
    assert (hello["me"], hello["has_lapsed"]) == (None, True)


@ensureDeferred
async def test_a_wrong_password_is_tried_once(website, world, logins):
    site = await website()
    world.server.register("ann")
    refused = await site.sign_in("ann", "wrong")
    assert (refused.code, refused.problem) == (403, "wrong_password")
    assert "set-cookie" not in refused.headers
    assert len(logins) == 1 and not site.visitors


@ensureDeferred
async def test_a_password_that_has_changed_signs_the_account_out(website, world):
    site = await website()
    tab = await site.member("fickle")
    world.server.register("fickle", "something else")
    (member,) = site.app.visitors.logged_in.values()
    member.link._stream.cut("a test")
    await until(lambda: tab.closed_with)
    assert not member.running and not site.app.visitors.logged_in


@ensureDeferred
async def test_what_never_reaches_a_server(website, logins):
    site = await website(domains=["localhost", "games.localhost"], sign_ins_per_minute=20)
    for account, password, reason in [
        ("admin", "", "password_missing"),
        ("admin", "a\x00b", "unsendable"),
        ("ann@conference.localhost", PASSWORD, "wrong_domain"),
        (site.parlor, PASSWORD, "wrong_domain"),
        ("", PASSWORD, "wrong_domain"),
        ("\ud800", PASSWORD, "unsendable"),
        ("a b", PASSWORD, "account_characters"),
        (5, PASSWORD, "invalid_request"),
    ]:
        refused = await site.sign_in(account, password)
        assert (refused.code, refused.problem) == (400, reason)
    assert (await site.sign_in("admin", origin="https://example.org")).code == 403
    assert not logins


@ensureDeferred
async def test_sign_ins_are_limited(website, logins):
    site = await website(sign_ins_per_minute=2)
    codes = [(await site.sign_in("nobody")).code for _ in range(3)]
    assert (codes, len(logins)) == ([403, 403, 429], 2)
