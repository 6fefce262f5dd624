"""What a room's owner can do, and what those whom it puts out then do."""

from contextlib import suppress

import pytest
from pytest_twisted import ensureDeferred
from twisted.logger import capturedLogs, formatEvent

from frivolity.games.hearts import Hearts
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.xmpp import ownership
from frivolity.xmpp.errors import Bounced, Expelled
from frivolity.xmpp.markup import tag
from frivolity.xmpp.room import MUC, Occupant
from tests.wire.guest import Guest, start_game, until

pytestmark = pytest.mark.parametrize("mode", ["component"])


class Pest(Guest):
    refusal = None

    def turned_away(self, error):
        self.refusal = error


async def a_table(world, **keys):
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor], **keys))
    x, o = await world.table(parlor["jid"], "x", "o")
    (referee,) = host.supervisor.parlors[0].referees.values()
    return referee, x, o, await Pest.join(await world.player(), x.room.jid)


async def knock(pest):
    again = Pest(pest.player, pest.room.jid)
    again.begin()
    await until(lambda: again.refusal or again.is_current)
    again.end()
    return again.refusal.condition if again.refusal else "admitted"


@ensureDeferred
async def test_someone_who_is_kicked_is_told_why_and_stays_out_until_they_choose(world):
    referee, _, _, pest = await a_table(world)
    await ownership.kick(referee, referee.room, pest.player.jid, "<Enough>")
    assert isinstance(await until(lambda: pest.refusal), Expelled)
    assert pest.refusal.text == "kicked: <Enough>"
    pest.room.enter()
    await pest.player.info_of(pest.room.jid)
    assert not pest.room.is_inside
    assert await knock(pest) == "admitted"


@ensureDeferred
async def test_a_ban_lasts_until_it_is_lifted(world):
    referee, _, _, pest = await a_table(world)
    await ownership.set_affiliation(referee, referee.room, pest.player.jid, "outcast")
    assert (await until(lambda: pest.refusal)).condition == "banned"
    assert await knock(pest) == "forbidden"
    await ownership.set_affiliation(referee, referee.room, pest.player.jid, "none")
    assert await knock(pest) == "admitted"
    for too_many in ("localhost", referee.jid):
        with pytest.raises(Bounced):
            await ownership.set_affiliation(referee, referee.room, too_many, "outcast")


@ensureDeferred
async def test_someone_who_is_muted_still_watches_and_is_not_heard(world):
    referee, x, _, pest = await a_table(world)
    for change, words in [(ownership.mute, "unheard"), (ownership.unmute, "heard")]:
        await change(referee, referee.room, pest.player.jid)
        pest.room.say(words)
        await pest.ask("volity.send_state")
    assert await until(lambda: x.chat) == [(pest.room.nick, "heard")]


@ensureDeferred
async def test_a_stranger_gets_none_of_a_private_tables_chat(world):
    referee, x, o, _ = await a_table(world)
    await x.ask("frivolity.set_private", True)
    x.room.say("between us")
    await until(lambda: o.chat)
    assert {"muc_persistent", "muc_nonanonymous"} <= set(
        (await x.player.info_of(x.room.jid)).features
    )

    stranger, stanzas = await world.player(), []
    stranger.on_presence = stranger.on_message = stanzas.append
    stranger.send(tag("presence", tag("x", xmlns=MUC), from_=stranger.jid, to=f"{x.room.jid}/spy"))
    await until(lambda: any(each.get("type") in ("error", "unavailable") for each in stanzas))
    with suppress(Bounced):
        await stranger.query(x.room.jid, "set", tag("query", xmlns="urn:xmpp:mam:2"))
    assert not any("between us" in "".join(each.itertext()) for each in stanzas)
    assert [Bounced.in_stanza(each).condition for each in stanzas] == ["registration-required"]

    referee.room.occupants[stranger.jid] = Occupant("spy", "", False)  # As if not yet put out.
    with pytest.raises(Refusal, match="jid_not_present"):
        await stranger.ask(referee.jid, "frivolity.get_chat")
    assert [line["words"] for line in await o.ask("frivolity.get_chat")] == ["between us"]
    with pytest.raises(Fault, match="said in private"):
        await x.ask("frivolity.set_private", False)


