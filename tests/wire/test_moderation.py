"""What a room's owner can do, and what those whom it puts out then do."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.logger import capturedLogs, formatEvent

from frivolity.xmpp import ownership
from frivolity.xmpp.errors import Bounced, Expelled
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
async def test_a_private_room_has_only_its_members_and_keeps_its_other_settings(world):
    referee, x, o, pest = await a_table(world)
    await ownership.make_private(referee, referee.room, [x.player.jid, o.player.jid, referee.jid])
    assert (await until(lambda: pest.refusal)).condition == "members-only"
    assert await knock(pest) == "registration-required"
    assert {"muc_persistent", "muc_nonanonymous"} <= set(
        (await x.player.info_of(x.room.jid)).features
    )
    await x.ask("volity.add_bot")
    await start_game(x, o)
    await ownership.make_open(referee, referee.room)
    assert await knock(pest) == "admitted"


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
