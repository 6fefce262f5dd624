"""What a tab is told of its table."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.parlor import runner
from frivolity.protocol.jids import bare
from frivolity.protocol.problems import Kind, Problem
from frivolity.site import tables
from frivolity.site.names import told_apart
from frivolity.site.operations import Caller
from frivolity.xmpp.markup import tag
from frivolity.xmpp.room import MUC
from tests.wire.guest import until


@ensureDeferred
async def test_a_tab_gets_only_what_a_move_changed(website):
    site = await website()
    x, o = await site.playing()
    await x.move("mark", 4)
    await until(lambda: o.latest("table")["moves"]["expected"])
    update = o.latest("table")
    assert len(update["moves"]["expected"]) == 8 and "x" in str(update["view"])
    assert update["seats"] == told_apart({"x": x.me["name"], "o": o.me["name"]})
    changed = {"number", "view", "moves", "turn", "clocks", "may_take_back", "more_calls"}
    assert o.latest("change").keys() == {"event", "table", *changed}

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
    assert (reply["problem"]["detail"], reply["problem"]["is_temporary"]) == (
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


@ensureDeferred
async def test_a_program_plays_by_polling_and_may_send_a_move_again(website):
    site = await website(grace_seconds=0)
    x, o = await site.playing()
    program = Caller(site.app.visitors.guest_account("program"))

    def ask(operation, **fields):
        return site.app.operations.call(operation, program, {"table": x.table, **fields})

    await o.ok("resign")
    await o.ok("call", method="volity.stand", args=[o.me["jid"]])
    await ask("call", method="frivolity.take_seat", args=["o"])
    await x.ok("call", method="volity.ready", args=[])
    await ask("call", method="volity.ready", args=[])
    await until(lambda: x.latest("table")["state"] == "active")
    await x.move("mark", 4)

    seen = await ask("table")
    assert (seen.seat, len(seen.moves.expected)) == ("o", 8)
    assert seen.seats == x.latest("table")["seats"] and x.me["name"] in seen.seats["x"]
    for _ in range(2):
        await ask("move", move=["mark", 0], after=seen.number)
        assert (await ask("table")).number == seen.number + 1
    await until(lambda: x.latest("table")["moves"]["expected"])
    await x.move("mark", 8)
    with pytest.raises(Problem) as stale:
        await ask("move", move=["mark", 1], after=seen.number)
    assert stale.value.kind is Kind.CONFLICT
    await ask("say", words="Well played")
    await until(lambda: "Well played" in str(x.latest("line")))


@ensureDeferred
async def test_a_refusal_or_a_fault_is_a_problem_with_its_own_code(website):
    x, o = await (await website()).playing()

    async def problem(tab, operation, **request):
        found = (await tab.ask(operation, **request))["problem"]
        return found["code"], found["detail"]

    await x.move("mark", 4)
    await until(lambda: o.latest("table")["moves"]["expected"])
    after = o.latest("table")["number"]
    taken = await problem(o, "move", move=["mark", 4], after=after)
    assert taken == ("game.already_marked", "That is taken.")
    assert await problem(o, "call", method="frivolity.set_private", args=[True]) == (
        "creator_only",
        "Only whoever opened the table can do that.",
    )


@ensureDeferred
async def test_over_a_link_a_view_comes_in_parts_and_a_move_is_the_same(website, monkeypatch):
    monkeypatch.setattr(runner, "PART", 100)
    site = await website()
    x, o = await site.playing()
    local, referee = site.app.client.network.local, f"{site.parlor}/{x.table}"
    del local.referees[referee]
    show = local.watchers.pop(key := (referee, o.me["jid"]))
    await x.move("mark", 4)
    await until(lambda: o.latest("table")["moves"]["expected"])
    assert o.latest("table")["view"] == x.latest("table")["view"]
    local.watchers[key] = show


@ensureDeferred
async def test_a_call_at_a_table_that_closes_as_the_caller_enters_is_answered(website, monkeypatch):
    monkeypatch.setattr(tables, "LOOK_AGAIN_SECONDS", 1)
    site = await website()
    host, late = await site.seated(), await site.tab()
    parlors, (parlor,) = site.app.parlors, site.host.supervisor.parlors

    async def open_and_close(*args, real=parlors.open):
        summary = await real(*args)
        await host.ok("leave_table", table=host.table, how="stand")
        await until(lambda: not parlor.referees)
        return summary

    monkeypatch.setattr(parlors, "open", open_and_close)
    reply = await late.ask("call", table=host.table, method="volity.ready", args=[])
    assert reply["problem"]["code"] == "table_closed"
