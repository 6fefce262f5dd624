"""Joining, sessions, names, and leaving."""

import json

import pytest
from pytest_twisted import ensureDeferred

from frivolity.client import login as client_login
from frivolity.client.visit import Visit
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.xmpp import login
from tests.wire.guest import until
from tests.wire.world import PASSWORD


def people(tab):
    return {each["name"]: each["kind"] for each in tab.latest("table")["people"]}


@ensureDeferred
async def test_a_guest_who_joins_keeps_address_and_seat_and_their_old_cookie_does_not(website):
    site = await website()
    guest, rival = await site.playing()
    member = await site.joined(" Ann ", guest)
    assert "HttpOnly" in member.cookie and "Max-Age=31536000" in member.cookie
    assert (member.me["jid"], member.me["is_guest"]) == (guest.me["jid"], False)
    await member.join(guest.table)
    assert member.latest("table")["seat"] == "x"
    await until(lambda: people(rival).get("Ann") == "member")
    assert rival.latest("table")["state"] == "active"
    assert await member.ok("games_at_stake") == 1

    await until(lambda: guest.closed_with)
    assert (await site.tab(guest.cookie)).me["jid"] != member.me["jid"]
    assert "looks too much like one" in await rival.error("rename", name="\u0410NN")


@ensureDeferred
async def test_a_session_outlasts_a_restart_and_ends_with_a_new_password(website, world):
    site = await website()
    first = await site.joined("Ann")
    await site.host.stopService()
    site.host = await world.run_host(site.path)
    first = await site.tab(first.cookie)
    second, third = [
        await site.tab((await site.sign_in("ANN")).headers["set-cookie"]) for _ in "23"
    ]
    assert first.me["jid"] == second.me["jid"]

    await site.post("sign-out", third.cookie)
    await until(lambda: third.closed_with)
    assert not second.closed_with
    changed = await site.post("change-password", first.cookie, old=PASSWORD, new="another one")
    await until(lambda: second.closed_with)
    for ended in (first, second, third):
        assert (await site.tab(ended.cookie)).latest("hello")["has_lapsed"]
    assert (await site.tab(changed.headers["set-cookie"])).me["name"] == "Ann"


@ensureDeferred
async def test_joining_by_invitation_needs_no_guests(website, capsys):
    site = await website(guests=False, club={"joining": "invitation"})
    fields = {"name": "Ann", "password": PASSWORD}
    assert "invitation" in (await site.post("sign-up", **fields)).text
    await site.command("invite")
    url, _, token = capsys.readouterr().out.strip().partition("#")
    assert url == f"{site.url}/join"
    joined = await site.post("sign-up", **fields, invitation=token)
    await site.seated(await site.tab(joined.headers["set-cookie"]))
    assert (await site.post("sign-up", name="Bob", password=PASSWORD, invitation=token)).code == 403


@ensureDeferred
async def test_closed_joining_and_the_limit_on_every_form(website):
    site = await website(club={"joining": "closed"}, sign_ins_per_minute=1)
    for _ in range(5):
        assert "no new members" in (await site.post("sign-up", name="Ann", password=PASSWORD)).text
    assert (await site.sign_in("nobody")).code == 403
    for form, field in ("sign-up", "name"), ("sign-in", "account"), ("reset-password", "token"):
        refused = await site.post(form, password="nobody", **{field: "nobody"})
        assert refused.code == 429 and 0 < int(refused.headers["retry-after"]) <= 60


@ensureDeferred
async def test_guesses_from_a_members_own_session_are_limited(website):
    site = await website()
    ann = await site.joined("Ann")
    for form, names in ("change-password", ["old", "new"]), ("delete-membership", ["password"]):
        fields = dict.fromkeys(names, "not the password")
        assert 429 in [(await site.post(form, ann.cookie, **fields)).code for _ in range(20)]


@ensureDeferred
async def test_nobody_can_lock_a_member_out_and_many_cannot_guess_freely(website):
    site = await website(behind_proxy=True, sign_ins_per_minute=12)
    joined = await site.post("sign-up", name="Ann", password=PASSWORD)
    known = joined.headers.get_all("set-cookie")[-1].partition(";")[0]
    other = await site.post("sign-up", name="Bob", password=PASSWORD)
    known_to_bob = other.headers.get_all("set-cookie")[-1].partition(";")[0]

    async def codes(address, count, password="not the password", name="Ann", cookie=""):
        headers = {"x_forwarded_for": address, "cookie": cookie}
        return [(await site.sign_in(name, password, **headers)).code for _ in range(count)]

    assert set(await codes("192.0.2.1", 20)) == {403, 429}
    assert set(await codes("192.0.2.1", 8, name="Bob")) == {403, 429}
    assert 429 in await codes("192.0.2.1", 5, cookie=known_to_bob)
    assert 429 in [code for n in range(2, 9) for code in await codes(f"192.0.2.{n}", 10)]
    assert await codes("192.0.2.1", 1, PASSWORD, cookie=known) == [200]
    assert await codes("192.0.2.99", 1, PASSWORD) == [200]


