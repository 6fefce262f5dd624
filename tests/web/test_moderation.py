"""Blocks, reports, mutes, bans and announcements, and the powers of a table's opener."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.errors import Fault
from tests.wire.guest import Guest, until


def heard(tab):
    lines = (each["line"] for each in tab.messages if each.get("event") == "line")
    return [each["words"] for each in lines if each.get("account")]


async def say(tab, words, *listeners):
    await tab.ok("say", words=words)
    await until(lambda: all(words in heard(each) for each in (tab, *listeners)))


@ensureDeferred
async def test_a_block_hides_chat_from_the_blocker_alone_and_lasts(website):
    site = await website(grace_seconds=0)
    ann, pest = await site.seated(), await site.tab()
    await pest.join(ann.table)
    await ann.ok("block", account=pest.me["account"], is_blocked=True)
    await say(pest, "Boo")
    await say(ann, "Quiet here", pest)
    assert heard(ann) == ["Quiet here"]
    assert (await ann.ok("my_data"))["blocks"] == [pest.me["account"]]
    ann.sendClose()
    await until(lambda: len(site.visitors) == 1)
    assert (await site.tab(ann.cookie)).me["blocks"] == [pest.me["account"]]


@ensureDeferred
async def test_a_report_leads_to_a_mute_and_a_ban_of_a_guest(website):
    site = await website()
    ann, pest, admin = await site.seated(), await site.tab(), await site.member("admin")
    await pest.ok("rename", name="Pest")
    await pest.join(ann.table)
    for tab, words in (ann, "Hello"), (pest, "Rude"), (ann, "Oh"):
        await say(tab, words, ann)
    who = pest.me["account"]
    assert "too far back" in await ann.error("report", account=who, words="Never said", reason="")
    await ann.ok("report", account=who, words="Rude", reason="Unkind")
    (report,) = await admin.items("reports")
    lines = [(each["words"], each["is_reported"]) for each in report["lines"]]
    assert lines == [("Hello", False), ("Rude", True), ("Oh", False)]
    (found,) = await admin.items("statuses", search="pes")
    assert (found["person"]["account"], found["tables"][0]["id"]) == (who, ann.table)

    await admin.ok("moderate", verb="mute", who=who, days=1)
    assert "already" in await admin.error("moderate", verb="mute", who=who, days=1)
    for name, field in ("say", "words"), ("rename", "name"), ("invite", "who"):
        assert "muted" in await pest.error(name, **{field: "admin"})
    assert (await admin.ok("reports"))["total"] == 0
    await admin.ok("moderate", verb="ban", who=who, days=0, reason="Again")
    await until(lambda: pest.closed_with and len(ann.latest("table")["people"]) == 1)
    assert (await site.tab(pest.cookie)).me is None
    assert "banned" in (await site.post("sign-up", pest.cookie, name="New", password="x" * 8)).text
    log = [(x["moderator"]["name"], x["act"]) for x in await admin.items("moderation_log")]
    assert log == [("admin@localhost", "ban"), ("admin@localhost", "mute")]


@ensureDeferred
async def test_a_banned_xmpp_client_is_neither_heard_nor_served(website, world):
    site = await website()
    ann, admin = await site.seated(), await site.member("admin")
    client = await world.player("lout@localhost/desk")
    lout = await Guest.join(client, (await ann.ok("watch_table", table=ann.table))["room"])
    await admin.ok("moderate", verb="ban", who="lout@localhost")
    lout.room.say("Boo")
    parlor = site.app.parlors.jid_of(site.parlor)
    for call in lout.ask("volity.sit", client.jid), client.ask(parlor, "volity.new_table"):
        with pytest.raises(Fault, match="banned"):
            await call
    await say(ann, "Quiet here")
    assert heard(ann) == ["Quiet here"]
    assert "banned" in (await site.sign_in("lout")).text
    assert "lout" not in str(site.visitors)


@ensureDeferred
async def test_an_announcement_reaches_every_tab_and_outlasts_a_restart(website, world):
    site = await website()
    early, admin = await site.tab(), await site.member("admin")
    await admin.ok("announce", words="Closing at ten")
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
    for method, args in calls:
        assert (await pest.ask("call", method=method, args=args))["problem"][
            "code"
        ] == "creator_only"
    for method, args in calls:
        await ann.ok("call", method=method, args=args)
    await until(lambda: pest.latest("closed"))
    await friend.ask("watch_table", table=ann.table)
    assert (await until(lambda: friend.latest("closed")))["why"]
    await ann.ok("invite", who="Friend")
    await friend.join(ann.table)
