"""Browsers on two hosts, behind nginx as the manual sets it up, while one is stopped or killed."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, visitor  # noqa: F401
from tests.browser.deployment import ROOT, Deployment, replace
from tests.browser.steps import banner, cell, mark, new_table, start, status, take_a_seat
from tests.wire.world import HostProcess, free_ports

OWN_CERTIFICATE = {"ignore_https_errors": True, "service_workers": "block"}


class TwoHosts(Deployment):
    def __init__(self, home, postgres, redirects):
        self._postgres, self._schema = postgres, postgres.new_schema()
        super().__init__(home, f"database: {{url: '{postgres.url(self._schema)}'}}\n")
        self._redirects = redirects
        self._other_web, self._other_monitor = free_ports(2)

    def start(self):
        super().start()
        text = replace(self.host.path.read_text(), str(self.home / "state"), "empty")
        text = replace(text, rf"\b{self._web}\b", self._other_web)
        text = replace(text, rf"\b{self._monitor}\b", self._other_monitor)
        text = replace(text, "  behind_proxy:", f"  redirects: {self._redirects}\n  behind_proxy:")
        (path := self.home / "other.yaml").write_text(text)
        self.other = HostProcess(path)
        self.other.start()
        self.callback(self.other.kill)
        self._wait_until(lambda: "Play at" in self.other.log.read_text() and all(self.shards()))

    def shards(self):
        rows = self._postgres.execute("SELECT shards FROM hosts ORDER BY number", self._schema)
        return [shards for (shards,) in rows]

    def _route(self, server):
        """nginx tries the first host only if the other is away."""
        manual = (ROOT / "docs" / "hosts.md").read_text()
        upstream, locations = re.findall(r"```nginx\n(.*?)```", manual, re.S)
        upstream = replace(upstream, "10.0.0.1:8080", f"127.0.0.1:{self._web} backup")
        upstream = replace(upstream, "10.0.0.2:8080", f"127.0.0.1:{self._other_web}")
        return upstream + replace(server, r"location / \{[^}]*\}", locations)


@pytest.fixture
def site(postgres, tmp_path, redirects):
    with TwoHosts(tmp_path, postgres, redirects) as deployment:
        deployment.start()
        yield deployment


@pytest.mark.parametrize(("redirects", "ending"), [(True, "kill"), (False, "terminate")])
def test_two_guests_finish_their_game_on_the_other_host(site, visitor, ending):  # noqa: F811
    x = visitor(**OWN_CERTIFICATE)
    for _ in range(3):
        new_table(x, "Tic-tac-toe")
        if x.url.rpartition("/")[2][0] in site.shards()[0]:
            break
        x.goto(site.url)
    o = visitor(x.url, **OWN_CERTIFICATE)
    take_a_seat(o)
    start(x, o)
    mark(x, 0)
    expect(cell(o, 0)).to_have_accessible_name("top left: X")
    expect(x.get_by_role("alert")).to_have_count(0)
    with x.expect_websocket(), o.expect_websocket():
        getattr(site.host.process, ending)()
        site.host.process.wait()
        shutil.rmtree(site.home / "state")
    for page in (x, o):
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(banner(page)).to_have_count(0)
    for page, place in [(o, 3), (x, 1), (o, 4), (x, 2)]:
        mark(page, place)
    expect(status(x)).to_have_text("You win!")
    assert "Traceback" not in site.host.log.read_text() + site.other.log.read_text()
