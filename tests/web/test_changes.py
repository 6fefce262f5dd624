"""A page is told when what it has asked for changes."""

from pytest_twisted import ensureDeferred
from twisted.internet.defer import Deferred, gatherResults

from frivolity.site import history
from tests.web.test_challenges import win
from tests.wire.guest import until


async def told(tab, topic):
    await until(lambda: {"event": "changed", "topic": topic} in tab.messages)
    tab.messages.remove({"event": "changed", "topic": topic})


@ensureDeferred
async def test_a_recorded_game_is_told_of_and_looked_up_once_for_all(website, monkeypatch):
    monkeypatch.setattr(history, "FRESH_SECONDS", 3600)
    site = await website(has_books=True)
    ann, bob, admin = await site.joined("Ann"), await site.joined("Bob"), await site.member("admin")
    (books,) = (it for it in site.host.supervisor if it.role == "bookkeeper")
    await until(books._watchers)
    pages = [await site.tab() for _ in range(5)]
    for page in pages:
        assert await page.items("recent_games") == []
    lookups, ask = [], history.ask_bookkeeper
    monkeypatch.setattr(history, "ask_bookkeeper", lambda *args: lookups.append(args) or ask(*args))

    await win(site, ann, bob)
    for page in pages:
        await told(page, "results")
    found = await gatherResults([Deferred.fromCoroutine(it.items("recent_games")) for it in pages])
    assert [len(each) for each in found] == [1] * 5 and len(lookups) == 1

    await admin.ok("void_game", parlor=site.parlor, game_id=found[0][0]["game_id"], reason="Thrown")
    await told(pages[0], "results")
    assert (await pages[0].items("recent_games"))[0]["void"]


@ensureDeferred
async def test_members_the_log_blocks_notices_and_services(website):
    site = await website()
    admin, guest = await site.member("admin"), await site.tab()
    await guest.ok("find_players")
    ann = await site.joined("Ann")
    await told(guest, "people")

    assert "problem" in await guest.ask("moderation_log")
    await admin.ok("moderation_log")
    await admin.ok("announce", words="Hello")
    await told(admin, "moderation")

    await ann.ok("blocked")
    await ann.ok("block", account=guest.me["account"], is_blocked=True)
    await told(ann, "blocks")
    await ann.ok("notices")
    await ann.ok("notify_by_webhook", url="")
    await told(ann, "notices")

    await admin.ok("admin", jid=next(iter(admin.me["administers"])), method="admin.status", args=[])
    await site.seated(ann)
    await told(admin, "services")
    assert not guest.latest("changed")
