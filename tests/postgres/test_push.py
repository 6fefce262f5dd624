"""Push from a club of two hosts."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol import jids
from tests.postgres.test_club import LIVE, Club, eventually, play
from tests.web.push_service import PushService
from tests.web.test_push import TURN, heard
from tests.wire.guest import until


@pytest.fixture
def mode():
    return "component"


@ensureDeferred
async def test_the_lead_pushes_a_turn_at_another_host_unless_a_page_there_shows_it(world, postgres):
    with PushService() as service:
        club = Club(world, postgres)
        club._settings["notices"] = {"push_hosts": [service.url]}
        lead, other = await club.add(), await club.add()
        home = await lead.joined("Ann")
        account, parlor = home.me["account"], jids.bare(club.parlor)
        table = await club.table_at(other, lambda: home.ok("new_table", parlor=parlor))
        tabs = ann, _ = await other.tab(home.cookie, table=table), await other.tab(table=table)
        phone = service.subscribe((await ann.ok("push_state"))["key"])
        await home.ok("start_push", **phone.subscription)
        await ann.ok("showing", table_id=table)
        await until(lambda: account in other.host._channels.push.accounts)
        await until(lambda: lead.app.people.presence.tables_seen_by(account))
        for tab in tabs:
            await tab.join(table)
            await tab.ok("call", method="volity.sit", args=[tab.me["jid"]])
        await ann.ok("call", method="frivolity.set_terms", args=[LIVE])
        for tab in tabs:
            await tab.ok("call", method="volity.ready", args=[])

        def dropped(store):
            return store._run(
                "SELECT 1 FROM notices WHERE kind = 'turn' AND due IS NULL"
            ).fetchall()

        await eventually(lambda: lead.host.store.read(dropped), bool)
        assert phone.posts == []
        await ann.ok("showing", table_id="")
        await until(lambda: not lead.app.people.presence.tables_seen_by(account))
        await play(tabs, 0, 4)
        message = await heard(phone)
        assert (message["title"], message["waiting"]) == (TURN, 1)
        lead.hang_up()