@ensureDeferred
async def test_the_operators_commands_take_effect_on_a_running_host(website, capsys):
    site = await website()
    ann = await site.joined("Ann")

    async def run(*arguments):
        assert await site.command(*arguments, "--json") == 0
        return json.loads(capsys.readouterr().out)

    assert (await run("ban", "ann", "--reason", "Rude"))["banned"] == "for ever"
    await until(lambda: ann.closed_with)
    assert (await site.tab(ann.cookie)).latest("hello")["is_banned"]
    assert "banned" in (await site.sign_in("Ann")).text
    assert (await run("unban", "Ann"))["banned"] is None

    token = (await run("reset", "Ann"))["link"].partition("/reset#")[2]
    await until(lambda: not site.app.people.is_banned(ann.me["jid"]))
    reset = await site.post("reset-password", token=token, password="another one")
    ann = await site.tab(reset.headers["set-cookie"])
    assert [(x["name"], x["address"]) for x in await run("list")] == [("Ann", ann.me["account"])]

    await run("remove", "Ann")
    await until(lambda: ann.closed_with)
    assert await run("list") == []
    assert await site.command("ban", "Ann") == 1
    assert capsys.readouterr().err == "Nobody is called Ann.\n"


@ensureDeferred
async def test_a_nickname_passes_for_nobody(website, world):
    site = await website()
    ann = await site.seated(await site.joined("Ann"))
    room = (await ann.ok("watch_table", table=ann.table))["room"]
    client = await world.player("mimic@localhost/desk")
    client.role = "bot"
    mimic = Visit(client, room, "\u0410nn")
    mimic.begin()
    await until(lambda: mimic.room.is_inside)
    mimic.room.say("I resign")
    await until(lambda: ann.latest("line").get("line", {}).get("words"))
    assert ann.latest("line")["line"]["name"] == "mimic@localhost"
    await until(lambda: people(ann).keys() == {"Ann", "mimic@localhost"})
    world.server.register("ann")
    account = await site.tab((await site.sign_in("ann@localhost")).headers["set-cookie"])
    assert account.me["name"] == "ann@localhost"


@pytest.mark.parametrize("prompted_by", ["time", "a new tab"])
@ensureDeferred
async def test_an_accounts_session_ends_with_its_password(website, world, monkeypatch, prompted_by):
    constant = "PASSWORD_CHECK_SECONDS" if prompted_by == "time" else "PASSWORD_FRESH_SECONDS"
    monkeypatch.setattr(client_login, constant, 0.5 if prompted_by == "time" else 0)
    # The stream stays open, as on most servers: it is the password in hand that goes wrong.
    changes, as_client = {}, login.as_client
    monkeypatch.setattr(login, "as_client", lambda jid, **keys: as_client(jid, **keys | changes))
    site = await website()
    tab = await site.member("forgetful")
    ((token, signed_in),) = site.app.visitors.logged_in.items()
    await signed_in._check_password()
    assert signed_in.running
    changes["password"] = "out of date"
    if prompted_by == "a new tab":
        await site.tab(f"frivolity-account={token}")
    await until(lambda: tab.closed_with)
    assert not site.app.visitors.logged_in


@ensureDeferred
async def test_the_clubs_name_logo_and_welcome(website, tmp_path):
    (logo := tmp_path / "crest.SVG").write_text("<svg/>")
    club = {"name": "Rook & <Pawn> $5", "welcome": 'Say "hello"', "logo": str(logo)}
    site = await website(club=club)
    page = (await site.fetch("/players")).text
    assert "<title>Rook &amp; &lt;Pawn&gt; $5</title>" in page
    assert 'content="Say &quot;hello&quot;"' in page and 'src="/logo"' in page
    served = await site.fetch("/logo")
    assert served.text == "<svg/>" and served.headers["content-type"].startswith("image/svg+xml")
    logo.unlink()
    with pytest.raises(ConfigError, match=r"web\.club\.logo: there is no file"):
        load_config(site.path)


@pytest.mark.parametrize("by", ["the member", "the operator"])
@ensureDeferred
async def test_a_deleted_members_name_leaves_the_chat_of_their_tables(website, by):
    site = await website()
    ann, bob = await site.seated(await site.joined("Ann Lee")), await site.joined("Bob")
    await bob.join(ann.table)
    await ann.ok("call", method="volity.set_timeout", args=[100])
    await ann.ok("say", words="Hello")
    await until(lambda: bob.latest("line").get("line", {}).get("words") == "Hello")
    await bob.ok("say", words="Hello, ANN LEE! Are you from Ann Leeds?")
    elsewhere = await site.seated()
    await elsewhere.ok("say", words="Ann Lee founded the Shakers")
    await until(lambda: "Leeds" in str(ann.latest("line")) and elsewhere.latest("line"))
    if by == "the member":
        assert (await site.post("delete-membership", ann.cookie, password=PASSWORD)).code == 200
    else:
        assert await site.command("remove", "Ann Lee") == 0
    newcomer = await site.tab()
    for tab in (bob, newcomer):
        await until(lambda: "Hello, Deleted" in str(bob.latest("lines")))
        if tab is newcomer:
            await tab.join(ann.table)
        lines = (await until(lambda tab=tab: tab.latest("lines")))["lines"]
        assert [(each["name"], each["words"]) for each in lines if each.get("account")] == [
            ("Deleted member", "Hello"),
            ("Bob", "Hello, Deleted member! Are you from Ann Leeds?"),
        ]
        assert "Ann Lee'" not in str(lines)
    await newcomer.join(elsewhere.table)
    await until(lambda: "Ann Lee founded" in str(newcomer.latest("lines")))
