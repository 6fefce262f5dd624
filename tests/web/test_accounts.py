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
    assert refused[::2] == (403, "The name or the password is wrong.\n")
    assert "set-cookie" not in refused.headers
    assert len(logins) == 1 and not site.gateway.visitors


@ensureDeferred
async def test_a_password_that_has_changed_signs_the_account_out(website, world):
    site = await website()
    tab = await site.member("fickle")
    world.server.register("fickle", "something else")
    (member,) = site.gateway.signed_in.values()
    member.link._stream.cut("a test")
    await until(lambda: tab.closed_with)
    assert not member.running and not site.gateway.signed_in


@ensureDeferred
async def test_what_never_reaches_a_server(website, logins):
    site = await website(domains=["localhost", "games.localhost"], sign_ins_per_minute=20)
    for account, password, reason in [
        ("admin", "", "Enter your password."),
        ("admin", "a\x00b", "Enter your password."),
        ("ann@conference.localhost", PASSWORD, "Use an account on localhost."),
        (site.parlor, PASSWORD, "Use an account on localhost."),
        ("", PASSWORD, "Use an account on localhost."),
        ("\ud800", PASSWORD, "That name has characters that an account's cannot."),
        (5, PASSWORD, "Expected JSON with strings for account, password."),
    ]:
        assert (await site.sign_in(account, password))[::2] == (403, f"{reason}\n")
    assert (await site.sign_in("admin", origin="https://example.org")).code == 403
    assert not logins


@ensureDeferred
async def test_sign_ins_are_limited(website, logins):
    site = await website(sign_ins_per_minute=2)
    codes = [(await site.sign_in("nobody")).code for _ in range(3)]
    assert (codes, len(logins)) == ([403, 403, 429], 2)
