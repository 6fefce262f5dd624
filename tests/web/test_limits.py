"""What one address can make the site do, and what a roomful behind one address may."""

import json

import pytest
from pytest_twisted import ensureDeferred

from tests.wire.guest import Guest, until


@ensureDeferred
async def test_new_cookies_get_an_address_no_more_tables(website):
    site = await website(tables_per_address=2, behind_proxy=True)
    tabs = [await site.tab(x_forwarded_for="192.0.2.1") for _ in range(3)]
    tables = [await tab.ok("new_table", site.parlor) for tab in tabs[:2]]
    assert "2 tables that were opened" in await tabs[2].error("new_table", site.parlor)
    await (await site.tab(x_forwarded_for="192.0.2.2")).ok("new_table", site.parlor)

    admin, referee = await site.member("admin"), f"{site.parlor}/{tables[1]}"
    await admin.ok("admin", referee, "admin.shutdown", [])
    await until(lambda: tables[1] not in site.host.supervisor.parlors[0].referees)
    await tabs[2].ok("new_table", site.parlor)
    assert "2 tables that were opened" in await tabs[2].error("new_table", site.parlor)


@ensureDeferred
async def test_thirty_people_behind_one_address_meet_no_default_limit(website):
    site = await website()
    for number in range(30):
        tab = await site.tab()
        await (await site.tab(tab.cookie)).ok("watch_lobby")
        await tab.ok("rename", f"Player {number}")
        await site.seated(tab)
        await tab.ok("say", "Good evening")
        assert (await site.sign_in(f"nobody{number}@elsewhere")).code == 403
        member = await site.joined(f"Player {number}", tab)
        await member.ok("find_players", "")
        await member.ok("seek", site.parlor, {"bank": 100 + number})


@ensureDeferred
async def test_guesses_at_one_password_are_limited_sooner(website):
    site = await website()
    codes = [(await site.sign_in("nobody")).code for _ in range(14)]
    assert codes[:10] == [403] * 10 and 503 in codes
    assert (await site.sign_in("somebody")).code == 403


@pytest.mark.parametrize("flood", ["requests", "pings", "fragments"])
@ensureDeferred
async def test_a_socket_that_stays_over_its_limit_is_closed(website, flood):
    site = await website(messages_per_second=4, behind_proxy=True)
    tab, other = await site.tab(), await site.tab(x_forwarded_for="192.0.2.2")
    request = json.dumps([1, "look_away"]).encode()
    if flood == "fragments":
        tab.sendMessage(request.ljust(200), fragmentSize=1)
    for _ in range(200 * (flood != "fragments")):
        tab.sendMessage(request) if flood == "requests" else tab.sendPing()
    await until(lambda: tab.closed_with)
    assert len(tab.messages) < 100
    await other.ok("look_away")


@ensureDeferred
async def test_new_cookies_get_an_address_no_more_chat(website):
    site = await website(messages_per_second=1000)
    site.gateway.limits._chat_by_address.amount = 2
    first, second = await site.seated(), await site.seated()
    for _ in range(2):
        await first.ok("say", "hello")
    assert "Too many messages" in await second.error("say", "hello")


@ensureDeferred
async def test_a_long_line_from_an_xmpp_client_is_cut_short(website, world):
    site = await website()
    tab = await site.seated()
    room = (await tab.ok("watch_table", tab.table))["room"]
    (await Guest.join(await world.player(), room)).room.say("x" * 1500)
    assert (await until(lambda: tab.latest("line")))["line"]["words"] == "x" * 1000
    assert "at most 1000" in await tab.error("invite", tab.me["jid"], "x" * 1001)
