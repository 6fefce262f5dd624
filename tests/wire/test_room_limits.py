"""What one occupant can make a room send, on a server with our module."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.client.player import Player
from frivolity.xmpp.markup import tag
from tests.wire.guest import Guest, until

pytestmark = pytest.mark.parametrize("mode", ["component"])


class Meter(Player):
    largest = 0

    def receive(self, stanza, excess):
        self.largest = max(self.largest, len("".join(stanza.itertext())))
        super().receive(stanza, excess)


async def a_pest_and_a_bystander(world):
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    (pest,) = await world.table(parlor["jid"], "x")
    return host, pest, await Guest.join(await world.player("meter", Meter), pest.room.jid)


@ensureDeferred
async def test_nothing_large_reaches_the_other_occupants(world):
    _, pest, bystander = await a_pest_and_a_bystander(world)
    here, long = f"{pest.room.jid}/{pest.room.nick}", "x" * 200_000
    pest.room.say(long)
    pest.room.say("é" * 1000)
    for kind in (None, "unavailable"):
        pest.player.send(tag("presence", tag("status", long), to=here, type=kind))
    await until(lambda: pest.player.jid not in bystander.room.occupants)
    assert bystander.chat == [(pest.room.nick, "é" * 1000)]
    assert bystander.player.largest == 1000


@ensureDeferred
async def test_a_flood_of_short_lines_is_cut_off_and_silences_nobody_else(world):
    host, pest, bystander = await a_pest_and_a_bystander(world)
    for _ in range(1000):
        pest.room.say("spam")
    await pest.player.info_of(pest.room.jid)
    (referee,) = host.supervisor.parlors[0].referees.values()
    bystander.room.say("Still here")
    for _ in range(200):
        referee.room.say("Order")
    await until(lambda: bystander.chat.count(("referee", "Order")) == 200)
    await until(lambda: (bystander.room.nick, "Still here") in bystander.chat)
    assert 50 < bystander.chat.count((pest.room.nick, "spam")) < 500
