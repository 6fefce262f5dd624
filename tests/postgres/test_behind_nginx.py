"""Open browsers carry on when the standby takes over, behind nginx as the manual sets it up."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, visitor  # noqa: F401
from tests.browser.deployment import Deployment, replace, snippet
from tests.browser.steps import banner, cell, mark, new_table, start, status, take_a_seat
from tests.wire.world import HostProcess, free_ports


class WithStandby(Deployment):
    def __init__(self, home, database):
        super().__init__(home, f"database: {{url: '{database}'}}\n")
        self._other_web, self._other_monitor = free_ports(2)

    def start(self):
        super().start()
        text = replace(self.host.path.read_text(), str(self.home / "state"), "empty")
        text = replace(text, rf"\b{self._web}\b", self._other_web)
        text = replace(text, rf"\b{self._monitor}\b", self._other_monitor)
        (path := self.home / "standby.yaml").write_text(text)
        self.standby = HostProcess(path)
        self.standby.start()
        self.callback(self.standby.kill)
        self._wait_until(lambda: "another host serves" in self.standby.log.read_text())

    def _route(self, server):
        upstream = snippet("postgresql.md", "nginx")
        upstream = replace(upstream, "10.0.0.1:8080", f"127.0.0.1:{self._web}")
        upstream = replace(upstream, "10.0.0.2:8080", f"127.0.0.1:{self._other_web}")
        return upstream + replace(server, "127.0.0.1:8080", "frivolity")


@pytest.fixture
def site(postgres, tmp_path):
    with WithStandby(tmp_path, postgres.url(postgres.new_schema())) as deployment:
        deployment.start()
        yield deployment


def test_two_guests_finish_their_game_on_the_standby(site, visitor):  # noqa: F811
    x = visitor(ignore_https_errors=True)
    new_table(x, "Tic-tac-toe")
    o = visitor(x.url, ignore_https_errors=True)
    take_a_seat(o)
    start(x, o)
    mark(x, 0)
    expect(cell(o, 0)).to_have_accessible_name("top left: X")
    with x.expect_websocket(), o.expect_websocket():
        site.host.kill()
        shutil.rmtree(site.home / "state")
    for page in (x, o):
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(banner(page)).to_have_count(0)
    for page, place in [(o, 3), (x, 1), (o, 4), (x, 2)]:
        mark(page, place)
    expect(status(x)).to_have_text("You win!")
    assert "Traceback" not in site.host.log.read_text() + site.standby.log.read_text()
