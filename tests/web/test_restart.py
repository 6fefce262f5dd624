"""A host that dies while its XMPP server lives, and so leaves its guests in their rooms."""

import yaml
from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task

from tests.web.caller import Website
from tests.wire.guest import until


@ensureDeferred
async def test_guests_play_on_after_a_crash(world):
    site = Website(world, {})
    host = await world.spawn_host(site.path)
    x, o = await site.playing()
    table = x.table
    await x.ok("call", method="game.mark", args=[4])

    host.kill()
    await world.start(host)
    x, o = await site.tab(x.cookie), await site.tab(o.cookie)
    for tab in (x, o):
        await tab.join(table)
    await until(lambda: o.latest("table").get("moves", {}).get("expected"))
    await o.ok("call", method="game.mark", args=[0])
    await until(lambda: len(x.latest("table").get("moves", {}).get("expected", [])) == 7)
    assert x.latest("table")["state"] == "active"
    site.hang_up()


@ensureDeferred
async def test_a_short_timeout_does_not_run_while_guests_find_their_way_back(world):
    site = Website(world, {})
    settings = yaml.safe_load(site.path.read_text())
    settings["parlors"][0] |= {"timeout": 1, "timeout_reaction": "throw"}
    site.path.write_text(yaml.safe_dump(settings))
    host = await world.spawn_host(site.path)
    x, o = await site.playing()
    table = x.table

    host.kill()
    await world.start(host)
    x = await site.tab(x.cookie)
    await x.join(table)
    await until(lambda: x.latest("table").get("state") == "disrupted")
    await task.deferLater(reactor, 2)
    await (await site.tab(o.cookie)).join(table)
    await until(lambda: x.latest("table")["state"] == "active")
    site.hang_up()


@ensureDeferred
async def test_a_name_that_was_deleted_while_the_host_was_down_leaves_the_chat(world):
    site = Website(world, {})
    host = await world.spawn_host(site.path)
    ann, guest = await site.seated(await site.joined("Annabel")), await site.tab()
    await guest.join(ann.table)
    for tab, words in (ann, "Hello"), (guest, "Hello, Annabel"):
        await tab.ok("say", words=words)
    await until(lambda: "Hello, Annabel" in str(ann.latest("line")))
    await ann.ok("call", method="volity.set_timeout", args=[100])  # Its commit follows the line's.

    host.kill()
    assert await site.command("remove", "Annabel") == 0
    await world.start(host)
    guest = await site.tab(guest.cookie)
    await guest.join(ann.table)
    await until(lambda: "Hello, Deleted member" in str(guest.latest("lines")))
    site.hang_up()


@ensureDeferred
async def test_a_visitor_whom_a_lost_host_left_in_a_room_is_not_taken_to_be_there(website):
    """They are on the site again, so the room's stanzas reach their address and do not bounce."""
    site = await website()
    x, o = await site.playing()
    referee = site.host.supervisor.parlors[0].referees[x.table]
    (stay,) = site.visitors[x.me["jid"]].visits.values()
    stay.room.lost()
    stay.end()
    referee.room.lost()
    referee.room.enter()
    await until(lambda: o.latest("table")["state"] == "disrupted")
    assert list(referee.room.occupants) == [o.me["jid"]]
