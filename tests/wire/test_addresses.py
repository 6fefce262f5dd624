"""No address or nickname that someone supplies can end a stream."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.client.visit import Visit
from frivolity.protocol.errors import Refusal
from frivolity.xmpp.markup import PING, tag
from tests.wire.guest import until

MALFORMED = [
    "x@localhost/\u00ad",
    "\u00ad@localhost",
    "x@\u200b",
    "x@games.localhost/\u200d\ufeff",
    "\u00ad@games.localhost/y",
    "x@.",
    "x@localhost/\u05d0-2",
    "x@localhost/\u202e",
    "x@localhost/" + "\u00e9" * 600,
]


@ensureDeferred
async def test_a_malformed_address_is_refused_at_once(world):
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    (ann,) = await world.table(parlor["jid"], "x")
    for jid in MALFORMED:
        with pytest.raises(Refusal, match="relay_failed"):
            await ann.ask("volity.add_bot", "urn:x", jid)
        with pytest.raises(Refusal, match="relay_failed"):
            await ann.ask("volity.invite_player", jid)
    assert host.networks.stats.registry.get_sample_value("frivolity_reconnects_total") == 0


@ensureDeferred
async def test_a_malformed_address_that_does_go_out_does_no_harm(world):
    """Prosody hands some of them back to their sender, which must not answer in their name."""
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    sender = host.supervisor.parlors[0]
    for jid in MALFORMED:
        sender.send_iq("get", "n", jid, tag("ping", xmlns=PING))
        for kind in ("message", "presence"):
            sender.send(tag(kind, from_=sender.jid, to=jid))
    for _ in range(2):
        await sender.info_of("conference.localhost")
    assert host.networks.stats.registry.get_sample_value("frivolity_reconnects_total") == 0


@pytest.mark.parametrize("mode", ["component"])
@pytest.mark.parametrize(
    ("wanted", "first", "second"),
    [
        ("\u05d3\u05df", "\u05d3\u05df", "\u05d3\u05df-2\u05be"),
        ("\u00ad", "player", "player-2"),
        ("Ann \U0001f3b2", "Ann", "Ann-2"),
        ("\u05d3\u05df bot 7", "bot 7", "bot 7-2"),
        ("\uff21\u202enn", "Ann", "Ann-2"),
    ],
)
@ensureDeferred
async def test_two_players_get_in_whatever_nickname_both_want(world, wanted, first, second):
    parlor = world.parlor("tictactoe")
    await world.run_host(world.write_config(parlors=[parlor]))
    (ann,) = await world.table(parlor["jid"], "x")
    for nick in (first, second):
        visit = Visit(await world.player(), ann.room.jid, wanted)
        visit.begin()
        await until(lambda visit=visit: visit.is_current, 10)
        assert visit.room.nick == nick


@pytest.mark.parametrize("mode", ["component"])
@ensureDeferred
async def test_the_components_domain_and_its_addresses_say_what_they_offer(world):
    parlor = world.parlor("rps")
    await world.run_host(world.write_config(parlors=[parlor]))
    ann = await world.player()
    assert PING in (await ann.info_of("games.localhost")).features
    assert await ann.items_of("games.localhost") == []
    await ann.query("games.localhost", "get", tag("ping", xmlns=PING))
    assert {"jabber:iq:rpc", PING} <= set((await ann.info_of(parlor["jid"])).features)
