"""What one occupant can make a room send, on a server with our module or without it."""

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


@pytest.mark.parametrize("private_world", ['modules_disabled = { "room_limits" }'], indirect=True)
@pytest.mark.parametrize(
    "flood",
    [["x" * 200_000] * 3, ["'" * 200_000], ["spam"] * 600],
    ids=["long", "oversized", "many"],
)
@ensureDeferred
async def test_without_the_module_the_referee_mutes_a_flooder_and_then_bans(private_world, flood):
    host, pest, bystander = await a_pest_and_a_bystander(private_world)
    (referee,) = host.supervisor.parlors[0].referees.values()

    async def send(lines):
        for line in lines:
            pest.player.send(
                f"<message type='groupchat' to='{pest.room.jid}'><body>{line}</body></message>"
            )
        await pest.player.info_of(pest.room.jid)
        for _ in range(3):
            await referee.info_of(pest.room.jid)

    await send(flood)
    await send(["Muted"])
    bystander.room.say("Heard")
    await until(lambda: (bystander.room.nick, "Heard") in pest.chat)
    assert (pest.room.nick, "Muted") not in pest.chat

    pest.end()
    pest = await Guest.join(pest.player, pest.room.jid)
    await send(["Back"])
    await until(lambda: (pest.room.nick, "Back") in bystander.chat)
    await send(flood)
    await until(lambda: not pest.room.is_inside)
    assert list(referee.room.occupants) == [bystander.player.jid]
