"""Pairing, challenges, invitations, and the rated games that follow."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater

from frivolity.parlor.listing import fewest_players
from frivolity.protocol import jids
from frivolity.table.settings import Policy
from frivolity.web import books, matchmaker
from tests.wire.guest import until
from tests.wire.world import PASSWORD

LIVE = {"bank": 600, "increment": 0}
RATED = {**LIVE, "rated": True}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(matchmaker, "ROUND_SECONDS", 0.05)
    monkeypatch.setattr(books, "FRESH_SECONDS", -1)
    monkeypatch.setattr(books, "RETRY_SECONDS", 0.05)


async def eventually(tab, condition, *request):
    for _ in range(100):
        if condition(answer := await tab.ok(*request)):
            return answer
        await deferLater(reactor, 0.1)
    raise AssertionError(answer)


async def start(table, *tabs):
    for tab in tabs:
        await tab.join(table)
        await tab.ok("call", "volity.sit", [tab.me["jid"]])
    for tab in tabs:
        await tab.ok("call", "volity.ready", [])
    await until(lambda: tabs[0].latest("table")["state"] == "active")


async def win(site, winner, loser, is_hidden=False):
    table = await winner.ok("challenge", site.parlor, loser.me["name"], RATED)
    if is_hidden:
        await winner.join(table)
        await winner.ok("call", "volity.show_table", [False])
    await start(table, winner, loser)
    for tab, cell in zip([winner, loser] * 3, [0, 3, 1, 4, 2], strict=False):
        await tab.ok("call", "game.mark", [cell])


def test_how_many_players_each_game_needs():
    games = ("chess", "hearts", "werewolf", "liarsdice")
    assert [fewest_players(game, Policy.guard) for game in games] == [2, 4, 5, 2]


@ensureDeferred
async def test_pairing_keeps_the_seats_and_is_rated_only_without_a_guest(website):
    site = await website(has_books=True)
    ann, bob, cy = [await site.joined(name) for name in ("Ann", "Bob", "Cy")]
    guest, gone = await site.tab(), await site.tab()
    await ann.ok("block", cy.me["account"], True)
    await gone.ok("seek", site.parlor, LIVE)
    await gone.ok("stop_seeking")
    for tab in (ann, cy):
        assert await tab.ok("seek", site.parlor, LIVE) == 2
    assert await bob.ok("sought", site.parlor) == [LIVE]

    for first, second, terms in (ann, bob, RATED), (cy, guest, LIVE):
        await second.ok("seek", site.parlor, LIVE)
        table = await until(lambda tab=second: tab.latest("paired").get("table"))
        await gone.join(table)
        assert "reserved" in await gone.error("call", "volity.sit", [gone.me["jid"], "o"])
        await start(table, first, second)
        assert first.latest("table")["terms"] == terms
    assert not gone.latest("paired")


@ensureDeferred
async def test_challenges(website):
    site = await website()
    ann, bob, away = [await site.joined(name) for name in ("Ann", "Bob", "Away")]
    away.sendClose()
    await eventually(ann, lambda profile: not profile["is_here"], "player", "Away")
    for who, reason in ("Away", "not on the site"), ("Nobody", "No member"), ("ann", "That is you"):
        assert reason in await ann.error("challenge", site.parlor, who, LIVE)
    guest = await site.tab()
    assert "guest" in await guest.error("challenge", site.parlor, "Bob", RATED)
    assert await ann.ok("challenge", site.parlor, "Away", {"per_move": 86400})

    table = await ann.ok("challenge", site.parlor, "bob", RATED)
    await until(lambda: any(each.get("terms") == RATED for each in bob.messages))
    await ann.join(table)
    await until(lambda: ann.latest("table")["reserved"] == {"o": "Bob"})
    await bob.ok("decline_challenge", table)
    await until(lambda: not ann.latest("table")["reserved"])
    await bob.ok("block", ann.me["account"], True)
    assert "cannot be asked" in await ann.error("challenge", site.parlor, "Bob", LIVE)


@ensureDeferred
async def test_a_slow_challenge_starts_when_it_is_accepted_though_its_maker_has_left(website):
    site = await website(also="hearts", grace_seconds=0)
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    games = [each["parlor"] for each in await eventually(ann, lambda it: len(it) == 2, "games")]
    tables = {game: await ann.ok("challenge", game, "Bob", {"per_move": 86400}) for game in games}
    ann.sendClose()
    await until(lambda: len(site.gateway.visitors) == 1)
    await start(tables[site.parlor], bob)


@ensureDeferred
async def test_a_guest_cannot_get_ready_for_a_rated_game_until_they_join(website):
    site = await website(has_books=True)
    ann, guest = await site.seated(await site.joined("Ann")), await site.tab()
    await guest.join(ann.table)
    await guest.ok("call", "volity.sit", [guest.me["jid"]])
    await ann.ok("call", "frivolity.set_terms", [RATED])
    assert "no guest" in await guest.error("call", "volity.ready", [])
    await start(ann.table, ann, await site.joined("Bob", guest))


@ensureDeferred
async def test_invitations_tell_the_truth(website):
    site = await website()
    host, member = await site.seated(await site.member("hostess")), await site.joined("Ann")
    account = await site.member("invitee")
    for tab, typed in (member, "ann"), (account, "invitee"), (account, "invitee@localhost"):
        await tab.ok("watch_lobby")
        tab.messages[1:] = []
        assert await host.ok("invite", typed) == f"{tab.me['name']} is invited."
        assert (await until(lambda tab=tab: tab.latest("invitation")))["from"] == "hostess"
    assert {each["name"] for each in await host.ok("invitable")} == {"Ann", "invitee"}

    member.sendClose()
    await eventually(host, lambda profile: not profile["is_here"], "player", "Ann")
    assert "not on the site" in await host.error("invite", "Ann")
    assert "No member is called" in await host.error("invite", "domainless")
    assert "does not say whether" in await host.ok("invite", "unknown@localhost")
    assert (await host.ask("invite", "unknown@localhost/desk"))["tokens"][0].endswith("failed")


@ensureDeferred
async def test_ratings_from_a_game_through_a_void_to_a_deletion(website):
    site = await website(has_books=True)
    ann, bob, cy = [await site.joined(name) for name in ("Ann", "Bob", "Cy")]
    ladder, bobs = ("ladder", site.parlor, "live"), ("games_of", bob.me["account"])

    def ranks(page):
        return [(each["player"]["name"], each["games"]) for each in page["entries"]]

    await win(site, ann, bob)
    await eventually(cy, lambda page: ranks(page) == [("Ann", 1), ("Bob", 1)], *ladder)
    (first,) = await cy.ok("ratings", ann.me["account"])
    assert first["provisional"] and first["rating"] > 1500
    await win(site, bob, ann, is_hidden=True)
    hidden, public = (await eventually(ann, lambda page: len(page["games"]) == 2, *bobs))["games"]
    assert hidden["hidden"] and hidden["rated"] == "live" and public["has_replay"]
    for listed in (await cy.ok(*bobs))["games"], await cy.ok("recent_games"):
        assert [each["id"] for each in listed] == [public["id"]]
    assert [each["rank"] for each in (await cy.ok(*ladder, 0, "b"))["entries"]] == [2]

    admin = await site.member("admin")
    await admin.ok("void_game", site.parlor, hidden["game_id"], "Thrown")
    await eventually(cy, lambda found: found == [first], "ratings", ann.me["account"])
    history = await cy.ok("rating_history", ann.me["account"], first["ruleset"], "live")
    assert [rating for _, rating, _ in history] == [first["rating"]]

    await site.post("delete-membership", ann.cookie, password=PASSWORD)
    await eventually(cy, lambda page: ranks(page) == [("Bob", 1)], *ladder)
    kept = (await bob.ok(*bobs))["games"]
    assert (await bob.ok(*bobs))["before"] == 0
    assert [each.get("void") for each in kept] == [True, None]
    assert kept[1]["seats"]["x"]["name"] == "Deleted member"
    assert "no such player" in await cy.error("player", ann.me["account"])
    assert await cy.ok("games_of", ann.me["account"]) is None


@ensureDeferred
async def test_a_download_has_games_that_are_no_longer_offered_or_else_fails(website, monkeypatch):
    site = await website(has_books=True)
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    await win(site, ann, bob)
    monkeypatch.setattr(site.gateway.parlors, "offers", dict)
    (game,) = await eventually(ann, bool, "my_records", "games", [])
    assert game["seats"]["o"]["name"] == "Bob"
    assert await ann.ok("my_records", "games", [int(game["id"])]) == []
    assert [each["games"] for each in await ann.ok("my_records", "ratings", [])] == [1]

    keeper = site.host.supervisor.by_account[jids.bare(site.gateway.config.bookkeeper_jid)]
    keeper.allowance.charge(ann.me["account"], 1e9)
    assert (await ann.ask("my_records", "games", []))["is_passing"]
