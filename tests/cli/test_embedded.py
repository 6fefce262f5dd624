"""The host as a newcomer runs it: twistd, the embedded server and the `frivolity` command."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import psutil
import pytest
import yaml
from pytest_twisted import ensureDeferred

from frivolity.xmpp.login import REFUSED
from tests.cli.site import eventually, log_in
from tests.wire.guest import Guest, start_game, until
from tests.wire.world import BIN, is_listening


@ensureDeferred
async def test_a_player_plays_on_a_daemon_and_the_operator_looks_on(site):
    site.start()
    added = site.run("frivolity", "account", "add", "Ann", "-c", "host.yaml")
    shown = yaml.safe_load(added.stdout)
    assert shown["jid"] == "ann@localhost"
    assert (
        "exists already" in site.run("frivolity", "account", "add", "ann", "-c", "host.yaml").stderr
    )

    ann = await log_in(site, "ann", str(shown["password"]))
    guest = await Guest.join(ann, await ann.ask("rps@localhost/volity", "volity.new_table"))
    await guest.ask("volity.sit", ann.jid)
    bot = await guest.ask("volity.add_bot", "http://volity.org/games/rps/bots/rock", "")
    await guest.ask("volity.sit", bot)
    await start_game(guest)
    await guest.ask("game.choose_hand", "paper")
    await guest.hear("volity.end_game")

    status = json.loads(site.admin("status", "--json").stdout)
    assert [each["tables_running"] for each in status.values()] == [1, 0]
    assert bot in site.admin("list-bots", "--parlor", "rps").stdout
    seat = json.loads(site.admin("seat", "white", "--table", guest.room.jid, "--json").stdout)
    assert seat[guest.referee]["players"] == [ann.jid]
    assert site.admin("announce", "<b>Last orders</b>").returncode == 0
    assert await until(lambda: guest.chat) == [("referee", "<b>Last orders</b>")]
    assert "no such table" in site.admin("shutdown", "--table", "rps@localhost/volity").stdout
    guest.end()
    await ann.stopService()

    game_id = site.run("frivolity", "replay", "-c", "host.yaml").stdout.split()[0]
    replay = site.run("frivolity", "replay", "-c", "host.yaml", game_id, "--seat", "white").stdout
    assert "> choose_hand('paper')" in replay
    assert "> choose_hand('rock')" not in replay
    assert replay.endswith("white > black\n")

    assert (
        "another host is using"
        in site.run("twistd", "--pidfile=", "volity-parlor", "-c", "host.yaml").stderr
    )
    for path in (site.home / "var", *(site.home / "var").rglob("*")):
        assert path.stat().st_mode & 0o077 == 0, path
    assert "hunter2" not in (site.home / "log").read_text()


@ensureDeferred
async def test_sessions_end_with_their_account_or_password_and_no_others_do(site):
    def account(*args, **options):
        return site.run("frivolity", "account", *args, "-c", "host.yaml", **options)

    names = ["ann", "bob", "zoë.b"]
    for name in names:
        account("add", name, "--password-stdin", input="first")
    site.start()
    ann, bob, zoe = [await log_in(site, name, "first") for name in names]
    assert json.loads(account("list", "--json").stdout) == [f"{name}@localhost" for name in names]
    assert "belongs to the host" in account("remove", "rps").stderr
    assert "no account" in account("remove", "nobody").stderr

    account("add", "zoë.b", "--replace", "--password-stdin", input="first")
    account("add", "bob", "--replace", "--password-stdin", input="second")
    assert account("remove", "Ann").returncode == 0
    await until(lambda: all(each.link.problem.startswith(REFUSED) for each in (ann, bob)))
    assert account("list").stdout.split() == ["bob@localhost", "zoë.b@localhost"]
    assert await zoe.info_of("rps@localhost/volity")
    assert zoe.network.stats.registry.get_sample_value("frivolity_reconnects_total") == 0
    assert "is down" not in (site.home / "log").read_text()
    for each in (ann, bob, zoe):
        await each.stopService()


def test_a_parlor_that_a_reload_adds_logs_in_unless_the_reload_says_why_not(site):
    def add(game):
        site.write(parlors=[*site.settings["parlors"], {"jid": "new@localhost", "game": game}])

    site.start()
    (site.home / "fresh.py").write_text("from frivolity.games.tictactoe import TicTacToe")
    add("fresh:TicTacToe")
    as_if_installed = {**os.environ, "PYTHONPATH": str(site.home)}
    assert "restart the host" in site.admin("reload", env=as_if_installed).stdout

    add("rps")
    site.daemon.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
    assert "cannot write to" in site.admin("reload").stdout
    site.daemon.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    assert site.admin("reload").returncode == 0
    eventually(lambda: site.admin("status", "--parlor", "new").returncode == 0)


def test_both_configurations_give_the_component_the_role_that_prosody_13_needs():
    for path in ("frivolity/host/embedded/prosody.cfg.lua", "docs/servers.md"):
        text = (Path(__file__).parents[2] / path).read_text()
        assert '\n    server_user_role = "prosody:registered"\n' in text


def test_no_prosody_outlives_the_host_and_a_dead_one_is_replaced(site):
    site.start()
    (prosody,) = site.daemon.children()
    assert {each.laddr.ip for each in prosody.net_connections() if not each.raddr} == {"127.0.0.1"}
    prosody.kill()
    eventually(lambda: site.admin("status").returncode == 0)
    for how in (signal.SIGKILL, signal.SIGTERM):
        site.stop(how)
        assert not is_listening(site.port)
        site.pidfile.unlink(missing_ok=True)
        assert "Is the host running?" in site.admin("status").stderr
        site.start()


def test_a_taken_port_or_a_missing_prosody_says_what_to_do(site):
    with socket.create_server(("127.0.0.1", site.port)):
        assert "set `embedded.port` to a free port" in site.twistd().stderr
    assert "Install the prosody package" in site.twistd(env={**os.environ, "PATH": ""}).stderr


def test_check_and_twistd_give_the_same_errors_and_check_hides_secrets(site):
    shown = site.run("frivolity", "check", "-c", "host.yaml").stdout
    assert yaml.safe_load(shown)["parlors"][0]["password"] == "********"
    site.write(admns=[], durability="some")
    checked, started = site.run("frivolity", "check", "-c", site.path), site.twistd()
    assert (checked.returncode, started.returncode) == (1, 1)
    assert checked.stderr == started.stderr
    assert len(checked.stderr.splitlines()) == 2
    assert not (site.home / "var").exists()


@pytest.mark.parametrize("mode", ["component", "client"])
def test_the_benchmark_plays_its_games_and_stops(site, mode):
    options = ["--game", "rps", "--tables", "3", "--idle", "0.1", "--mode", mode, "--json"]
    figures = json.loads(site.run("frivolity", "bench", *options).stdout)
    assert (figures["tables"], figures["games_finished"], figures["errors"]) == (3, 3, {})
    assert figures["moves"] >= 6


def test_the_benchmark_plays_and_watches_through_browsers(site):
    options = ["--tables", "2", "--games", "2", "--watchers", "9", "--clocks", "--pace", "0.01"]
    figures = json.loads(site.run("frivolity", "bench", *options, "--idle", "0.1", "--json").stdout)
    assert (figures["via"], figures["games_finished"], figures["errors"]) == ("browser", 4, {})
    assert figures["moves"] >= 20 and figures["least_sent_to_a_watcher"] >= 10
    assert figures["restart_called_seconds"] <= figures["restart_seconds"]


def test_the_benchmark_of_sleeping_games_wakes_some_and_passes_their_deadlines(site):
    figures = json.loads(site.run("frivolity", "bench", "--sleeping", "300", "--json").stdout)
    assert (figures["sleeping_games"], figures["deadlines"]) == (300, 3)
    assert figures["games_forfeited"] == 3


def test_the_benchmark_of_endings_has_its_games_rated_beside_a_bystanders_moves(site):
    figures = json.loads(site.run("frivolity", "bench-endings", "--games", "3").stdout)
    assert figures["rated_games"] == 3 and figures["ended_s"] <= figures["recorded_s"]


@ensureDeferred
async def test_the_benchmark_borrows_a_files_server_and_leaves_no_room_on_it(world, mode):
    operator = world.account("operator", "client")
    path = world.write_config(parlors=[world.parlor("hearts")], operator=operator)
    rooms = world.server.folder.path / "data" / "conference%2elocalhost" / "config"
    before = set(rooms.glob("*"))
    options = ["-c", path, "--tables", "2", "--idle", "0.1", "--mode", mode, "--json"]
    figures = json.loads(subprocess.check_output([BIN / "frivolity", "bench", *options]))
    assert (figures["games_finished"], figures["errors"]) == (2, {})
    assert rooms.is_dir()
    await until(lambda: set(rooms.glob("*")) <= before)
