"""Sanctions that last, and what moderators and admins can see and undo."""

import json

from pytest_twisted import ensureDeferred
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from tests.web.test_challenges import eventually
from tests.wire.guest import until
from tests.wire.world import PASSWORD


async def post(site, form, jar, **fields):
    """As a browser does, which keeps every cookie."""
    cookie = "; ".join(f"{name}={value}" for name, value in jar.items())
    body = json.dumps(fields).encode()
    response = await site.fetch(f"/{form}", body, origin=site.url, cookie=cookie)
    for each in response.headers.get_all("set-cookie", []):
        jar.update([each.partition(";")[0].split("=", 1)])
    return response


@ensureDeferred
async def test_a_banned_browser_is_told_until_when_and_cannot_join_again(website):
    site, jar = await website(), {}
    admin = await site.member("admin")
    await post(site, "sign-up", jar, name="Pest", password=PASSWORD)
    done = await admin.ok("moderate", verb="ban", who="Pest", days=2)
    tab = await site.tab(f"frivolity-account={jar['frivolity-account']}")
    assert tab.latest("hello")["banned_until"] == done["status"]["banned"]
    for _ in "signed in", "signed out":
        refusal = await post(site, "sign-up", jar, name="Other", password=PASSWORD)
        assert refusal.problem == "banned_until"
        await post(site, "sign-out", jar)

    account = done["status"]["person"]["account"]
    await admin.ok("moderate", verb="remove", who=account)
    assert (await post(site, "sign-up", jar, name="Other", password=PASSWORD)).code == 403
    await admin.ok("moderate", verb="unban", who=account)
    assert (await post(site, "sign-up", jar, name="Other", password=PASSWORD)).code == 200


@ensureDeferred
async def test_deleting_a_membership_ends_no_mute_and_frees_no_name(website):
    site, jar = await website(), {}
    admin = await site.member("admin")
    await post(site, "sign-up", jar, name="Pest", password=PASSWORD)
    await admin.ok("moderate", verb="mute", who="Pest", days=2)
    assert (await post(site, "delete-membership", jar, password=PASSWORD)).code == 200
    assert (await site.post("sign-up", name="pest", password=PASSWORD)).problem == "name_taken"
    await post(site, "sign-up", jar, name="Other", password=PASSWORD)
    (status,) = await admin.items("statuses", search="Other")
    assert status["muted"]


@ensureDeferred
async def test_a_player_is_reported_from_a_seat_or_a_profile_though_blocked(website):
    site = await website()
    ann, pest, admin = await site.seated(), await site.joined("Pest"), await site.member("admin")
    who = pest.me["account"]
    await pest.join(ann.table)
    await pest.ok("say", words="Rude")
    await until(lambda: "Rude" in str(ann.latest("line")))
    await ann.ok("block", account=who, is_blocked=True)
    await ann.ok("say", words="Anyone?")
    await until(lambda: "Anyone?" in str(ann.latest("line")))
    assert "Say what" in await ann.error("report_player", account=who, reason=" ")
    assert "yourself" in await pest.error("report_player", account=who, reason="Me")
    assert "Nobody" in await ann.error("report", account="nobody", words="", reason="Stalls")
    await ann.ok("report", account=who, words="", reason="Stalls")
    for _ in range(2):
        await ann.ok("report_player", account=who, reason="The name")
    reports = await admin.items("reports")
    shown = [(it["reason"], [line["words"] for line in it["lines"]]) for it in reports]
    assert shown == [("Stalls", ["Rude", "Anyone?"]), ("The name", [])]


@ensureDeferred
async def test_a_hidden_game_is_found_and_voided_and_the_banned_leave_the_ladder(website, capsys):
    site = await website(has_books=True)
    ann, bob, admin = await site.joined("Ann"), await site.joined("Bob"), await site.member("admin")
    await play(site, ann, bob, is_hidden=True)
    (game,) = (await eventually(admin, has_items, "rated_games", search="bob"))["items"]
    assert game["hidden"] and not await admin.items("recent_games")
    assert await admin.items("rated_games", after=int(game["id"])) == []

    async def ladder(**more):
        page = await ann.ok("ladder", parlor=site.parlor, pace="open", **more)
        return page["total"], [(it["rank"], it["player"]["name"]) for it in page["items"]]

    await admin.ok("moderate", verb="ban", who="Bob")
    assert await ladder() == await ladder(search="Ann") == (1, [(1, "Ann")])
    assert await ladder(search="Bob") == (1, [])
    await admin.ok("moderate", verb="unban", who="Bob")
    assert await ladder(search="Ann") == (2, [(2, "Ann")])

    async def replayed():
        return (await ann.ok("replay", parlor=site.parlor, game_id=game["game_id"]))["record"]

    def command(*arguments):
        return deferToThread(main, [*arguments, "-c", str(site.path)])

    assert not (await replayed()).get("void")
    assert await command("void", "99") == 1
    assert await command("void", game["id"], "--reason", "Farmed") == 0
    await eventually(admin, lambda page: page["items"][0].get("void"), "rated_games")
    assert (await replayed())["void"]
    assert await command("records", "--rated") == 0
    assert "(void)" in capsys.readouterr().out


@ensureDeferred
async def test_a_stopped_parlor_keeps_its_history_and_can_be_started(website):
    site = await website(also="rps", has_books=True)
    ann, bob, admin = await site.joined("Ann"), await site.joined("Bob"), await site.member("admin")
    await play(site, ann, bob)
    whose = {"account": ann.me["account"]}
    await eventually(admin, has_items, "games_of", **whose)
    assert (await admin.items("names_of", jids=[ann.me["jid"]]))[0]["name"] == "Ann"
    jid = site.app.parlors.jid_of(site.parlor)
    other = next(each for each in admin.me["administers"] if each != jid)

    def call(to, method, *args):
        return admin.ok("admin", jid=to, method=f"admin.{method}", args=args)

    await call(jid, "shutdown")
    await until(lambda: site.parlor not in site.app.parlors.running())
    assert await call(other, "list_stopped") == [jid]
    for operation in "games_of", "ratings":
        assert [it["game"] for it in await admin.items(operation, **whose)] == ["Tic-tac-toe"]
    await call(other, "start", jid)
    await until(lambda: site.parlor in site.app.parlors.running())
    assert await call(other, "list_stopped") == []


def has_items(page):
    return page["items"]


async def play(site, loser, winner, is_hidden=False):
    await site.seated(loser)
    await winner.join(loser.table)
    await winner.ok("call", method="volity.sit", args=[winner.me["jid"]])
    if is_hidden:
        await loser.ok("call", method="volity.show_table", args=[False])
    for tab in (loser, winner):
        await tab.ok("call", method="volity.ready", args=[])
    await until(lambda: all(tab.latest("table")["state"] == "active" for tab in (loser, winner)))
    await loser.move("mark", 4)
    await until(lambda: winner.latest("table")["moves"]["expected"])
    await winner.move("mark", 0)
    await loser.ok("resign")
