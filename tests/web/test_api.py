"""Programs play with tokens."""

import json

import pytest
from pytest_twisted import ensureDeferred

from tests.web.program import LIVE, Program, pair, play_out
from tests.wire.guest import until


@pytest.mark.parametrize("terms", [LIVE, {}, {"per_move": 86400}])
@ensureDeferred
async def test_two_scripts_that_only_poll_play_a_game(website, terms):
    ada, babbage = await pair(await website())
    assert await ada.ok("GET", "/me") == {"name": "Ada", "bot": True}
    table = await ada.challenge(babbage, terms)
    (game,) = (await babbage.ok("GET", "/me/games"))["items"]
    assert game == {
        "table": table.split("/")[2],
        "game": "tictactoe",
        "state": "setup",
        "your_turn": False,
        "challenged": True,
        "seat": "o",
        "opponents": ["Ada"],
    }
    await babbage.ok("POST", f"{table}/accept")
    view = await ada.ok("GET", table)
    assert (view["state"], view["seat"]) == ("active", "x")
    assert view["seats"] == {"x": "Ada", "o": "Babbage"}
    assert ["mark", 4] in view["moves"]["expected"]
    assert (await ada.ok("GET", "/me/games"))["items"][0]["your_turn"]

    after = await play_out(ada, babbage, table)
    await ada.ok("POST", f"{table}/moves", move=["mark", 2], after=after)
    assert (await babbage.ok("GET", table))["game"]["ending"]["winners"] == [["x"], ["o"]]


@ensureDeferred
async def test_a_retry_does_nothing_and_a_stale_move_is_a_conflict(website):
    ada, babbage = await pair(await website())
    table = await ada.start(babbage)
    after = await ada.move(table, "mark", 0)
    await babbage.move(table, "mark", 1)
    number = (await ada.ok("GET", table))["number"]
    await ada.ok("POST", f"{table}/moves", move=["mark", 0], after=after)
    stale = await ada.ask("POST", f"{table}/moves", move=["mark", 8], after=after)
    assert (stale.code, stale.problem) == (409, "stale_move")
    assert (await ada.ok("GET", table))["number"] == number


@ensureDeferred
async def test_streams_begin_with_what_holds_and_follow_a_game(website):
    ada, babbage = await pair(await website())
    hers = await ada.stream("/me/stream")
    table = await ada.challenge(babbage)
    his = await babbage.stream("/me/stream")
    assert b"application/x-ndjson" in his.data
    assert his.items == [
        {"event": "challenge", "table": table.split("/")[2], "game": "tictactoe", "seat": "o"}
    ]
    await babbage.ok("POST", f"{table}/accept")
    await until(lambda: hers.events == ["start", "turn"] and his.events == ["challenge", "start"])
    assert (await ada.stream("/me/stream")).events == ["start", "turn"]

    views = await babbage.stream(f"{table}/stream")
    await play_out(ada, babbage, table)
    await until(lambda: views.is_closed and hers.events[-1] == his.events[-1] == "end")
    assert [each["state"] for each in views.items] == ["active"] * 5 + ["setup"]

    declined = await ada.challenge(babbage)
    await until(lambda: his.events[-1] == "challenge")
    await babbage.ok("POST", f"{declined}/decline")
    await until(lambda: "cancel" in hers.events and "cancel" in his.events)


@ensureDeferred
async def test_the_command_adds_a_bot_whose_token_ends_with_its_streams(website, capsys):
    site = await website()

    async def command(*arguments):
        assert await site.command(*arguments, "--json") == 0
        return json.loads(capsys.readouterr().out)

    added = await command("add", "Ada", "--bot")
    assert added["name"] == "Ada" and added["link"].startswith(f"{site.url}/reset#")
    ada = Program(site, "Ada", (await command("token", "Ada"))["token"])
    stream = await ada.stream("/me/stream")
    (listed,) = await command("token", "Ada", "--list")
    other = await (await Program.of(site, "Ada")).stream("/me/stream")
    assert listed["scopes"] == ["read", "play"] and not stream.is_closed
    assert len(await command("token", "Ada", "--revoke", listed["id"])) == 1
    await until(lambda: stream.is_closed)
    assert (await ada.ask("GET", "/me")).problem == "token_unknown" and not other.is_closed
    stored = b"".join(each.read_bytes() for each in site.path.parent.rglob("tables.sqlite*"))
    assert listed["id"].encode() in stored and ada.token.encode() not in stored
