"""A host that dies while its XMPP server lives, and so leaves its guests in their rooms."""

from pytest_twisted import ensureDeferred

from tests.web.caller import Website
from tests.wire.guest import until


@ensureDeferred
async def test_guests_play_on_after_a_crash(world):
    site = Website(world, {})
    host = await world.spawn_host(site.path)
    x, o = await site.playing()
    table = x.table
    await x.ok("call", "game.mark", [4])

    host.kill()
    await world.start(host)
    x, o = await site.tab(x.cookie), await site.tab(o.cookie)
    for tab in (x, o):
        await tab.join(table)
    await until(lambda: o.latest("table").get("moves", {}).get("expected"))
    await o.ok("call", "game.mark", [0])
    await until(lambda: len(x.latest("table").get("moves", {}).get("expected", [])) == 7)
    assert x.latest("table")["state"] == "active"
    site.hang_up()
