"""Blocks, reports, mutes, bans and announcements, and the powers of a table's opener."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.errors import Fault
from tests.wire.guest import Guest, until


def heard(tab):
    lines = (each["line"] for each in tab.messages if each.get("event") == "line")
    return [each["words"] for each in lines if each.get("account")]


async def say(tab, words, *listeners):
    await tab.ok("say", words)
    await until(lambda: all(words in heard(each) for each in (tab, *listeners)))


@ensureDeferred
async def test_a_block_hides_chat_from_the_blocker_alone_and_lasts(website):
    site = await website(grace_seconds=0)
    ann, pest = await site.seated(), await site.tab()
    await pest.join(ann.table)
    await ann.ok("block", pest.me["account"], True)
    await say(pest, "Boo")
    await say(ann, "Quiet here", pest)
    assert heard(ann) == ["Quiet here"]
    assert (await ann.ok("my_data"))["blocks"] == [pest.me["account"]]
    ann.sendClose()
    await until(lambda: len(site.gateway.visitors) == 1)
    assert (await site.tab(ann.cookie)).me["blocks"] == [pest.me["account"]]


@ensureDeferred
async def test_a_report_leads_to_a_mute_and_a_ban_of_a_guest(website):
    site = await website()
    ann, pest, admin = await site.seated(), await site.tab(), await site.member("admin")
    await pest.ok("rename", "Pest")
    await pest.join(ann.table)
    for tab, words in (ann, "Hello"), (pest, "Rude"), (ann, "Oh"):
        await say(tab, words, ann)
    who = pest.me["account"]
    assert "too far back" in await ann.error("report", who, "Never said", "")
    await ann.ok("report", who, "Rude", "Unkind")
    (report,) = (await admin.ok("reports"))["reports"]
    lines = [(each["words"], each["is_reported"]) for each in report["lines"]]
    assert lines == [("Hello", False), ("Rude", True), ("Oh", False)]
    (found,) = await admin.ok("standings", "pes")
    assert (found["account"], found["tables"][0]["id"]) == (who, ann.table)

    await admin.ok("moderate", "mute", who, 1)
    assert "already" in await admin.error("moderate", "mute", who, 1)
    for request in ("say", "More"), ("rename", "Ruder"), ("invite", "admin"):
        assert "muted" in await pest.error(*request)
    assert (await admin.ok("reports"))["count"] == 0
    await admin.ok("moderate", "ban", who, 0, "Again")
    await until(lambda: pest.closed_with and len(ann.latest("table")["people"]) == 1)
    assert (await site.tab(pest.cookie)).me is None
    assert "banned" in (await site.post("sign-up", pest.cookie, name="New", password="x" * 8)).text
    log = [(x["moderator"]["name"], x["act"]) for x in await admin.ok("moderation_log")]
    assert log == [("admin@localhost", "ban"), ("admin@localhost", "mute")]


@ensureDeferred
async def test_a_banned_xmpp_client_is_neither_heard_nor_served(website, world):
    site = await website()
    ann, admin = await site.seated(), await site.member("admin")
    client = await world.player("lout@localhost/desk")
    lout = await Guest.join(client, (await ann.ok("watch_table", ann.table))["room"])
    await admin.ok("moderate", "ban", "lout@localhost")
    lout.room.say("Boo")
    parlor = site.gateway.parlors.jid_of(site.parlor)
    for call in lout.ask("volity.sit", client.jid), client.ask(parlor, "volity.new_table"):
        with pytest.raises(Fault, match="banned"):
            await call
    await say(ann, "Quiet here")
    assert heard(ann) == ["Quiet here"]
    assert "banned" in (await site.sign_in("lout")).text
    assert "lout" not in str(site.gateway.visitors)


@ensureDeferred
async def test_an_announcement_reaches_every_tab_and_outlasts_a_restart(website, world):
    site = await website()
    early, admin = await site.tab(), await site.member("admin")
    await admin.ok("announce", "Closing at ten")
    await site.host.stopService()
    site.host = await world.run_host(site.path)
    for tab in (early, await site.tab()):
        assert (await until(lambda t=tab: t.latest("announcement")))["words"] == "Closing at ten"


@ensureDeferred
async def test_only_its_opener_can_remove_someone_and_make_a_table_private(website):
    site = await website()
    ann, pest, friend = await site.seated(), await site.tab(), await site.joined("Friend")
    await pest.join(ann.table)
    calls = ("frivolity.remove_player", [pest.me["jid"]]), ("frivolity.set_private", [True])
    for call in calls:
        assert (await pest.ask("call", *call))["code"] == 607
    for call in calls:
        await ann.ok("call", *call)
    await until(lambda: pest.latest("closed"))
    await friend.ask("watch_table", ann.table)
    assert (await until(lambda: friend.latest("closed")))["why"]
    await ann.ok("invite", "Friend")
    await friend.join(ann.table)
