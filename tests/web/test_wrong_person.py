"""Every request and every form refuses those that it is not for."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.calls import declared_in
from frivolity.protocol.errors import Fault
from frivolity.web import forms
from frivolity.web.requests.dispatch import REQUESTS
from tests.web.test_meeting import eventually, start
from tests.wire.guest import until
from tests.wire.world import ADMIN, PASSWORD

PARLOR, OTHER, TERMS = "<parlor>", "someone@localhost", {"bank": 60}

PUBLIC = {"look_away", "watch_lobby", "games", "rules", "stop_seeking", "forgot_password"}
"""They show only the lobby, act only on the tab that asks, or mail a link to its owner."""
FOR_VISITORS = {
    "block": [OTHER, True],
    "blocked": [],
    "challenge": [PARLOR, OTHER, TERMS],
    "decline_challenge": ["table"],
    "dismiss_result": [PARLOR, "game"],
    "find_players": [""],
    "games_at_stake": [],
    "games_of": [OTHER],
    "invitable": [],
    "ladder": [PARLOR, "live"],
    "last_game": ["table"],
    "leave_table": ["table", "resign"],
    "my_data": [],
    "my_games": [],
    "my_records": ["games", []],
    "new_table": [PARLOR],
    "player": [OTHER],
    "rating_history": [OTHER, "urn:game", "live"],
    "ratings": [OTHER],
    "recent_games": [],
    "replay": [PARLOR, "game", "", 0],
    "seek": [PARLOR, TERMS],
    "sought": [PARLOR],
    "watch_table": ["table"],
}
FOR_GUESTS = {"rename": ["Other"]}
NOT_FOR_GUESTS = {
    "notices": [],
    "notify_by_email": [True],
    "notify_by_webhook": [""],
    "notify_by_xmpp": [True],
    "set_email": ["", PASSWORD],
}
AT_A_TABLE = {
    "add_bot": [],
    "bots": [],
    "call": ["volity.ready", []],
    "invite": [OTHER],
    "report": [OTHER, "words", ""],
    "say": ["words"],
}
FOR_MODERATORS = {
    "announce": ["words"],
    "dismiss_report": [1],
    "invitation_link": [1, 1],
    "moderate": ["ban", OTHER],
    "moderation_log": [],
    "reports": [],
    "standings": [""],
    "void_game": [PARLOR, "game", ""],
}
FOR_ADMINS = {"admin": [PARLOR, "admin.shutdown", []]}
ARGUMENTS = FOR_VISITORS | FOR_GUESTS | NOT_FOR_GUESTS | AT_A_TABLE | FOR_MODERATORS | FOR_ADMINS

FORMS = {
    "sign-up": {"name": "Ann", "password": PASSWORD},
    "sign-in": {"account": "Ann", "password": "not the password"},
    "sign-out": {},
    "change-password": {"old": PASSWORD, "new": "another password"},
    "reset-password": {"token": "made up", "password": "another password"},
    "delete-membership": {"password": PASSWORD},
}


def test_no_request_or_form_is_left_out():
    assert PUBLIC | ARGUMENTS.keys() == REQUESTS.keys()
    assert FORMS.keys() == declared_in(forms).keys()


@ensureDeferred
async def test_requests(website):
    site = await website()
    lapsed, guest = await site.tab("frivolity-account=made-up"), await site.tab()
    member, moderator, banned = [await site.joined(name) for name in ("Ann", "Mod", "Pest")]
    account = await site.member("plain")
    for command in ("promote", "Mod"), ("ban", "Pest"):
        assert await site.command(*command) == 0
    await until(lambda: banned.closed_with and moderator.me["is_moderator"])
    banned = await site.tab(banned.cookie)
    players = [guest, member, account]

    async def refused(tabs, requests, *reasons):
        for tab in tabs:
            for name in requests:
                args = [site.parlor if each == PARLOR else each for each in ARGUMENTS[name]]
                assert await tab.error(name, *args) in reasons, name

    away = "You are not at a table."
    await refused([lapsed, banned], ARGUMENTS.keys() - AT_A_TABLE.keys(), "Sign in first.")
    await refused([lapsed, banned, *players], AT_A_TABLE, "Sign in first.", away)
    await refused([member, account], FOR_GUESTS, "Only a guest can change their name.")
    await refused([guest], NOT_FOR_GUESTS, "Join or sign in to get notices.")
    await refused(players, FOR_MODERATORS, "You are not a moderator here.")
    await refused([*players, moderator], FOR_ADMINS, "You are not an administrator here.")
    for verb in ("reset", "remove", "promote", "demote"):
        assert "Only the site's operator" in await moderator.error("moderate", verb, "Ann")
    for untouchable in (ADMIN, site.parlor):
        assert "configuration" in await moderator.error("moderate", "ban", untouchable)
    assert [each["act"] for each in await moderator.ok("moderation_log")] == ["ban", "promote"]


@ensureDeferred
async def test_a_member_cannot_end_or_read_the_games_of_others(website):
    site = await website(has_books=True)
    ann, bob, eve = [await site.joined(name) for name in ("Ann", "Bob", "Eve")]
    table = await ann.ok("challenge", site.parlor, "Bob", {"per_move": 86400})
    await ann.join(table)
    await ann.ok("call", "volity.show_table", [False])

    async def try_to_end_it():
        for how in ("resign", "discard"):
            assert "ok" not in await eve.ask("leave_table", table, how)
        await eve.ask("leave_table", table, "stand")
        await eve.ask("decline_challenge", table)
        assert await eve.ok("my_games") == {"tables": [], "results": []}
        return [(x["state"], x["challenged"]) for x in (await bob.ok("my_games"))["tables"]]

    assert await try_to_end_it() == [("setup", True)]
    await start(table, ann, bob)
    assert await try_to_end_it() == [("active", False)]

    await ann.ok("leave_table", table, "resign")
    (game,) = await eventually(bob, bool, "my_records", "games", [])
    await eve.ok("dismiss_result", site.parlor, game["game_id"])
    assert len((await bob.ok("my_games"))["results"]) == 1
    assert await bob.ok("last_game", table) and not await eve.ok("last_game", table)
    assert "only those" in await eve.error("replay", site.parlor, game["game_id"], "x", 0)
    assert (await eve.ok("games_of", bob.me["account"]))["games"] == []
    assert await eve.ok("recent_games") == await eve.ok("my_records", "games", []) == []


@ensureDeferred
async def test_forms(website):
    site = await website()
    guest = await site.tab()
    ann, account = await site.joined("Ann", guest), await site.member("plain")
    for name, fields in FORMS.items():
        cookie = ann.cookie.partition(";")[0]
        elsewhere = await site.fetch(f"/{name}", b"{}", origin="https://example.org", cookie=cookie)
        assert elsewhere[::2] == (403, "The origin is not this host's page.\n")
        # The first of these cookies was Ann's before she joined.
        for cookie in (guest.cookie, f"frivolity-account={account_token(site)}", ""):
            if name != "sign-out":
                response = await site.post(name, cookie, **fields)
                assert response.code == 403 and "set-cookie" not in response.headers, name
    for name, field in ("change-password", "old"), ("delete-membership", "password"):
        response = await site.post(name, ann.cookie, **FORMS[name] | {field: "not the password"})
        assert response[::2] == (403, "The name or the password is wrong.\n")
    assert not (ann.closed_with or account.closed_with)
    assert (await site.sign_in("Ann")).code == 200


def account_token(site):
    (token,) = site.gateway.signed_in
    return token


@ensureDeferred
async def test_only_the_site_and_admins_can_correct_the_books(website, world):
    site, stranger = await website(has_books=True), await world.player()
    books = site.gateway.config.bookkeeper_jid
    guest = site.gateway.visitors[(await site.tab()).me["jid"]]
    calls = [("void_game", site.parlor, "game"), ("anonymise", OTHER), ("rebuild_ratings",)]
    for caller in (stranger, guest):
        for method, *args in calls:
            with pytest.raises(Fault, match="607"):
                await caller.ask(books, f"admin.{method}", *args)
    assert await (await world.admin()).ask(books, "admin.rebuild_ratings") == "rebuilding"
