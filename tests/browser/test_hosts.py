"""A site with no parlors of its own, in front of another host's."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.boards import among_people
from tests.browser.steps import cell, play_a_bot, region, status
from tests.wire.two_hosts import prosody_for_two, remote_parlor, write_second_host
from tests.wire.world import HostProcess, World, free_ports, is_listening


@pytest.fixture
def site(tmp_path):
    (port,), server = free_ports(1), prosody_for_two(tmp_path / "server")
    world, front = (
        World(server, tmp_path, "component"),
        SimpleNamespace(url=f"http://127.0.0.1:{port}"),
    )
    parlors = [remote_parlor(name, "tictactoe") for name in ("east", "west")]
    books = world.account("books")
    web = {"port": port, "parlors": [each["jid"] for each in parlors]}
    hosts = [
        HostProcess(world.write_config(web=web, bookkeeper=books)),
        HostProcess(write_second_host(world, front.url, parlors, bookkeeper=books["jid"])),
    ]
    with ExitStack() as stack:
        for each in (server, *hosts):
            each.start()
            stack.callback(each.kill)
        while not is_listening(port):
            assert hosts[0].process.poll() is None, hosts[0].log.read_text()
            time.sleep(0.1)
        yield front
    assert not any("Traceback" in host.log.read_text() for host in hosts)


def test_two_parlors_elsewhere_are_one_game_with_its_board_bots_and_replays(visitor):
    page = visitor()
    expect(region(page, "Tic-tac-toe")).to_have_count(1)
    play_a_bot(page, "Tic-tac-toe")

    x, o = among_people(visitor, "Tic-tac-toe", ["Ada", "Bo"], {})
    for index, place in enumerate([0, 3, 1, 4, 2]):
        expect(status(o if index % 2 else x)).to_contain_class("yours")
        cell(o if index % 2 else x, place).click()
    x.get_by_role("link", name="Replay").click()
    expect(cell(x, 0)).to_be_visible()

    page = visitor()
    region(page, "Tic-tac-toe").get_by_role("link", name="Tic-tac-toe").click()
    expect(page.get_by_role("link", name="Replay")).to_have_count(1)
