"""The soak's short form. `make soak` runs the long one."""

from pytest_twisted import ensureDeferred

from tests.soak.run import Plan, soak
from tests.soak.site import Site
from tests.wire.guest import Guest


@ensureDeferred
async def test_nothing_is_lost_in_a_short_soak(mode, tmp_path):
    plan = Plan(
        games=20,
        parties=3,
        slow_parties=1,
        host_kills=2,
        server_kills=1,
        host_freezes=1,
        server_freezes=1,
        freeze_seconds=2,
        tables=20,
    )
    figures, findings = await soak(plan, mode, tmp_path)
    assert findings == []
    assert figures["kills"] == {"host": 2, "server": 1}
    assert figures["freezes"] == {"host": 1, "server": 1}
    assert figures["records"] == figures["games"] >= 20
    assert figures["games interrupted"] and figures["times that a slow table slept"]


@ensureDeferred
async def test_a_table_and_a_room_that_stay_are_noticed(tmp_path):
    site = Site(tmp_path, "component")
    try:
        await site.open(["rps"])
        room = await site.admin.ask(site.parlors["rps"], "volity.new_table")
        await Guest.join(site.admin, room)
        assert await site.leftovers(patience=0) == [
            f"{room}: the room is still on the server",
            f"{room}: the table is still stored",
        ]
    finally:
        await site.close()
