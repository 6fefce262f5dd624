"""What a table asks of ejabberd's chat service: order in its room, sleep, and a running clock."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.parlor import referee
from frivolity.protocol import jids
from frivolity.xmpp.markup import tag
from tests.ejabberd.test_tables import tictactoe
from tests.soak.site import sleep
from tests.wire.guest import Guest, start_game, until
from tests.wire.test_moderation import (  # noqa: F401
    test_a_ban_lasts_until_it_is_lifted,
    test_a_private_room_follows_invitations_removals_and_bans,
    test_a_private_room_is_private_again_after_it_is_lost,
    test_a_stranger_gets_none_of_a_private_tables_chat,
    test_having_been_muted_opens_no_private_room,
    test_someone_who_is_kicked_is_told_why_and_stays_out_until_they_choose,
    test_someone_who_is_muted_still_watches_and_is_not_heard,
)
from tests.wire.test_terms import test_the_creator_puts_a_pest_out_of_the_room  # noqa: F401

pytestmark = pytest.mark.parametrize("mode", ["component"])


@ensureDeferred
async def test_a_slow_game_sleeps_and_wakes(world, monkeypatch):
    monkeypatch.setattr(referee, "ARRIVAL_SECONDS", 2)
    parlor = await tictactoe(world, terms={"per_move": 86400}, sleep_after=0.1)
    x, o = await world.table(parlor, "x", "o")
    await start_game(x, o)
    await x.ask("game.mark", 4)
    for guest in (x, o):
        guest.end()
    table = jids.local(x.room.jid)
    while not (await o.player.ask(parlor, "frivolity.get_table", table))["asleep"]:
        await sleep(0.1)
    o = await Guest.join(o.player, await o.player.ask(parlor, "frivolity.open_table", table))
    await o.ask("game.mark", 0)
    assert await o.hear("game.mark", "o") == ("o", 0)


@ensureDeferred
async def test_a_parlors_time_runs_while_the_chat_service_answers(world):
    host = await world.run_host(world.write_config(parlors=[world.parlor("rps")]))
    (parlor,) = host.supervisor.parlors
    await until(lambda: parlor.uptime.confirmed > 1)


@ensureDeferred
async def test_a_player_whom_the_room_drops_for_an_error_comes_back_to_the_seat(world):
    x, o = await world.table(await tictactoe(world), "x", "o")
    await start_game(x, o)
    why = tag("error", tag("gone", xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"), type="cancel")
    o.player.send(tag("presence", why, type="error", to=f"{o.room.jid}/{o.room.nick}"))
    await x.hear("volity.game_activity", "disrupted")
    await x.hear("volity.game_activity", "active")
    await x.ask("game.mark", 4)
    await until(lambda: o.is_current)
    await o.ask("game.mark", 0)
