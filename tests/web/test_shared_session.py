"""Watchers who follow one observer from outside the room."""

import pytest
import pytest_twisted
from pytest_twisted import ensureDeferred

from frivolity.protocol.jids import bare
from frivolity.site import shared_session, tables
from frivolity.site.operations import Rate
from frivolity.site.people import SHARED_PREFIX
from frivolity.xmpp import ownership
from tests.wire.guest import until


@pytest_twisted.async_fixture()
async def site(website, monkeypatch):
    """Everyone follows, once a table has as many visitors as seats."""
    monkeypatch.setattr(tables, "WATCHERS_IN_ROOM", 0)
    monkeypatch.setattr(shared_session, "RECOUNT_SECONDS", 0.05)
    return await website()


async def follower(site, table):
    tab = await site.tab()
    await tab.join(table)
    assert not site.visitors[tab.me["jid"]].visits
    return tab


async def standing(site):
    """A table in setup, with its creator seated and one more in its room."""
    creator, other = await site.seated(), await site.tab()
    await other.join(creator.table)
    return creator, other


def referee_of(site, table):
    return site.host.supervisor.parlors[0].referees[table]


class Unfound(dict):
    """Watchers that a referee must reach by calls, as it does those of another host."""

    def get(self, key):
        return None


def chat(tab):
    return [m["line"]["words"] for m in tab.messages if "words" in m.get("line", {})]


def calls(tab):
    return tab.latest("table")["calls"]


@ensureDeferred
async def test_followers_see_the_game_through_one_occupant_who_leaves_with_them(site):
    x, o = await site.playing()
    early = await follower(site, x.table)
    await x.ok("call", method="game.mark", args=[4])
    late = await follower(site, x.table)
    await o.ok("call", method="game.mark", args=[0])
    for tab in (early, late):
        await until(lambda tab=tab: tab.latest("table")["view"]["cells"][0] == "o")
        assert calls(tab) == calls(o) and tab.latest("table")["moves"]["expected"] == []
    room = referee_of(site, x.table).room
    await until(lambda: x.latest("table")["followers"] == 2)
    assert (len(room.occupants), len(x.latest("table")["people"])) == (3, 2)

    await x.ok("rename", name="Newly Named")
    await until(lambda: "Newly Named" in str(late.latest("table")["people"]))
    for tab in (early, late):
        await tab.ok("look_away")
    await until(lambda: len(room.occupants) == 2 and not x.latest("table")["followers"])


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize("is_local", [True, False])
@ensureDeferred
async def test_the_record_of_an_unrecorded_game_reaches_only_its_players(
    site, is_recorded, is_local
):
    x, o = await site.playing()
    watcher = await follower(site, x.table)
    referee = referee_of(site, x.table)
    referee.table.settings.record_games = is_recorded
    if not is_local:
        referee.network.local.watchers = Unfound(referee.network.local.watchers)
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        await (x, o)[turn % 2].ok("call", method="game.mark", args=[cell])
    for tab in (x, o, watcher):
        await until(lambda tab=tab: tab.latest("table")["game"]["ending"])
    record = o.latest("table")["record"]
    replay = await o.ok("replay", parlor=site.parlor, game_id=record["game_id"])
    assert record["winners"] == replay["record"]["winners"] == [["x"], ["o"]]
    assert watcher.latest("table")["record"] == (record if is_recorded else None)


@ensureDeferred
async def test_a_crowd_is_not_told_of_each_arrival(site, monkeypatch):
    monkeypatch.setattr(shared_session, "FEW_FOLLOWERS", 1)
    monkeypatch.setattr(shared_session, "RECOUNT_SECONDS", 600)
    x, _ = await site.playing()
    first, *_ = [await follower(site, x.table) for _ in range(4)]
    await x.ok("call", method="game.mark", args=[4])
    await until(lambda: first.latest("table")["view"]["cells"][4] == "x")
    assert {each["followers"] for each in first.messages if "followers" in each} == {1}

    (shared,) = [it for it in site.host.site.visitors.needs.by_table[x.table] if len(it.tabs) > 1]
    shared._recount._call.reset(0)
    await until(lambda: all(tab.latest("table")["followers"] == 4 for tab in (x, first)))


