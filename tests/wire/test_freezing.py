"""A real server that stops, and a real host whose system clock is set."""

import signal
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task
from twisted.internet.threads import deferToThread

from tests.wire.guest import start_game
from tests.wire.world import free_ports

pytestmark = pytest.mark.parametrize("mode", ["component"])

SECONDS_A_MOVE = 10


def health(port):
    try:
        with urlopen(f"http://127.0.0.1:{port}/healthz") as response:
            return response.status
    except HTTPError as error:
        with error:
            return error.code


async def await_health(port, status):
    for _ in range(300):
        if await deferToThread(health, port) == status:
            return
        await task.deferLater(reactor, 0.1)
    raise AssertionError(f"/healthz never said {status}")


@ensureDeferred
async def test_a_stopped_server_fails_the_health_check_and_costs_no_game(private_world):
    world, (port,) = private_world, free_ports(1)
    parlor = world.parlor("tictactoe")
    await world.run_host(world.write_config(parlors=[parlor], web={"port": port}))
    await await_health(port, 200)
    x, o = await world.table(parlor["jid"], "x", "o")
    await x.ask("frivolity.set_terms", {"per_move": SECONDS_A_MOVE})
    await start_game(x, o)

    world.server.process.send_signal(signal.SIGSTOP)
    past_the_deadline = task.deferLater(reactor, SECONDS_A_MOVE + 1)
    await await_health(port, 503)
    await past_the_deadline
    world.server.process.send_signal(signal.SIGCONT)

    await await_health(port, 200)
    await x.ask("game.mark", 4)
    await o.ask("game.mark", 0)


@ensureDeferred
async def test_setting_the_systems_clock_ends_no_game_and_stops_no_bot(world, monkeypatch):
    shift = world.home / "shift"
    shift.symlink_to("0")
    (world.home / "sitecustomize.py").write_text(
        "import os, time\n"
        "real = time.time\n"
        f"time.time = lambda: real() + int(os.readlink({str(shift)!r}))\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(world.home))
    monkeypatch.setattr("tests.wire.world._environment", lambda: None)

    def set_clock(seconds):
        (world.home / "next").symlink_to(str(seconds))
        (world.home / "next").replace(shift)

    parlor = world.parlor("tictactoe", bot_pause=1)
    await world.spawn_host(world.write_config(parlors=[parlor]))
    (x,) = await world.table(parlor["jid"], "x")
    await x.ask("frivolity.set_terms", {"per_move": 600})
    await x.ask("volity.sit", await x.ask("volity.add_bot"), "o")
    await start_game(x)

    set_clock(3600)
    await task.deferLater(reactor, 1.5)
    await x.ask("game.mark", 4)
    await task.deferLater(reactor, 0.2)
    set_clock(0)
    await x.hear("game.mark", "o")
    assert x.state == "active"
