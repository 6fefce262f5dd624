"""A site as the manual deploys it: behind nginx with TLS, on an XMPP server of its own."""

import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.deployment import DOMAIN, ROOT, Deployment
from tests.browser.steps import mark, new_table, press, region, sign_in, start, status, take_a_seat
from tests.wire.world import PASSWORD

SELF_SIGNED = {"ignore_https_errors": True, "service_workers": "block"}
"""Chromium refuses a service worker under such a certificate, even when told to ignore it."""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("deployment")) as deployment:
        deployment.start()
        yield deployment
        log = deployment.host.log.read_text()
        assert "Traceback" not in log and "docs/servers.md" not in log, log


def test_two_guests_play_through_the_proxy(visitor):
    x = visitor(**SELF_SIGNED)
    new_table(x, "Tic-tac-toe")
    o = visitor(x.url, **SELF_SIGNED)
    take_a_seat(o)
    start(x, o)
    for page, place in [(x, 0), (o, 3), (x, 1), (o, 4), (x, 2)]:
        mark(page, place)
    expect(status(x)).to_have_text("You win!")
    assert {(each["secure"], each["name"][:7]) for each in x.context.cookies()} == {
        (True, "__Host-")
    }
    assert x.evaluate("fetch('/metrics').then((answer) => answer.status)") == 404


def test_a_browsers_player_invites_a_plain_client_and_they_play(site, visitor):
    login = [f"bob@{DOMAIN}", PASSWORD, str(site.client_port), site.certificate]
    command = [sys.executable, "-m", "tests.browser.plain_invitee", *login]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as client:
        try:
            page = visitor(**SELF_SIGNED)
            sign_in(page, "ann")
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            new_table(page, "Tic-tac-toe")
            assert client.stdout.readline() == "online\n"
            press(page, "Invite")
            dialog = page.get_by_role("dialog")
            dialog.get_by_label("XMPP address").fill(f"Bob@{DOMAIN}")
            dialog.get_by_label("Message").fill("A game?")
            press(dialog, "Send the invitation")
            expect(region(page, "Chat")).to_contain_text("I was asked: A game?")
            page.keyboard.press("Escape")
            start(page)
            for place in (6, 7, 8):
                mark(page, place)
            expect(status(page)).to_have_text("You win!")
        finally:
            client.terminate()


def test_the_proxy_holds_more_tabs_than_debians_settings_would(site):
    url, tls = urlsplit(site.url), ssl.create_default_context(cafile=site.certificate)
    handshake = (
        f"GET /socket HTTP/1.1\r\nHost: {url.netloc}\r\nOrigin: {site.url}\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
    )
    with ExitStack() as tabs:
        for number in range(450):
            source = f"127.0.0.{2 + number % 3}", 0
            plain = socket.create_connection(("127.0.0.1", url.port), 30, source)
            tab = tabs.enter_context(tls.wrap_socket(plain, server_hostname=url.hostname))
            tab.sendall(handshake.encode())
            assert tab.recv(4096).startswith(b"HTTP/1.1 101"), number
