"""A tab at a slow table, which outlives its rooms."""

from pytest_twisted import ensureDeferred

from tests.wire.guest import until


async def slow_table(site):
    tab = await site.seated()
    await tab.ok("call", method="frivolity.set_terms", args=[{"per_move": 86400}])
    await until(lambda: tab.latest("table")["terms"])
    (parlor,) = site.host.supervisor.parlors
    return tab, parlor.referees[tab.table]


@ensureDeferred
async def test_a_tab_whose_room_is_destroyed_finds_the_table_in_another(website):
    tab, referee = await slow_table(await website())
    referee._fall_asleep()
    assert (await until(lambda: tab.latest("closed")))["why"] == ""
    tab.messages.clear()
    assert (await tab.ok("watch_table", table=tab.table))["room"] != referee.room.jid
    (me,) = (await until(lambda: tab.latest("table")))["people"]
    assert me["seat"] == "x"


@ensureDeferred
async def test_looking_away_from_a_slow_table_is_leaving_it(website):
    tab, referee = await slow_table(await website(grace_seconds=600))
    await tab.ok("look_away")
    await until(lambda: not referee.room.occupants)
    assert [each["id"] for each in (await tab.ok("my_games"))["items"]] == [tab.table]
