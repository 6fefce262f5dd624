"""Whole games through a real server."""

from random import Random

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task

from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from tests.wire.guest import start_game, until

CHANCE = Random(1)


@ensureDeferred
async def test_two_people_play_tictactoe(world):
    parlor = world.parlor("tictactoe")
    await world.run_host(world.write_config(parlors=[parlor]))
    x, o = await world.table(parlor["jid"], "x", "o")
    await start_game(x, o)
    for guest, cell in [(x, 0), (o, 3), (x, 1), (o, 4), (x, 2)]:
        await guest.ask("game.mark", cell)
    assert await o.hear("game.win") == ("x", 0, 1, 2)
    await o.hear("volity.end_game")


@pytest.mark.parametrize(
    ("game", "seats", "options", "mode"),
    [
        ("tictactoe", 2, [], "client"),
        ("rps", 2, [("game.best_of", 9)], "component"),
        ("chess", 2, [], "component"),
        ("backgammon", 2, [("game.match_length", 1)], "client"),
        ("hearts", 4, [("game.game_end_score", 1)], "component"),
        ("werewolf", 7, [], "client"),
        ("liarsdice", 3, [("game.dice_each", 3)], "component"),
    ],
)
@ensureDeferred
async def test_each_game_ends_despite_a_crash_and_a_walkout(world, game, seats, options, mode):
    parlor = world.parlor(game, timeout=1, timeout_reaction="bot")
    host = await world.spawn_host(world.write_config(parlors=[parlor]))
    guests = await world.table(parlor["jid"], *load_ruleset(game).seats[:seats])
    for option in options:
        await guests[0].ask(*option)
    await start_game(*guests)
    game_id = (await guests[0].ask("frivolity.get_game"))["id"]
    for guest in guests:
        if await random_move(guest):
            break

    for guest in guests:
        guest.is_current = False
    host.kill()
    await world.start(host)
    await until(lambda: all(guest.is_current for guest in guests))
    guests.pop().end()
    await until(lambda: any("-bot" in jid for jid in guests[0].seats))

    while guests[0].state in IN_PLAY:
        if not any([await random_move(guest) for guest in guests]):
            await task.deferLater(reactor, 0.01)
    replay = await guests[0].player.ask(parlor["jid"], "frivolity.get_replay", game_id)
    assert replay["record"]["finished"] is True
    assert [*replay["record"]["seats"].values()][-1][-1] == jids.bare(parlor["jid"])


async def random_move(guest):
    """Whether there was one to make. It may come too late, since the others play meanwhile."""
    try:
        if moves := (await guest.ask("frivolity.get_moves"))["expected"]:
            name, *args = CHANCE.choice(moves)
            await guest.ask(f"game.{name}", *args)
    except Refusal:
        return False
    return bool(moves)


@ensureDeferred
async def test_a_parlors_bot_keeps_its_seat_across_a_restart(world):
    parlor = world.parlor("rps")
    path = world.write_config(parlors=[parlor])
    host = await world.run_host(path)
    (ann,) = await world.table(parlor["jid"], "white")
    bot = await ann.ask("volity.add_bot", "http://volity.org/games/rps/bots/rock", "")
    await ann.ask("volity.sit", bot)
    await host.stopService()
    ann.calls.clear()
    await world.run_host(path)

    await ann.hear("volity.state_sent")
    await start_game(ann)
    await ann.ask("game.choose_hand", "paper")
    assert await ann.hear("game.player_chose_hand", "black") == ("black", "rock")


@pytest.mark.parametrize("mode", ["component"])
@ensureDeferred
async def test_runaway_rules_and_bots_hold_up_no_other_table(world):
    limits = {"move_seconds": 0.2, "bot_seconds": 10}
    troubled = world.parlor("tests.wire.rulesets:Troubled", limits=limits)
    plain = world.parlor("tictactoe")
    host = await world.spawn_host(world.write_config(parlors=[troubled, plain]))
    guests = []
    for parlor in (troubled, plain):
        (guest,) = await world.table(parlor["jid"], "x")
        await guest.ask("volity.sit", await guest.ask("volity.add_bot"))
        await start_game(guest)
        guests.append(guest)

    for method in ("game.spin", "game.shout"):
        with pytest.raises(Fault, match=r"^internal error \(fault 608\)$"):
            await guests[0].ask(method)
    assert "OutOfTime" in host.log.read_text()
    for guest in guests:
        await guest.ask("game.mark", 0)
    await guests[1].hear("game.mark", "o")
    assert guests[0].calls[-1] == ("game.must_mark", "o")


@pytest.mark.parametrize("mode", ["component"])
@ensureDeferred
async def test_a_bot_that_runs_out_of_time_moves_at_random(world):
    parlor = world.parlor("tests.wire.rulesets:Troubled", limits={"bot_seconds": 0.05})
    await world.spawn_host(world.write_config(parlors=[parlor]))
    (ann,) = await world.table(parlor["jid"], "o")
    await ann.ask("volity.sit", await ann.ask("volity.add_bot"))
    await start_game(ann)
    assert (await ann.hear("game.mark", "x"))[1] in range(9)
