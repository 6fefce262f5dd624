"""A challenge from its making to its end, as both sides are told; and how seeks end."""

from pytest_twisted import ensureDeferred

from frivolity.site.operations import Address, Rate
from tests.web.test_challenges import LIVE, RATED, eventually, no_waiting  # noqa: F401
from tests.wire.guest import until
from tests.wire.world import PASSWORD

SLOW = {"per_move": 86400}


async def listed(tab, *states):
    def are_there(page):
        return sorted(each["state"] for each in page["challenges"]) == sorted(states)

    return (await eventually(tab, are_there, "my_games"))["challenges"]


@ensureDeferred
async def test_challenges_and_invitations_wait_and_their_ends_outlast_a_restart(website, world):
    site = await website()
    ann, bob = await site.seated(await site.joined("Ann")), await site.joined("Bob")
    bob.sendClose()
    await eventually(ann, lambda profile: not profile["is_here"], "player", who="Bob")
    await ann.ok("invite", who="Bob")
    asked = {"parlor": site.parlor, "who": "Bob", "terms": RATED}
    withdrawn, declined = [await ann.ok("challenge", **asked) for _ in range(2)]
    await ann.ok("withdraw_challenge", table=withdrawn)

    bob = await site.tab(bob.cookie)
    shown = {each["table"]: each for each in await listed(bob, "open", "open", "withdrawn")}
    assert shown[declined]["terms"] == RATED and shown[ann.table]["kind"] == "invitation"
    for table in (declined, ann.table):
        await bob.ok("decline_challenge", table=table)
    await site.host.stopService()
    site.host = await world.run_host(site.path)
    ann, bob = await site.tab(ann.cookie), await site.tab(bob.cookie)
    await listed(ann, "declined", "declined")
    await bob.ok("dismiss_challenge", parlor=site.parlor, table=withdrawn)
    await listed(bob)
    assert (await bob.ok("challenge_at", table=withdrawn))["state"] == "withdrawn"


@ensureDeferred
async def test_a_deletion_voids_challenges_and_resigns_games(website):
    site = await website()
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    asked = {"parlor": site.parlor, "who": "Bob", "terms": SLOW}
    running, waiting = [await ann.ok("challenge", **asked) for _ in range(2)]
    await bob.ok("accept_challenge", table=running)
    await eventually(bob, lambda page: "active" in str(page["items"]), "my_games")
    await site.post("delete-membership", ann.cookie, password=PASSWORD)
    await listed(bob, "void")
    assert "ok" not in await bob.ask("accept_challenge", table=waiting)
    game = await eventually(bob, bool, "last_game", table=running)
    assert game["forfeits"][0]["reason"] == "resigned"


@ensureDeferred
async def test_the_last_of_several_to_accept_starts_the_game_and_ends_a_seek(website):
    site = await website(also="liarsdice")
    ann, bob, cy = [await site.joined(name) for name in ("Ann", "Bob", "Cy")]
    games = (await eventually(ann, lambda page: len(page["items"]) == 2, "games"))["items"]
    table = await ann.ok("challenge", parlor=games[1]["parlor"], who=["Bob", "Cy"], terms=LIVE)
    await ann.ok("seek", parlor=site.parlor, terms=LIVE)
    await bob.ok("accept_challenge", table=table)
    assert [x["name"] for x in (await ann.ok("challenge_at", table=table))["awaited"]] == ["Cy"]
    await cy.ok("accept_challenge", table=table)
    await cy.join(table)
    assert (await until(lambda: ann.latest("paired")))["problem"]["code"] == "playing_elsewhere"
    assert await bob.items("sought", parlor=site.parlor) == []


@ensureDeferred
async def test_one_seekers_limit_fails_no_pairing_and_a_no_show_is_told(website, monkeypatch):
    monkeypatch.setattr("frivolity.site.pairing.WAIT", 1)
    site = await website()
    ann, bob = [await site.joined(name) for name in ("Ann", "Bob")]
    site.app.limits.charge(Rate.NEW_TABLE, Address("elsewhere", ann.me["account"]), 1e6)
    for tab in (ann, bob):
        await tab.ok("seek", parlor=site.parlor, terms=LIVE)
    await ann.join((await until(lambda: ann.latest("paired")))["table"])
    (ended,) = await listed(ann, "expired")
    assert ended["kind"] == "pairing" and [x["name"] for x in ended["awaited"]] == ["Bob"]


@ensureDeferred
async def test_the_lobby_shows_a_tables_terms(website):
    site = await website()
    ann = await site.seated(await site.joined("Ann"))
    await ann.ok("call", method="frivolity.set_terms", args=[RATED])

    def shows_terms(page):
        return [each["terms"] for each in page["items"][0]["tables"]] == [RATED]

    await eventually(ann, shows_terms, "games")


@ensureDeferred
async def test_a_challenger_sits_across_from_the_partner_whom_they_name(website):
    site = await website(also="spades")
    ann, *others = [await site.joined(name) for name in ("Ann", "Bob", "Cy", "Di")]
    games = (await eventually(ann, lambda page: len(page["items"]) == 2, "games"))["items"]
    [spades] = [each["parlor"] for each in games if each["name"] == "Spades"]
    wishes = {"who": ["Bob", "Cy"], "partner": "Di", "terms": LIVE}
    assert (await ann.ok("game_choices", parlor=spades))["has_partners"]
    table = await ann.ok("challenge", parlor=spades, seat="east", **wishes)
    for each in others:
        await each.ok("accept_challenge", table=table)
    view = await eventually(others[-1], lambda it: it["game"], "table", table=table)
    assert view["seat"] == "west"
    wishes["who"] = "Bob"
    assert "at most 1" in await ann.error("challenge", parlor=site.parlor, **wishes)
