"""Terms through a real server, with a bookkeeper."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.jids import bare
from frivolity.protocol.states import IN_PLAY
from tests.wire.guest import Guest, start_game, until
from tests.wire.test_network import Site

pytestmark = pytest.mark.parametrize("mode", ["component"])


@ensureDeferred
async def test_a_parlors_terms_are_stated_and_a_forfeit_is_recorded(world):
    terms = {"bank": 600, "increment": 2, "rated": True}
    site = await Site.open(world, terms=terms, timeout=1)
    x, o = await world.table(site.parlor.jid, "x", "o")
    await until(lambda: any("10 minutes for each seat" in words for _, words in o.chat))
    await start_game(x, o)
    await x.ask("game.mark", 4)
    await o.ask("game.mark", 0)
    o.end()

    (record,) = await until(site.records)
    assert (record["terms"], record["winners"]) == (terms, [["x"], ["o"]])
    replay = await x.player.ask(site.parlor.jid, "frivolity.get_replay", record["game_id"])
    assert replay["steps"][-1]["forfeits"] == record["forfeits"]
    assert record["forfeits"] == [{"seat": "o", "reason": "absent"}]
    assert replay["steps"][1]["turn"]["waiting"] == ["o"]


@ensureDeferred
async def test_a_challenge_starts_and_is_recorded_though_its_players_never_meet(world):
    site = await Site.open(world, terms={"per_move": 86400})
    (x,) = await world.table(site.parlor.jid, "x")
    rival = await world.player()
    await x.ask("frivolity.reserve", "o", rival.jid)
    await x.ask("volity.ready")
    x.end()

    o = await Guest.join(rival, x.room.jid)
    await o.ask("volity.sit", rival.jid)
    await o.ask("volity.ready")
    await until(lambda: o.state in IN_PLAY)
    await o.ask("frivolity.resign")
    (record,) = await until(site.records)
    assert record["seats"] == {"x": [bare(x.player.jid)], "o": [bare(rival.jid)]}


@ensureDeferred
async def test_the_creator_puts_a_pest_out_of_the_room(world):
    site = await Site.open(world)
    creator, pest = await world.table(site.parlor.jid, "x", "o")
    await creator.ask("frivolity.remove_player", pest.player.jid)
    await until(lambda: pest.player.jid not in creator.room.occupants)
    assert creator.seats == {creator.player.jid: "x"}
