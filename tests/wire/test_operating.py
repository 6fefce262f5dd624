"""Changing a live host: reloads, and the admin calls that stop and start parlors."""

import signal

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.errors import Fault, Refusal
from frivolity.xmpp.errors import Bounced
from tests.wire.guest import start_game, until


async def game_at(world, parlor):
    x, o = await world.table(parlor["jid"], "x", "o")
    await start_game(x, o)
    await x.ask("game.mark", 4)
    await o.hear("game.must_mark", "o")
    return x, o


async def is_gone(player, jid):
    for _ in range(1000):
        try:
            await player.info_of(jid)
        except Bounced:
            return True
    return False


@ensureDeferred
async def test_a_reload_adds_changes_and_drains_parlors_and_touches_no_table(world):
    kept, dropped, added = (world.parlor("tictactoe") for _ in range(3))
    host = await world.spawn_host(world.write_config(parlors=[kept, dropped]))
    games = [await game_at(world, each) for each in (kept, dropped)]
    admin = await world.admin()

    world.write_config(parlors=[{**kept, "game": "rps", "description": "Changed"}, added])
    host.process.send_signal(signal.SIGHUP)
    await world.reach(admin, added["jid"])
    assert await is_gone(admin, dropped["jid"])
    assert (await admin.info_of(kept["jid"])).form["description"] == "Changed"
    await world.table(kept["jid"], "white")
    for _, o in games:
        await o.ask("game.mark", 0)
        await until(lambda o=o: len(o.calls) == 2)
        assert o.calls == [("game.mark", "o", 0), ("game.must_mark", "x")]

    world.write_config(parlors=[kept, dropped, added])
    await admin.ask(kept["jid"], "admin.reload")
    await world.reach(admin, dropped["jid"])
    assert await admin.ask(dropped["jid"], "admin.list_tables") == [games[1][0].referee]


@pytest.mark.parametrize("mode", ["client"])
@ensureDeferred
async def test_a_bad_file_changes_nothing_and_a_mended_password_is_taken_up(world):
    good, mended = world.parlor("rps"), world.parlor("rps")
    path = world.write_config(parlors=[good, {**mended, "password": "wrong"}])
    host = await world.run_host(path, wait=False)
    admin, config = await world.admin(), host.config
    await world.reach(admin, good["jid"])
    for keys, complaint in [({"muk": "x"}, "unknown key"), ({"state_dir": "b"}, "needs a restart")]:
        world.write_config(parlors=[good, mended], **keys)
        with pytest.raises(Fault, match=complaint):
            await admin.ask(good["jid"], "admin.reload")
        assert host.config is config

    world.write_config(parlors=[good, mended])
    await admin.ask(good["jid"], "admin.reload")
    assert (await world.reach(admin, mended["jid"])).role == "parlor"


@ensureDeferred
async def test_restarts_keep_the_tables(world):
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    _, o = await game_at(world, parlor)
    admin = await world.admin()
    await admin.ask(parlor["jid"], "admin.online", False)
    with pytest.raises(Refusal, match="offline"):
        await world.table(parlor["jid"], "x")

    await admin.ask(parlor["jid"], "admin.graceful_restart")
    await until(
        lambda: host.supervisor.parlors[0].is_online and host.supervisor.parlors[0].link.is_up
    )
    assert o.calls == []

    await admin.ask(parlor["jid"], "admin.restart")
    await o.hear("game.mark", "x", 4)
    await until(lambda: o.is_current)
    await o.ask("game.mark", 0)


@ensureDeferred
async def test_the_process_exits_with_its_last_parlor_and_the_tables_come_back(world):
    abrupt, graceful = world.parlor("tictactoe"), world.parlor("tictactoe")
    host = await world.spawn_host(world.write_config(parlors=[abrupt, graceful]))
    (_, stored), (_, last) = [await game_at(world, each) for each in (abrupt, graceful)]
    admin = await world.admin()

    await admin.ask(abrupt["jid"], "admin.shutdown")
    await admin.ask(graceful["jid"], "admin.graceful_shutdown")
    for jid in (abrupt["jid"], stored.referee, graceful["jid"]):
        assert await is_gone(admin, jid)
    await last.ask("game.mark", 0)
    await admin.ask(last.referee, "admin.shutdown")
    await until(lambda: last.has_ended and host.process.poll() == 0)

    await world.start(host)
    await stored.hear("game.mark", "x", 4)
    assert await admin.ask(graceful["jid"], "admin.list_tables") == []


@pytest.mark.parametrize("mode", ["component"])
@ensureDeferred
async def test_a_changed_ruleset_holds_only_the_games_that_it_changes(world, monkeypatch):
    parlor = world.parlor("tictactoe")
    path = world.write_config(parlors=[parlor])
    host = await world.run_host(path)
    _, changed = await game_at(world, parlor)
    unchanged, _ = guests = await world.table(parlor["jid"], "x", "o")
    await start_game(*guests)
    await host.stopService()

    monkeypatch.setattr("frivolity.game.grids.Grid.lines", lambda grid, board, cell, n: [[cell]])
    await world.run_host(path)
    ((reason,),) = await changed.hear("volity.message")
    assert "on hold" in reason
    admin = await world.admin()
    status = await admin.ask(parlor["jid"], "admin.status")
    assert status["held"] == {changed.referee: reason.removeprefix("literal.")}
    await until(lambda: unchanged.is_current)
    await unchanged.ask("game.mark", 0)