@ensureDeferred
async def test_a_follower_enters_to_sit_or_to_speak_while_there_is_room(site, monkeypatch):
    creator, _ = await standing(site)
    sitter, speaker, third = [await follower(site, creator.table) for _ in range(3)]
    assert await sitter.ok("call", method="volity.sit", args=[sitter.me["jid"]]) == "o"
    await speaker.ok("say", words="Hello")
    await until(lambda: all(chat(tab) == ["Hello"] for tab in (creator, sitter, speaker, third)))
    await until(lambda: any(p["seat"] == "o" for p in sitter.latest("table")["people"]))
    monkeypatch.setattr(tables, "MAX_OCCUPANTS", 5)
    assert "only watch" in await third.error("say", words="And me")


@ensureDeferred
async def test_a_move_is_the_callers_own_and_goes_to_the_table_that_it_names(site):
    x, o = await site.playing()
    move = {"move": ["mark", 4], "after": x.latest("table")["number"]}
    stranger = await follower(site, x.table)
    assert await stranger.error("move", **move)
    assert site.visitors[stranger.me["jid"]].visits

    elsewhere = await site.tab(x.cookie)
    await elsewhere.join((await site.seated()).table)
    await elsewhere.ok("move", table=x.table, **move)
    await until(lambda: o.latest("table")["view"]["cells"][4] == "x")


@ensureDeferred
async def test_each_follower_has_their_own_blocks(site):
    x, o = await site.playing()
    touchy, easy = await follower(site, x.table), await follower(site, x.table)
    await touchy.ok("block", account=bare(x.me["jid"]), is_blocked=True)
    await x.ok("say", words="Boo")
    await o.ok("say", words="Hush")
    await until(lambda: chat(easy) == ["Boo", "Hush"] and chat(touchy))
    assert chat(touchy) == ["Hush"]
    again = await site.tab(touchy.cookie)
    assert "Boo" not in str((await again.ok("watch_table", table=x.table))["lines"])


@ensureDeferred
async def test_making_a_table_private_sends_its_followers_away(site):
    x, _ = await site.playing()
    tab = await follower(site, x.table)
    await x.ok("call", method="frivolity.set_private", args=[True])
    await x.ok("call", method="game.mark", args=[4])
    await until(lambda: tab.closed_with)
    assert "x" not in tab.latest("table")["view"]["cells"]
    assert "private" in await (await site.tab(tab.cookie)).error("watch_table", table=x.table)


@pytest.mark.parametrize("why", ["removed", "not allowed"])
@ensureDeferred
async def test_one_who_was_removed_or_banned_cannot_follow(site, why):
    x, _ = await site.playing()
    pest, referee = await follower(site, x.table), referee_of(site, x.table)
    await pest.ok("say", words="Boo")
    if why == "removed":
        await x.ok("call", method="frivolity.remove_player", args=[pest.me["jid"]])
    else:
        await ownership.set_affiliation(referee, referee.room, pest.me["jid"], "outcast")
    await until(lambda: pest.latest("closed"))
    assert why in await pest.error("watch_table", table=x.table)


@ensureDeferred
async def test_followers_hear_nothing_once_someone_seats_their_observer(site):
    creator, _ = await standing(site)
    tab, referee = await follower(site, creator.table), referee_of(site, creator.table)
    (observer,) = (jid for jid in referee.room.occupants if jid.startswith(SHARED_PREFIX))
    await site.visitors[creator.me["jid"]].ask(referee.jid, "volity.sit", observer, "o")
    await until(lambda: tab.closed_with and observer not in referee.room.occupants)
    assert observer not in str(tab.messages)


@ensureDeferred
async def test_one_address_cannot_have_the_game_told_to_one_new_observer_after_another(site):
    x, _ = await site.playing()
    tab, other = await site.tab(), await site.tab()
    replies = [await tab.ask("watch_table", table=x.table) for _ in range(40)]
    assert all("ok" in each for each in replies[:30])
    assert any(each.get("problem", {}).get("is_temporary") for each in replies[30:])

    site.app.limits.buckets[Rate.OBSERVER, 1].forgive("127.0.0.1")
    await other.join(x.table)
    for _ in range(40):
        await tab.ok("watch_table", table=x.table)
