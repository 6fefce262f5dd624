"""Every route of the API refuses those that it is not for."""

import json

from pytest_twisted import ensureDeferred

from frivolity.site.operations import Scope, Who
from tests.web.program import Program, pair
from tests.wire.guest import until

EVERY_SCOPE = [each.value for each in Scope]
NOT_FOR_TOKENS = (
    "sign_up sign_in sign_out change_password reset_password delete_membership"
    " make_token revoke_token add_bot_member delete_bot_member"
    " push_state start_push stop_push showing"
)


@ensureDeferred
async def test_every_route_with_each_lesser_caller(website):
    site = await website(messages_per_second=1000)
    ada, babbage = await pair(site)
    table = await ada.start(babbage)
    browser = await site.joined("Cookie")
    stranger = await Program.add(site, "Stranger", False, EVERY_SCOPE)
    banned = await Program.add(site, "Pest", False, EVERY_SCOPE)
    lacking = {x: await Program.of(site, "Ada", set(EVERY_SCOPE) - {x}) for x in EVERY_SCOPE[1:]}
    assert await site.command("ban", "Pest") == 0
    before = await ada.ok("GET", table)

    description = json.loads((await site.fetch("/api/v1/openapi.json")).text)
    routes = {
        it["operationId"]: (method.upper(), path.format(table=table[8:], name="Ada"), it)
        for path, methods in description["paths"].items()
        for method, it in methods.items()
    }
    operations = site.app.operations.by_name
    assert operations.keys() - routes.keys() == set(NOT_FOR_TOKENS.split())
    for name in NOT_FOR_TOKENS.split():
        assert (await stranger.ask("POST", f"/ops/{name}")).code == 404

    for name, (method, path, described) in routes.items():
        cookie = {"cookie": browser.cookie.partition(";")[0], "origin": site.url}
        nobody = await site.fetch(f"/api/v1{path}", method=method, **cookie)
        assert (nobody.code, nobody.headers["www-authenticate"]) == (401, "Bearer"), name
        assert (await banned.ask(method, path)).problem == "token_unknown", name
        (scope,) = described["security"][0]["token"]
        if scope in lacking:
            refused = await lacking[scope].ask(method, path)
            assert (refused.code, refused.problem) == (403, "scope_needed"), name
        if operations[name].who not in (Who.ANYONE, Who.VISITOR, Who.SPEAKER, Who.MEMBER):
            assert scope in ("organise", "moderate")
            assert (await stranger.ask(method, path)).code == 403, name

    for path, fields in [
        *((f"{table}/{act}", {}) for act in ("accept", "decline", "resign")),
        (f"{table}/moves", {"move": ["mark", 0], "after": before["number"]}),
        ("/ops/tokens", {"who": "Ada"}),
    ]:
        assert 400 <= (await stranger.ask("POST", path, **fields)).code < 500, path
    seen, after = await stranger.ok("GET", table), await ada.ok("GET", table)
    assert (seen["seat"], seen["moves"]["expected"]) == (None, [])
    assert (after["state"], after["view"]) == ("active", before["view"])


@ensureDeferred
async def test_a_token_is_no_cookie_and_a_cookie_no_token(website):
    site = await website()
    session = (await site.joined("Ann")).cookie.partition(";")[0].partition("=")[2]
    assert (await Program(site, "Ann", session).ask("GET", "/me")).problem == "token_unknown"
    token = (await Program.of(site, "Ann")).token
    assert (await site.tab(f"frivolity-account={token}")).me is None


@ensureDeferred
async def test_tokens_end_for_good_with_their_member_or_their_bots_owner(website):
    site = await website()
    for name, verbs in {"Ann": ["ban", "unban"], "Bob": ["remove"]}.items():
        owner = await Program.add(site, name, is_bot=False)
        both = [owner, await Program.add(site, f"{name}'s bot", owner=name)]
        opened = [await each.stream("/me/stream") for each in both]
        for verb in verbs:
            assert await site.command(verb, name) == 0
        await until(lambda: all(each.is_closed for each in opened))  # noqa: B023
        assert [(await each.ask("GET", "/me")).code for each in both] == [401, 401]


@ensureDeferred
async def test_a_member_manages_only_their_own_bots(website):
    site = await website()
    ann, eve = await site.joined("Ann"), await site.joined("Eve")
    await ann.ok("add_bot_member", name="Robo")
    robo = Program(site, "Robo", (await ann.ok("make_token", who="Robo"))["token"])
    (held,) = (await ann.items("tokens"))[1]["tokens"]
    for name, fields in {
        "make_token": {"who": "Robo"},
        "tokens": {"who": "Robo"},
        "revoke_token": {"who": "Robo", "id": held["id"]},
        "delete_bot_member": {"name": "Robo"},
    }.items():
        assert (await eve.ask(name, **fields))["problem"]["code"] == "not_your_bot"
    assert (await eve.ask("revoke_token", id=held["id"]))["problem"]["code"] == "no_such_token"
    assert await robo.ok("GET", "/me") == {"name": "Robo", "bot": True}
    await ann.ok("delete_bot_member", name="Robo")
    assert (await robo.ask("GET", "/me")).code == 401 and len(await ann.items("tokens")) == 1
