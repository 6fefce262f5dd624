"""Pairing, challenges, invitations, and the rated games that follow."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from frivolity.parlor.listing import fewest_players
from frivolity.protocol import jids
from frivolity.site import history, pairing
from frivolity.table.table import Policy
from tests.wire.guest import until
from tests.wire.world import PASSWORD

LIVE = {"bank": 600, "increment": 0}
RATED = {**LIVE, "rated": True}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(pairing, "ROUND_SECONDS", 0.05)
    monkeypatch.setattr(history, "FRESH_SECONDS", -1)


async def eventually(tab, condition, operation, **request):
    for _ in range(100):
        if condition(answer := await tab.ok(operation, **request)):
            return answer
        await deferLater(reactor, 0.1)
    raise AssertionError(answer)


def news(tab, state):
    """The latest challenge that the tab was told of, if it is in that state."""
    challenge = tab.latest("challenge_changed").get("challenge", {})
    return challenge if challenge.get("state") == state else {}


async def start(table, *tabs):
    for tab in tabs:
        await tab.join(table)
        await tab.ok("call", method="volity.sit", args=[tab.me["jid"]])
    for tab in tabs:
        await tab.ok("call", method="volity.ready", args=[])
    await until(lambda: tabs[0].latest("table")["state"] == "active")


async def arrive(table, *tabs):
    """A paired game needs no more than that."""
    for tab in tabs:
        await tab.join(table)
    await until(lambda: tabs[0].latest("table")["state"] == "active")


async def win(site, winner, loser, is_hidden=False):
    wishes = {"terms": RATED, "seat": "x", "visibility": "hidden" if is_hidden else "listed"}
    table = await winner.ok("challenge", parlor=site.parlor, who=loser.me["name"], **wishes)
    await loser.ok("accept_challenge", table=table)
    await arrive(table, winner, loser)
    for tab, cell in zip([winner, loser] * 3, [0, 3, 1, 4, 2], strict=False):
        await tab.ok("call", method="game.mark", args=[cell])


def test_how_many_players_each_game_needs():
    games = ("chess", "hearts", "werewolf", "liarsdice")
    assert [fewest_players(game, Policy.guard) for game in games] == [2, 4, 5, 2]


@ensureDeferred
async def test_pairing_keeps_the_seats_and_is_rated_only_without_a_guest(website):
    site = await website(has_books=True)
    ann, bob, cy = [await site.joined(name) for name in ("Ann", "Bob", "Cy")]
    guest, gone = await site.tab(), await site.tab()
    await ann.ok("block", account=cy.me["account"], is_blocked=True)
    await gone.ok("seek", parlor=site.parlor, terms=LIVE)
    await gone.ok("stop_seeking")
    for tab in (ann, cy):
        assert await tab.ok("seek", parlor=site.parlor, terms=LIVE) == 2
    assert await bob.items("sought", parlor=site.parlor) == [LIVE]

    for first, second, terms in (ann, bob, RATED), (cy, guest, LIVE):
        await second.ok("seek", parlor=site.parlor, terms=LIVE)
        table = await until(lambda tab=second: tab.latest("paired").get("table"))
        await gone.join(table)
        assert "reserved" in await gone.error(
            "call", method="volity.sit", args=[gone.me["jid"], "o"]
        )
        await arrive(table, first, second)
        assert first.latest("table")["terms"] == terms
    assert not gone.latest("paired")


@ensureDeferred
async def test_challenges(website):
    site = await website()
    ann, bob, away = [await site.joined(name) for name in ("Ann", "Bob", "Away")]
    away.sendClose()
    await eventually(ann, lambda profile: not profile["is_here"], "player", who="Away")
    for who, reason in ("Nobody", "No member"), ("ann", "That is you"):
        assert reason in await ann.error("challenge", parlor=site.parlor, who=who, terms=LIVE)
    guest = await site.tab()
    assert "guest" in await guest.error("challenge", parlor=site.parlor, who="Bob", terms=RATED)
    assert await ann.ok("challenge", parlor=site.parlor, who="Away", terms={"per_move": 86400})

    table = await ann.ok("challenge", parlor=site.parlor, who="bob", terms=RATED, seat="x")
    await until(lambda: news(bob, "open").get("terms") == RATED)
    await ann.join(table)
    assert ann.latest("table")["reserved"] == {"x": ann.me["account"], "o": bob.me["account"]}
    await bob.ok("decline_challenge", table=table)
    assert (await until(lambda: news(ann, "declined")))["awaited"][0]["name"] == "Bob"
    await until(lambda: table not in site.host.supervisor.parlors[0].referees)
    await bob.ok("block", account=ann.me["account"], is_blocked=True)
    assert "cannot be asked" in await ann.error(
        "challenge", parlor=site.parlor, who="Bob", terms=LIVE
    )


@ensureDeferred
async def test_a_slow_challenge_starts_when_it_is_accepted_though_its_maker_has_left(website):
    site = await website(also="hearts", grace_seconds=0)
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    offered = await eventually(ann, lambda page: len(page["items"]) == 2, "games")
    games = [each["parlor"] for each in offered["items"]]
    tables = {
        game: await ann.ok("challenge", parlor=game, who="Bob", terms={"per_move": 86400})
        for game in games
    }
    ann.sendClose()
    await until(lambda: len(site.visitors) == 1)
    await start(tables[site.parlor], bob)


@ensureDeferred
async def test_a_guest_cannot_get_ready_for_a_rated_game_until_they_join(website):
    site = await website(has_books=True)
    ann, guest = await site.seated(await site.joined("Ann")), await site.tab()
    await guest.join(ann.table)
    await guest.ok("call", method="volity.sit", args=[guest.me["jid"]])
    await ann.ok("call", method="frivolity.set_terms", args=[RATED])
    assert "no guest" in await guest.error("call", method="volity.ready", args=[])
    await start(ann.table, ann, await site.joined("Bob", guest))


@ensureDeferred
async def test_invitations_tell_the_truth(website):
    site = await website()
    host, member = await site.seated(await site.member("hostess")), await site.joined("Ann")
    account = await site.member("invitee")
    for tab, typed in (member, "ann"), (account, "invitee"), (account, "invitee@localhost"):
        await tab.ok("watch_lobby")
        tab.messages[1:] = []
        assert await host.ok("invite", who=typed) == {"name": tab.me["name"], "has_arrived": True}
        assert (await until(lambda tab=tab: tab.latest("invitation")))["from"] == "hostess"
    assert {each["name"] for each in await host.items("invitable")} == {"Ann", "invitee"}

    member.sendClose()
    await eventually(host, lambda profile: not profile["is_here"], "player", who="Ann")
    assert (await host.ok("invite", who="Ann"))["has_arrived"]
    assert "No member is called" in await host.error("invite", who="domainless")
    assert not (await host.ok("invite", who="unknown@localhost"))["has_arrived"]
    assert (await host.ask("invite", who="unknown@localhost/desk"))["problem"]["code"].endswith(
        "failed"
    )


@ensureDeferred
async def test_ratings_from_a_game_through_a_void_to_a_deletion(website):
    site = await website(has_books=True)
    ann, bob, cy = [await site.joined(name) for name in ("Ann", "Bob", "Cy")]
    ladder, bobs = {"parlor": site.parlor, "pace": "live"}, {"account": bob.me["account"]}

    def ranks(page):
        return [(each["player"]["name"], each["games"]) for each in page["items"]]

    await win(site, ann, bob)
    await eventually(cy, lambda page: ranks(page) == [("Ann", 1), ("Bob", 1)], "ladder", **ladder)
    (first,) = await cy.items("ratings", account=ann.me["account"])
    assert first["provisional"] and first["rating"] > 1500
    await win(site, bob, ann, is_hidden=True)
    hidden, public = (
        await eventually(ann, lambda page: len(page["items"]) == 2, "games_of", **bobs)
    )["items"]
    assert hidden["hidden"] and hidden["rated"] == "live" and public["has_replay"]
    assert public["origin"]["kind"] == "challenge"
    for listed in await cy.items("games_of", **bobs), await cy.items("recent_games"):
        assert [each["id"] for each in listed] == [public["id"]]
    assert [each["rank"] for each in await cy.items("ladder", **ladder, search="b")] == [2]

    admin = await site.member("admin")
    await admin.ok("void_game", parlor=site.parlor, game_id=hidden["game_id"], reason="Thrown")
    await eventually(
        cy, lambda found: found["items"] == [first], "ratings", account=ann.me["account"]
    )
    points = await cy.items(
        "rating_history", account=ann.me["account"], ruleset=first["ruleset"], pace="live"
    )
    assert [rating for _, rating, _ in points] == [first["rating"]]

    await site.post("delete-membership", ann.cookie, password=PASSWORD)
    await eventually(cy, lambda page: ranks(page) == [("Bob", 1)], "ladder", **ladder)
    kept = await bob.items("games_of", **bobs)
    assert (await bob.ok("games_of", **bobs))["next"] is None
    assert [each.get("void") for each in kept] == [True, None]
    assert kept[1]["seats"]["x"]["name"] == "Deleted member"
    assert "Nobody is called" in await cy.error("player", who=ann.me["account"])
    assert "forgotten" in await cy.error("games_of", account=ann.me["account"])


@ensureDeferred
async def test_a_download_has_games_that_are_no_longer_offered_or_else_fails(website, monkeypatch):
    site = await website(has_books=True)
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    await win(site, ann, bob)
    monkeypatch.setattr(site.app.parlors, "offers", dict)
    own = {"account": ann.me["account"]}
    (game,) = (await eventually(ann, lambda page: page["items"], "games_of", **own))["items"]
    assert game["seats"]["o"]["name"] == "Bob"
    assert await ann.items("games_of", **own, after=int(game["id"])) == []
    assert [each["games"] for each in await ann.items("ratings", **own)] == [1]

    keeper = site.host.supervisor.by_account[jids.bare(site.host.config.bookkeeper_jid)]
    keeper.allowance.charge(ann.me["account"], 1e9)
    assert (await ann.ask("games_of", **own))["problem"]["is_temporary"]


@ensureDeferred
async def test_the_command_knows_members_names(website, capsys):
    site = await website(has_books=True)
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    await win(site, ann, bob)
    await eventually(ann, lambda page: page["items"], "ratings", account=ann.me["account"])

    async def run(*arguments):
        status = await deferToThread(main, [*arguments, "-c", str(site.path)])
        return status, "".join(capsys.readouterr())

    status, records = await run("records", "--player", "ann")
    assert status == 0 and "x (Ann) > o (Bob)" in records
    status, ladder = await run("ratings")
    assert [line.split()[-1] for line in ladder.splitlines()[2:]] == ["Ann", "Bob"]
    status, complaint = await run("records", "--player", "Nobody")
    assert status == 1 and "Nobody is called Nobody." in complaint


@ensureDeferred
async def test_a_seek_that_is_withdrawn_before_its_answer_does_not_wait(website, monkeypatch):
    lookups = []

    async def slow_lookup(*question):
        lookups.append(answer := Deferred())
        return await answer

    monkeypatch.setattr(pairing, "ask_bookkeeper", slow_lookup)
    site = await website()
    tab = await site.tab()
    seeking = Deferred.fromCoroutine(tab.ok("seek", parlor=site.parlor, terms=LIVE))
    await until(lambda: lookups)
    await tab.ok("stop_seeking")
    lookups[0].callback(None)
    await seeking
    assert await tab.items("sought", parlor=site.parlor) == []
