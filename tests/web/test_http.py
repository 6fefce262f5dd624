"""Pages, files, health and metrics."""

import pytest
from prometheus_client.parser import text_string_to_metric_families
from pytest_twisted import ensureDeferred
from twisted.internet import reactor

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
    with pytest.raises(ConnectionError):
        await site.fetch("/sign-in", b"x" * 10_000, origin=site.url)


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
    await guest.error("call", "volity.set_timeout", [0])
    families = text_string_to_metric_families((await site.fetch("/metrics")).text)
    found = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert found["frivolity_tables", site.parlor, "setup"] == 1
    assert found["frivolity_calls_total", "referee"] >= 2
    assert found["frivolity_faults_total", "606"] == 1
    calls = sum(count for key, count in found.items() if key[0] == "frivolity_calls_total")
    assert found["frivolity_call_seconds_bucket", "+Inf"] == calls
    assert found["frivolity_reconnects_total",] == 0
    assert found["frivolity_web_sessions",] == 1
    assert ("frivolity_reactor_lag_seconds_count",) in found


@ensureDeferred
async def test_a_monitor_port_takes_metrics_off_the_public_one(website):
    (port,) = free_ports(1)
    site = await website(monitor={"port": port})
    assert (await site.fetch("/metrics")).code == 404
    assert "frivolity_tables" in (await site.fetch("/metrics", port=port)).text
    assert (await site.fetch("/", port=port)).code == 404


@ensureDeferred
async def test_a_port_in_use_is_found_before_the_start(website, world):
    site = await website()
    path = world.write_config("second", parlors=[world.parlor("rps")], web={"port": site.port})
    with pytest.raises(CannotStart, match=r"web\.port"):
        assemble(path, reactor)
