"""A table's life on ejabberd, in both modes."""

from contextlib import suppress

import psutil
import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.errors import Refusal
from frivolity.xmpp.errors import Bounced
from frivolity.xmpp.room import MUC
from tests.wire.guest import Guest, start_game, until


async def tictactoe(world, **keys):
    parlor = world.parlor("tictactoe", **keys)
    await world.run_host(world.write_config(parlors=[parlor]))
    return parlor["jid"]


async def play_out(x):
    """Mark a free cell at each of x's turns, until the game has a result. A bot must play o."""
    while not {"game.win", "game.tie"} & {method for method, *_ in x.calls}:
        x.calls.clear()
        with suppress(Refusal):
            for name, cell in (await x.ask("frivolity.get_moves"))["expected"][:1]:
                await x.ask(f"game.{name}", cell)
        await until(lambda: x.calls)
    await x.hear("volity.end_game")


def test_the_server_listens_on_loopback_alone(ejabberd):
    process = psutil.Process(ejabberd.process.pid)
    family = [process, *process.children(recursive=True)]
    sockets = [each for member in family for each in member.net_connections()]
    assert {each.laddr for each in sockets if not each.raddr} == {
        ("127.0.0.1", ejabberd.port),
        ("127.0.0.1", ejabberd.component_port),
    }


@ensureDeferred
async def test_two_people_play(world):
    x, o = await world.table(await tictactoe(world), "x", "o")
    await start_game(x, o)
    for guest, cell in [(x, 0), (o, 3), (x, 1), (o, 4), (x, 2)]:
        await guest.ask("game.mark", cell)
    assert await o.hear("game.win") == ("x", 0, 1, 2)
    await o.hear("volity.end_game")


@ensureDeferred
async def test_a_bot_plays_and_is_dismissed(world):
    (x,) = await world.table(await tictactoe(world), "x")
    bot = await x.ask("volity.add_bot")
    await x.ask("volity.sit", bot, "o")
    await start_game(x)
    await play_out(x)
    await x.ask("volity.stand", bot)
    await x.ask("volity.remove_bot", bot)
    await until(lambda: list(x.room.occupants) == [x.referee])


@ensureDeferred
async def test_a_stand_in_finishes_for_a_player_who_logs_out(world):
    x, o = await world.table(await tictactoe(world, timeout=1, timeout_reaction="bot"), "x", "o")
    await start_game(x, o)
    await o.player.stopService()
    await x.hear("volity.game_activity", "disrupted")
    stand_in, seat = await x.hear("volity.player_sat")
    assert (x.room.occupants[stand_in].role, seat) == ("bot", "o")
    await play_out(x)


@ensureDeferred
async def test_a_player_who_returns_relieves_the_stand_in(world):
    x, o = await world.table(await tictactoe(world, timeout=1, timeout_reaction="bot"), "x", "o")
    await start_game(x, o)
    o.end()
    await x.hear("volity.player_stood", o.player.jid)
    stand_in, _ = await x.hear("volity.player_sat")
    o = await Guest.join(o.player, x.room.jid)
    await until(lambda: stand_in not in x.room.occupants)
    await x.ask("game.mark", 4)
    await o.ask("game.mark", 0)
    assert await x.hear("game.mark", "o") == ("o", 0)


@ensureDeferred
async def test_a_secret_choice_outlives_the_host(world):
    parlor = world.parlor("rps")
    host = await world.spawn_host(world.write_config(parlors=[parlor]))
    white, black = await world.table(parlor["jid"], "white", "black")
    await start_game(white, black)
    await white.ask("game.choose_hand", "rock")
    host.kill()
    black.calls.clear()
    await world.start(host)
    await black.hear("volity.state_sent")
    await black.ask("game.choose_hand", "paper")
    assert await black.hear("game.player_chose_hand") == ("white", "rock")
    await white.hear("volity.end_game")


@ensureDeferred
async def test_a_restarted_host_has_its_bot_back_and_sees_who_has_left(world):
    parlor = world.parlor("tictactoe")
    host = await world.spawn_host(world.write_config(parlors=[parlor]))
    x, partner = await world.table(parlor["jid"], "x", "x")
    await x.ask("volity.sit", await x.ask("volity.add_bot"), "o")
    await start_game(x, partner)
    host.kill()
    partner.end()
    x.calls.clear()
    await world.start(host)
    await x.hear("volity.player_stood", partner.player.jid)
    await play_out(x)


@ensureDeferred
async def test_closing_a_table_destroys_its_room(world):
    (x,) = await world.table(await tictactoe(world), "x")
    admin = await world.admin()
    assert MUC in (await admin.info_of(x.room.jid)).features
    await admin.ask(x.referee, "admin.shutdown")
    await until(lambda: x.has_ended)
    with pytest.raises(Bounced, match="item-not-found"):
        await admin.info_of(x.room.jid)


@ensureDeferred
async def test_one_parlor_holds_more_tables_than_an_ordinary_account_could(world):
    """By default ejabberd gives an account 10 sessions, and an address 100 rooms."""
    parlor = await tictactoe(world, limits={"tables_per_player": 110})
    admin = await world.admin()
    for _ in range(110):
        await admin.ask(parlor, "volity.new_table")
    status = await admin.ask(parlor, "admin.status")
    assert (status["tables_running"], status["tables_joining"]) == (110, 0)
