"""Whole games through a real server."""

from pytest_twisted import ensureDeferred

from tests.wire.guest import start_game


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