@ensureDeferred
async def test_a_private_room_follows_invitations_removals_and_bans(world):
    async def invite(guest):
        await x.ask("volity.invite_player", guest.player.jid)

    referee, x, _, pest = await a_table(world)
    friend = Pest(await world.player(), x.room.jid)
    await x.ask("frivolity.set_private", True)
    assert await knock(friend) == "registration-required"
    await invite(friend)
    assert await knock(friend) == "admitted"

    await x.ask("frivolity.remove_player", pest.player.jid)
    await until(lambda: pest.refusal)
    assert await knock(pest) == "registration-required"
    await ownership.set_affiliation(referee, referee.room, friend.player.jid, "outcast")
    await invite(pest)
    assert await knock(pest) == "admitted"
    banned = await ownership.affiliated(referee, referee.room, "outcast")
    assert banned == {jids.bare(friend.player.jid)}

    passer = Pest(await world.player(), x.room.jid)
    await x.ask("frivolity.set_private", False)
    assert await knock(passer) == "admitted"
    await until(lambda: len(referee.table.players) == 2)
    await x.ask("frivolity.set_private", True)
    assert [await knock(passer), await knock(pest)] == ["registration-required"] * 2
    await x.ask("frivolity.set_private", False)
    assert [await knock(passer), await knock(pest)] == ["admitted"] * 2


@ensureDeferred
async def test_players_are_told_if_the_server_will_not_close_the_room(world, monkeypatch):
    async def refuse(owner, room):
        raise Bounced("not-acceptable", "")

    monkeypatch.setattr(ownership, "close_to_strangers", refuse)
    _, x, o, _ = await a_table(world)
    await x.ask("frivolity.set_private", True)
    await until(lambda: any("strangers may read" in words for _, words in o.chat))


@ensureDeferred
async def test_having_been_muted_opens_no_private_room(world):
    referee, x, _, pest = await a_table(world)
    await ownership.mute(referee, referee.room, pest.player.jid)
    pest.end()
    await until(lambda: len(referee.table.players) == 2)
    await x.ask("frivolity.set_private", True)
    assert await knock(pest) == "registration-required"


@ensureDeferred
async def test_a_private_room_is_private_again_after_it_is_lost(world):
    referee, x, o, _ = await a_table(world)
    await x.ask("frivolity.set_private", True)
    await ownership.open_to_all(referee, referee.room)
    await ownership.set_affiliation(referee, referee.room, o.player.jid, "none")
    referee.room.come_back_later()
    while "muc_membersonly" not in (await x.player.info_of(x.room.jid)).features:
        pass
    o.end()
    assert await knock(o) == "admitted"
    assert await knock(Pest(await world.player(), x.room.jid)) == "registration-required"


@ensureDeferred
async def test_the_room_is_told_when_a_seat_that_is_out_speaks(world):
    parlor = world.parlor("hearts")
    await world.run_host(world.write_config(parlors=[parlor]))
    first, *others = await world.table(parlor["jid"], *Hearts.seats[:4])
    await start_game(first, *others)
    await first.ask("frivolity.resign")
    first.room.say("lead a spade")
    await until(lambda: others[0].chat and "is out of the game" in others[0].chat[-1][1])
    assert others[0].chat[-2] == (first.room.nick, "lead a spade")


@ensureDeferred
async def test_a_referee_that_is_kicked_comes_back(world):
    referee, x, o, _ = await a_table(world)
    await start_game(x, o)
    x.calls.clear()
    await ownership._administer(referee, referee.room, "", nick=referee.room.nick, role="none")
    await x.hear("volity.state_sent")
    await x.ask("game.mark", 4)


@pytest.mark.parametrize(
    ("private_world", "warnings"),
    [("", 0), ("muc_room_allow_persistent = false", 1)],
    indirect=["private_world"],
)
@ensureDeferred
async def test_a_service_that_keeps_no_rooms_is_warned_of_once(private_world, warnings):
    parlor = private_world.parlor("rps")
    await private_world.run_host(private_world.write_config(parlors=[parlor]))
    with capturedLogs() as events:
        for _ in range(2):
            await private_world.table(parlor["jid"], "white")
    about_rooms = [line for line in map(formatEvent, events) if "docs/servers.md" in line]
    assert ["allows no persistent rooms" in line for line in about_rooms] == [True] * warnings
