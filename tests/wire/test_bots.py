"""What a bot is given over the wire: its view, optional moves, and a position to search."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.client.visit import Visit
from frivolity.protocol.errors import Code, Fault
from tests.wire.guest import start_game, until

pytestmark = pytest.mark.parametrize("mode", ["component"])


async def against_a_bot(world, game, seat):
    parlor = world.parlor(game)
    await world.run_host(world.write_config(parlors=[parlor]))
    (ann,) = await world.table(parlor["jid"], seat)
    await ann.ask("volity.sit", await ann.ask("volity.add_bot"))
    await start_game(ann)
    return ann


@ensureDeferred
async def test_a_bot_makes_optional_moves_by_its_view(world):
    ann = await against_a_bot(world, "tests.wire.rulesets:Auction", "a")
    await ann.hear("game.at_the_limit")
    await ann.ask("game.bid", 2)
    await ann.hear("volity.end_game")
    assert (await ann.ask("frivolity.get_view"))["bids"] == {"a": 2, "b": 3}


@ensureDeferred
async def test_the_search_bot_beats_a_player_who_fills_columns_in_order_twice(world):
    ann = await against_a_bot(world, "fourinarow", "red")
    ann.subscribes = True
    ann.fetch_state()
    for _ in range(2):
        await until(lambda: ann.is_settled and ann.latest["game"])
        while ann.in_game:
            before = ann.latest["view"]
            await ann.ask("game.drop", ann.latest["moves"]["expected"][0][1])
            await until(lambda seen=before: ann.latest["view"] != seen and is_asked(ann))
        view = ann.latest["view"]
        assert {view["columns"][column][row] for column, row in view["line"]} == {"yellow"}
        await start_game(ann)


@ensureDeferred
async def test_a_bot_plays_at_a_referee_that_takes_no_subscriptions(world, monkeypatch):
    ask, refused = Visit.ask, []

    async def ask_an_older_referee(visit, method, *args, **options):
        if method == "frivolity.subscribe":
            refused.append(visit)
            raise Fault(Code.UNKNOWN_METHOD, method)
        return await ask(visit, method, *args, **options)

    monkeypatch.setattr(Visit, "ask", ask_an_older_referee)
    ann = await against_a_bot(world, "tictactoe", "x")
    for _ in range(2):
        await ann.hear("game.must_mark", "x")
        await ann.ask("game.mark", (await ann.ask("frivolity.get_moves"))["expected"][0][1])
        await ann.hear("game.mark", "o")
    assert len(refused) == 1


def is_asked(guest):
    return guest.is_settled and (not guest.in_game or guest.latest["moves"]["expected"])
