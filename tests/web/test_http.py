"""Pages, files, health and metrics."""

import json
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.threads import deferToThread

from frivolity.plugin import assemble
from frivolity.runtime.preflight import CannotStart
from tests.wire.world import free_ports


@ensureDeferred
async def test_every_page_has_a_strict_policy(website):
    site = await website()
    for path in (
        "/",
        "/admin",
        "/table/abc",
        f"/game/{site.parlor}",
        "/replay/a/b",
        "/table/abc/",
        "/table/%zz",
    ):
        page = await site.fetch(path)
        assert (page.code, page.headers["content-type"]) == (200, "text/html; charset=utf-8")
        policy = page.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


@ensureDeferred
async def test_only_the_assets_of_offered_games_are_served(website):
    site = await website()
    view = await site.fetch("/games/tictactoe/view.js")
    assert "export function draw" in view.text
    again = await site.fetch("/games/tictactoe/view.js", if_none_match=view.headers["etag"])
    assert again.code == 304
    for path in (
        "/games/tictactoe/rules.py",
        "/games/tictactoe/missing.js",
        "/games/tictactoe/..%2Frps%2Fview.js",
        "/games/rps/view.js",
        "/games/os:getcwd/view.js",
        "/static/../tab.py",
        "/static/%00.js",
        "/static/%FF.js",
        "/static/table",
        "/static/table/",
        "/games/tictactoe/",
    ):
        assert (await site.fetch(path)).code == 404, path


@ensureDeferred
async def test_an_unknown_host_name_is_told_what_to_set(website):
    site = await website()
    page = await site.fetch("/", host="games.example.org")
    assert page.code == 421 and "web.url" in page.text


@ensureDeferred
async def test_a_large_body_is_cut_off(website):
    site = await website()
    refused = await site.fetch("/sign-in", b"x" * 20_000, origin=site.url)
    assert (refused.code, refused.problem) == (413, "body_too_large")
    with pytest.raises(ConnectionError):
        await site.fetch("/sign-in", b"x" * (20 << 20), origin=site.url)


@ensureDeferred
async def test_health_follows_the_links(website):
    site = await website()
    assert (await site.fetch("/healthz"))[::2] == (200, "ok\n")
    await site.host.networks.component.stopService()
    assert (await site.fetch("/healthz"))[::2] == (503, "2 of 2 links are down\n")


@ensureDeferred
async def test_metrics_count_tables_calls_and_faults(website):
    site = await website()
    guest = await site.seated()
    await guest.error("call", method="volity.set_timeout", args=[0])
    families = text_string_to_metric_families((await site.fetch("/metrics")).text)
    found = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert found["frivolity_tables", site.parlor, "setup"] == 1
    assert found["frivolity_calls_total", "referee"] >= 2
    assert found["frivolity_faults_total", "606"] == 1
    assert found["frivolity_background_started_total", "commit"] > 0
    assert found["frivolity_background_failed_total", "uptime probe"] == 0
    calls = sum(count for key, count in found.items() if key[0] == "frivolity_calls_total")
    assert found["frivolity_call_seconds_bucket", "+Inf"] == calls
    assert found["frivolity_reconnects_total",] == 0
    assert found["frivolity_web_sessions",] == 1
    assert ("frivolity_reactor_lag_seconds_count",) in found


@ensureDeferred
async def test_a_monitor_port_takes_metrics_off_the_public_one(website):
    (port,) = free_ports(1)
    site = await website(monitor={"port": port}, behind_proxy=True)
    assert (await site.fetch("/metrics")).code == 404
    assert "frivolity_tables" in (await site.fetch("/metrics", port=port)).text
    assert (await site.fetch("/", port=port)).code == 404


@ensureDeferred
async def test_a_port_in_use_is_found_before_the_start(website, world):
    site = await website()
    path = world.write_config("second", parlors=[world.parlor("rps")], web={"port": site.port})
    with pytest.raises(CannotStart, match=r"web\.port"):
        assemble(path, reactor)


