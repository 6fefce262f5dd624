"""What a tab is told of its table."""

from pytest_twisted import ensureDeferred

from frivolity.web.table_session import TableSession
from frivolity.xmpp.errors import Unreachable
from tests.wire.guest import until


@ensureDeferred
async def test_moves_are_asked_for_again_if_the_answer_is_lost(website, monkeypatch):
    site = await website()
    tab = await site.seated()
    await tab.ok("call", "volity.sit", [await tab.ok("add_bot")])
    await tab.ok("call", "volity.ready", [])
    await until(lambda: tab.latest("table").get("moves"))
    ask, losses = TableSession.ask, [Unreachable("no answer")]

    async def lossy(session, method, *args, **options):
        if method == "frivolity.get_moves" and losses:
            raise losses.pop()
        return await ask(session, method, *args, **options)

    monkeypatch.setattr(TableSession, "ask", lossy)
    again = await site.tab(tab.cookie)
    await again.join(tab.table)
    assert not losses
    assert len(again.latest("table")["moves"]["expected"]) == 9
