"""What one address can make the site do, and what a roomful behind one address may."""

import json
import re

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet.defer import Deferred, gatherResults

from frivolity.site.operations import Rate
from tests.wire.guest import Guest, until
from tests.wire.world import PASSWORD


@ensureDeferred
async def test_new_cookies_get_an_address_no_more_tables(website):
    site = await website(tables_per_address=2, behind_proxy=True)
    tabs = [await site.tab(x_forwarded_for="192.0.2.1") for _ in range(3)]
    tables = [await tab.ok("new_table", parlor=site.parlor) for tab in tabs[:2]]
    assert "2 tables that were opened" in await tabs[2].error("new_table", parlor=site.parlor)
    await (await site.tab(x_forwarded_for="192.0.2.2")).ok("new_table", parlor=site.parlor)

    admin, referee = await site.member("admin"), f"{site.parlor}/{tables[1]}"
    await admin.ok("admin", jid=referee, method="admin.shutdown", args=[])
    await until(lambda: tables[1] not in site.host.supervisor.parlors[0].referees)
    await tabs[2].ok("new_table", parlor=site.parlor)
    assert "2 tables that were opened" in await tabs[2].error("new_table", parlor=site.parlor)


@ensureDeferred
async def test_thirty_people_behind_one_address_meet_no_default_limit(website):
    site = await website()
    for number in range(30):
        tab = await site.tab()
        await (await site.tab(tab.cookie)).ok("watch_lobby")
        await tab.ok("rename", name=f"Player {number}")
        await site.seated(tab)
        await tab.ok("say", words="Good evening")
        assert (await site.sign_in(f"nobody{number}@elsewhere")).problem == "wrong_domain"
        member = await site.joined(f"Player {number}", tab)
        await member.ok("find_players", search="")
        await member.ok("seek", parlor=site.parlor, terms={"bank": 100 + number})


@ensureDeferred
async def test_guesses_at_one_password_are_limited_sooner(website):
    site = await website()
    codes = [(await site.sign_in("nobody")).code for _ in range(14)]
    assert codes[:10] == [403] * 10 and 429 in codes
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
    site.app.limits.buckets[Rate.CHAT, 1].amount = 2
    first, second = await site.seated(), await site.seated()
    for _ in range(2):
        await first.ok("say", words="hello")
    assert "Too many messages" in await second.error("say", words="hello")


@ensureDeferred
async def test_a_long_line_from_an_xmpp_client_is_cut_short(website, world):
    site = await website()
    tab = await site.seated()
    room = (await tab.ok("watch_table", table=tab.table))["room"]
    (await Guest.join(await world.player(), room)).room.say("x" * 1500)
    assert (await until(lambda: tab.latest("line")))["line"]["words"] == "x" * 1000
    assert "1 to 1000" in await tab.error("invite", who=tab.me["jid"], text="x" * 1001)


@ensureDeferred
async def test_two_hundred_members_on_one_address_sign_in_and_seek_at_once(website):
    site, names = await website(has_books=True), [f"Player {n}" for n in range(200)]

    def at_once(action, items):
        return gatherResults([Deferred.fromCoroutine(action(each)) for each in items])

    async def post(form, **fields):
        body = json.dumps(fields)
        request = f"POST /{form} HTTP/1.0\r\nOrigin: {site.url}\r\nHost: 127.0.0.1:{site.port}\r\n"
        answer = await site.exchange(f"{request}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        assert answer.split()[1] == b"200", answer
        return re.search(rb"frivolity-account=[^;]+", answer)[0].decode()

    async def visit(name):
        tab = await site.tab(await post("sign-in", account=name, password=PASSWORD))
        await site.tab(tab.cookie)
        for request in ("watch_lobby", "my_games", "find_players"):
            await tab.ok(request)
        return tab

    await at_once(lambda name: post("sign-up", name=name, password=PASSWORD), names)
    tabs = await at_once(visit, names)
    await at_once(lambda tab: tab.ok("seek", parlor=site.parlor, terms={"bank": 600}), tabs)
    for tab in tabs:
        await until(lambda tab=tab: len(tab.latest("paired")) > 1)
    assert len({tab.latest("paired")["table"] for tab in tabs}) == 100


@ensureDeferred
async def test_members_have_their_own_allowance_but_joining_does_not_multiply_it_for_ever(website):
    site = await website(tables_per_minute=1, sessions_per_address=2)
    await site.seated()
    members = [await site.joined(f"Player {n}") for n in range(20)]
    replies = [await tab.ask("new_table", parlor=site.parlor) for tab in members]
    assert (
        all("ok" in each for each in replies[:10])
        and 0 < replies[-1]["problem"]["retry_after"] <= 60
    )
    assert "Too many new tables" in await members[0].error("new_table", parlor=site.parlor)
    assert "Too many tabs" in (await site.joined("One more")).closed_with