def raw_status(site, request):
    def exchange():
        with socket.create_connection(("127.0.0.1", site.port), 30) as connection:
            connection.sendall(request)
            return int(connection.makefile("rb").readline().split()[1])

    return deferToThread(exchange)


@pytest.mark.parametrize("token", ["", "s3cret"])
@ensureDeferred
async def test_metrics_are_for_loopback_that_no_proxy_forwarded_and_for_the_token(website, token):
    site = await website(**{"metrics_token": token} if token else {})
    assert (await site.fetch("/metrics", host="localhost:80")).code == 200
    assert await raw_status(site, b"GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n") == 403
    for proxied in (
        {"x_forwarded_for": "127.0.0.1"},
        {"x_forwarded_proto": "https"},
        {"x_real_ip": "192.0.2.1"},
        {"forwarded": "for=192.0.2.1"},
        {"via": "1.1 proxy"},
        {"host": "games.example.org"},
    ):
        for wrong in ("", "Bearer ", "Bearer s3cre", "Bearer \xff", "Basic s3cret"):
            refused = await site.fetch("/metrics", authorization=wrong, **proxied)
            assert refused.code == 403 and site.parlor not in refused.text
        answer = await site.fetch("/metrics", authorization="Bearer s3cret", **proxied)
        assert answer.code == (200 if token else 403)


@ensureDeferred
async def test_behind_a_proxy_loopback_gets_no_metrics_from_the_sites_port(website):
    site = await website(behind_proxy=True, metrics_token="s3cret")
    assert (await site.fetch("/metrics")).code == 403
    assert (await site.fetch("/metrics", authorization="Bearer s3cret")).code == 200


@ensureDeferred
async def test_one_range_is_served_and_any_other_gets_the_whole_file(website):
    site, path = await website(), "/static/logo.svg"
    whole = (await site.fetch(path)).text
    for wanted, part in {"2-5": whole[2:6], "7-": whole[7:], "-3": whole[-3:]}.items():
        assert (await site.fetch(path, range=f"bytes={wanted}"))[::2] == (206, part)
    assert (await site.fetch(path, range="bytes=99999-")).code == 416
    for odd in ("99999-,88888-", "\xff", "", ",", "-99999", "--5", "5-2", "0-1,3-4", "9" * 5000):
        assert (await site.fetch(path, range=f"bytes={odd}"))[::2] == (200, whole), odd


@ensureDeferred
async def test_no_odd_request_is_a_server_error(website):
    site = await website()
    refused = await site.fetch("/sign-in", method="HEAD")
    assert (refused.code, refused.headers["allow"]) == (405, "POST")
    forms = ["sign-up", "sign-in", "sign-out", "reset-password", "change-password"]
    paths = ["", "socket", "metrics", "healthz", "logo", "static/logo.svg", "mail/confirm/%ff/%00"]
    names = b"Host Origin Cookie Accept If-None-Match If-Range X-Forwarded-For Content-Type"
    odd = [b"\xff[", b"application/openmetrics-text; version=\xff; escaping", b"a; version=1.x"]
    for path in [*forms, *paths, "\xff", "sign-in?\xff"]:
        start = f" /{path} HTTP/1.1\r\n".encode("latin-1")
        for method in (b"GET", b"HEAD", b"POST", b"PUT", b"OPTIONS", b"\xff"):
            request = method + start + b"Host: localhost\r\n\r\n"
            assert await raw_status(site, request) != 500, request
    for path in paths:
        for name, value in ((name, value) for name in names.split() for value in odd):
            headers = {"host": "localhost", name.decode().lower(): value}
            assert (await site.fetch(f"/{path}", **headers)).code != 500, (path, headers)
    fields = ["name", "account", "password", "token", "old", "new", "invitation"]
    for form in forms:
        for text in ("\ud800" * 8, "a\x00" * 4, "\ud800@localhost", "a@" * 4, "\ufdfa" * 24):
            body = json.dumps(dict.fromkeys(fields, text)).encode()
            assert (await site.fetch(f"/{form}", body, origin=site.url)).code < 500, (form, text)
