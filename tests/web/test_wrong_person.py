"""Every request and every form refuses those that it is not for."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.errors import Fault
from frivolity.site.operations import Who
from tests.web.test_challenges import eventually, start
from tests.wire.guest import until
from tests.wire.world import ADMIN, PASSWORD

OTHER = "someone@localhost"

MAY_CALL = {
    Who.ANYONE: "tournaments"
    " look_away watch_lobby games rules forgot_password confirm_email unsubscribe"
    " game_choices sign_up sign_in sign_out reset_password",
    Who.VISITOR: "tournament tournament_standings tournament_boards tournament_bracket"
    " tournament_log tournament_chat tournament_places export_tournament report_in_tournament"
    " accept_challenge challenge_at dismiss_challenge withdraw_challenge"
    " block blocked decline_challenge dismiss_result find_players games_at_stake"
    " games_of invitable ladder last_game leave_table my_data my_games new_table player"
    " rating_history ratings recent_games replay seek stop_seeking sought watch_table"
    " me bot_owner accept my_tables follow_me follow_table block_by_name unblock_by_name"
    " last_chat rating_changes"
    " export_game export_games add_bot bots call move report report_player resign table",
    Who.SPEAKER: "say_in_tournament challenge_by_name challenge invite rename say",
    Who.MEMBER: "join_tournament leave_tournament"
    " notices notify_by_email notify_by_webhook notify_by_xmpp set_email"
    " push_state start_push stop_push showing"
    " tokens make_token revoke_token add_bot_member delete_bot_member"
    " holiday take_holiday end_holiday set_language"
    " change_password delete_membership",
    Who.ORGANISER: "create_tournament start_tournament pause_tournament resume_tournament"
    " cancel_tournament add_entrant withdraw_entrant forbid_pairing set_result",
    Who.MODERATOR: "announce dismiss_report invitation_link moderate moderation_log reports"
    " statuses void_game rated_games",
    Who.OPERATOR: "add_member admin members names_of rename_member export_members first_links"
    " link_sheet upload_members check_import finish_import cancel_import",
}
AT_A_TABLE = {
    "add_bot": {},
    "bots": {},
    "call": {"method": "volity.ready", "args": []},
    "invite": {"who": OTHER},
    "move": {"move": ["mark", 4], "after": 1},
    "resign": {},
    "table": {},
    "report": {"account": OTHER, "words": "words", "reason": ""},
    "say": {"words": "words"},
}

FORMS = {
    "sign-up": {"name": "Ann", "password": PASSWORD},
    "sign-in": {"account": "Ann", "password": "not the password"},
    "sign-out": {},
    "change-password": {"old": PASSWORD, "new": "another password"},
    "reset-password": {"token": "made up", "password": "another password"},
    "delete-membership": {"password": PASSWORD},
}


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

    declared = {name: it.who for name, it in site.app.operations.by_name.items()}
    assert declared == {name: who for who, names in MAY_CALL.items() for name in names.split()}
    posted = {name.replace("-", "_") for name in FORMS}

    async def refused(tabs, names, code, requests=None):
        for tab in tabs:
            for name in names:
                reply = await tab.ask(name, **(requests or {}).get(name, {}))
                assert reply["problem"]["code"] == code, name

    def only(*whom):
        return [name for name, who in declared.items() if who in whom and name not in posted]

    await refused([lapsed, *players], posted, "unknown_operation")
    await refused([lapsed, banned], only(*set(Who) - {Who.ANYONE}), "sign_in_first")
    await refused(players, AT_A_TABLE, "table_closed", AT_A_TABLE)
    await refused([member, account], ["rename"], "only_guests_rename", {"rename": {"name": "Al"}})
    await refused([guest], only(Who.MEMBER), "members_only")
    await refused([*players, moderator], only(Who.ORGANISER), "organisers_only")
    await refused(players, only(Who.MODERATOR), "moderators_only")
    await refused([*players, moderator], only(Who.OPERATOR), "operator_only")
    for verb in ("reset", "remove", "promote", "demote", "make_organiser"):
        assert "Only the site's operator" in await moderator.error("moderate", verb=verb, who="Ann")
    for untouchable in (ADMIN, site.parlor):
        assert "configuration" in await moderator.error("moderate", verb="ban", who=untouchable)
    assert [each["act"] for each in await moderator.items("moderation_log")] == ["ban", "promote"]


@ensureDeferred
async def test_a_member_cannot_end_or_read_the_games_of_others(website):
    site = await website(has_books=True)
    ann, bob, eve = [await site.joined(name) for name in ("Ann", "Bob", "Eve")]
    wishes = {"terms": {"per_move": 86400}, "seat": "x", "visibility": "hidden"}
    table = await ann.ok("challenge", parlor=site.parlor, who="Bob", **wishes)

    async def try_to_end_it():
        for how in ("resign", "discard"):
            assert "ok" not in await eve.ask("leave_table", table=table, how=how)
        await eve.ask("leave_table", table=table, how="stand")
        for answer in ("accept", "decline", "withdraw"):
            assert "ok" not in await eve.ask(f"{answer}_challenge", table=table)
        assert await eve.items("my_games") == []
        return [(x["state"], x["challenged"]) for x in await bob.items("my_games")]

    assert await try_to_end_it() == [("setup", True)]
    await start(table, ann, bob)
    assert await try_to_end_it() == [("active", False)]

    await ann.ok("leave_table", table=table, how="resign")
    (game,) = (
        await eventually(bob, lambda it: it["items"], "games_of", account=bob.me["account"])
    )["items"]
    await eve.ok("dismiss_result", parlor=site.parlor, game_id=game["game_id"])
    assert len((await bob.ok("my_games"))["results"]) == 1
    assert await bob.ok("last_game", table=table) and not await eve.ok("last_game", table=table)
    assert "Only those" in await eve.error(
        "replay", parlor=site.parlor, game_id=game["game_id"], seat="x", after=0
    )
    assert await eve.items("games_of", account=bob.me["account"]) == []
    assert (
        await eve.items("recent_games")
        == await eve.items("games_of", account=eve.me["account"])
        == []
    )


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
                assert response.code in (401, 403, 409) and "set-cookie" not in response.headers, (
                    name
                )
    for name, field in ("change-password", "old"), ("delete-membership", "password"):
        response = await site.post(name, ann.cookie, **FORMS[name] | {field: "not the password"})
        assert (response.code, response.problem) == (403, "wrong_password")
    assert not (ann.closed_with or account.closed_with)
    assert (await site.sign_in("Ann")).code == 200


def account_token(site):
    (token,) = site.app.visitors.logged_in
    return token


@ensureDeferred
async def test_only_the_site_and_admins_can_correct_the_books(website, world):
    site, stranger = await website(has_books=True), await world.player()
    books = site.host.config.bookkeeper_jid
    tab = await site.tab()
    guest = site.visitors[tab.me["jid"]]
    calls = [("void_game", site.parlor, "game"), ("anonymise", OTHER), ("rebuild_ratings",)]
    for caller in (stranger, guest):
        for method, *args in calls:
            with pytest.raises(Fault, match="607"):
                await caller.ask(books, f"admin.{method}", *args)
    assert await (await world.admin()).ask(books, "admin.rebuild_ratings") == "rebuilding"
