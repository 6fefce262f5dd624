"""What a tab is told of its table."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.jids import bare
from frivolity.site.table_session import TableSession
from frivolity.xmpp.markup import tag
from frivolity.xmpp.room import MUC
from tests.wire.guest import until


@ensureDeferred
async def test_a_tab_gets_moves_and_view_without_asking(website, monkeypatch):
    site = await website()
    x, o = await site.playing()
    asked, ask = [], TableSession.ask

    async def noting(session, method, *args, **options):
        asked.append(method)
        return await ask(session, method, *args, **options)

    monkeypatch.setattr(TableSession, "ask", noting)
    await x.ok("call", method="game.mark", args=[4])
    await until(lambda: o.latest("table")["moves"]["expected"])
    update = o.latest("table")
    assert len(update["moves"]["expected"]) == 8 and "x" in str(update["view"])
    assert asked == ["game.mark"]

    again = await site.tab(o.cookie)
    await again.join(x.table)
    assert all(again.latest("table")[key] == update[key] for key in ("moves", "view", "game"))


@pytest.mark.parametrize(
    ("change", "why"),
    [({"role": "none"}, "put out of"), ({"affiliation": "outcast"}, "not allowed at")],
)
@ensureDeferred
async def test_a_kick_or_a_ban_ends_the_session(website, change, why):
    site = await website()
    host, pest = await site.seated(), await site.tab()
    await pest.join(host.table)
    referee = site.host.supervisor.parlors[0].referees[host.table]
    jid = pest.me["jid"]
    await until(lambda: jid in referee.room.occupants)
    whom = {"nick": referee.room.occupants[jid].nick} if "role" in change else {"jid": bare(jid)}
    order = tag("query", tag("item", **whom, **change), xmlns=f"{MUC}#admin")
    await referee.query(referee.room.jid, "set", order)
    assert why in (await until(lambda: pest.latest("closed")))["why"]
    assert not site.visitors[jid].visits


@ensureDeferred
async def test_a_shut_down_parlors_table_is_out_of_reach_and_not_closed(website):
    site = await website(also="rps")
    x, _ = await site.playing()
    unseen = await x.ok("new_table", parlor=site.parlor)
    admin = await site.member("admin")
    await admin.ok("admin", jid=f"{site.parlor}/volity", method="admin.shutdown", args=[])
    await until(lambda: x.latest("waiting"))

    late = await site.tab()
    reply = await late.ask("watch_table", table=unseen)
    assert (reply["problem"]["detail"], reply["problem"]["is_passing"]) == (
        "This table is out of reach for now.",
        True,
    )
    await late.ok("watch_table", table=x.table)
    await until(lambda: late.latest("waiting"))

    site.host.reload()
    await until(lambda: late.latest("table").get("state") == "active")
    assert not x.latest("closed")


@ensureDeferred
async def test_a_parlor_that_does_not_answer_is_shown_as_not_open(website):
    site = await website()
    tab = await site.tab()
    await tab.ok("watch_lobby")
    assert (await until(lambda: tab.latest("lobby").get("games")))[0]["is_open"]
    site.host.supervisor.parlors[0].link.stopService()
    await until(lambda: not tab.latest("lobby")["games"][0]["is_open"])
