"""Programs play with tokens."""

import json

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.listings import SeatChange, TableChange
from frivolity.site import programs, visitor
from frivolity.web import streams
from tests.web.program import LIVE, Program, pair, play_out
from tests.web.test_challenges import eventually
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
    await until(lambda: "turn" in hers.events and "start" in his.events)
    assert (hers.events, his.events) == (["start", "turn"], ["challenge", "start"])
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


@ensureDeferred
async def test_finished_games_count_against_no_limit(website):
    site = await website(tables_per_address=1)
    ada, babbage = await pair(site)
    table = await ada.start(babbage)
    full = await ada.ask("POST", "/challenges", game="tictactoe", opponents=["Babbage"])
    assert (full.code, full.problem) == (409, "too_many_open_tables")
    for _ in range(visitor.MOST_TABLES + 1):
        await ada.ok("POST", f"{table}/resign")
        table = await ada.start(babbage)


@ensureDeferred
async def test_a_silent_program_keeps_its_seat_only_while_it_has_a_clock(website, monkeypatch):
    site = await website(grace_seconds=0)
    ada, babbage = await pair(site)
    timed, untimed = await ada.start(babbage), await ada.start(babbage, terms={})
    for table in (timed, untimed):
        await site.app.programs.attend((await site.app.people.find("Ada")).account, table[8:])
    (hers,) = (it for it in site.visitors.values() if site.app.people.name(it.jid) == "Ada")
    assert len(hers.sessions()) == 2
    monkeypatch.setattr(programs, "POLL_SECONDS", 0.0)
    monkeypatch.setattr(hers.sessions()[timed[8:]], "keep_for", (kept := []).append)
    site.app.programs.wake()
    await until(lambda: list(hers.sessions()) == [timed[8:]])
    assert kept and not hers.tabs


@ensureDeferred
async def test_every_error_is_a_problem(website):
    site = await website(messages_per_second=4)
    ada, _ = await pair(site)
    bearer = {"authorization": f"Bearer {ada.token}"}

    async def refused(code, word, method, path, body=None):
        response = await site.fetch(f"/api{path}", body, method=method, **bearer)
        problem = json.loads(response.text)
        assert response.headers["content-type"] == "application/problem+json"
        assert response.code == code and problem["code"] and word in problem["detail"], problem
        return response

    await refused(404, "no such path", "GET", "/v1/nothing")
    await refused(404, "no such path", "POST", "/v2/me")
    await refused(404, "closed", "GET", "/v1/tables/nowhere/stream")
    await refused(404, "Nemo", "PUT", "/v1/me/blocks/Nemo")
    assert (await refused(405, "GET", "PATCH", "/v1/me")).headers["allow"] == "GET"
    await refused(413, "16384", "POST", "/v1/challenges", b" " * 1_000_000)
    await refused(400, "JSON", "POST", "/v1/challenges", b"{")
    await refused(400, "object", "POST", "/v1/challenges", b"[]")
    await refused(400, "after", "GET", "/v1/me/games?after=x")
    for code, word, change in [
        (400, "opponents", {"opponents": "Babbage"}),
        (400, "bank", {"terms": {"bank": -1}}),
        (400, "colour", {"colour": "red"}),
        (404, "tictactoe", {"game": "go"}),
    ]:
        fields = {"game": "tictactoe", "opponents": ["Babbage"]} | change
        await refused(code, word, "POST", "/v1/challenges", json.dumps(fields).encode())

    while (response := await ada.ask("GET", "/me")).code == 200:
        pass
    assert (response.code, response.problem) == (429, "rate_request")
    assert int(response.headers["retry-after"]) > 0
    await (await Program.of(site, "Ada")).ok("GET", "/me")


@ensureDeferred
async def test_other_operations_take_games_and_people_by_name(website):
    site = await website(has_books=True)
    ada, babbage = await pair(site)
    await ada.ok("PUT", "/me/blocks/babbage")
    assert (await ada.ok("POST", "/ops/blocked"))["items"][0]["name"] == "Babbage"
    fields = {"game": "tictactoe", "opponents": ["Ada"]}
    assert (await babbage.ask("POST", "/challenges", **fields)).problem == "cannot_be_asked"
    await ada.ok("DELETE", "/me/blocks/Babbage")
    ann = await Program.add(site, "Ann", is_bot=False)
    for each in (ann, ada, babbage):
        await each.ok("POST", "/ops/seek", parlor="tictactoe", terms=LIVE)
    stream = await ada.stream("/me/stream")
    await until(lambda: "start" in stream.events)
    assert (await ada.ok("GET", "/me/games"))["items"][0]["opponents"] == ["Babbage"]
    assert (await ada.ok("POST", "/ops/games_of", account="Babbage"))["items"] == []


@ensureDeferred
async def test_a_stream_has_a_heartbeat_and_a_token_only_so_many(website, monkeypatch):
    monkeypatch.setattr(streams, "BEAT_SECONDS", 0.01)
    monkeypatch.setattr(programs, "MOST_STREAMS", 1)
    ada = await Program.add(await website(), "Ada")
    stream = await ada.stream("/me/stream")
    await until(lambda: stream.data.endswith(b"\n" * 4))
    assert (await ada.ask("GET", "/me/stream")).problem == "too_many_streams"
    stream.transport.abortConnection()
    await until(lambda: not ada.site.app.programs._by_stream)
    assert (await ada.stream("/me/stream")).status == 200


@ensureDeferred
async def test_a_slow_reader_is_dropped(website):
    ada = await Program.add(site := await website(), "Ada")
    (await ada.stream("/me/stream")).transport.pauseProducing()
    (connection,) = site.app.programs._by_stream
    for _ in range(10):
        connection.write(b"1" * 60_000)
    await until(lambda: not site.app.programs._by_stream)


@ensureDeferred
async def test_a_rated_game_with_a_bot_counts_only_on_the_bots_ladder(website):
    site = await website(has_books=True)
    ada, ann = await Program.add(site, "Ada"), await Program.add(site, "Ann", is_bot=False)
    await play_out(ada, ann, await ada.start(ann, terms=LIVE | {"rated": True}))
    tab = await site.tab()
    ladder = await eventually(
        tab, lambda it: it["items"], "ladder", parlor=site.parlor, pace="bots"
    )
    people = [(it["player"]["name"], it["player"]["kind"]) for it in ladder["items"]]
    assert people == [("Ada", "bot_member"), ("Ann", "member")]
    assert await tab.items("ladder", parlor=site.parlor, pace="live") == []


@ensureDeferred
async def test_a_change_that_is_published_late_ends_no_game(website):
    ada, babbage = await pair(site := await website())
    table = await ada.start(babbage)
    stream = await babbage.stream("/me/stream")
    await until(lambda: "start" in stream.events)
    account = (await site.app.people.find("Babbage")).account
    late = TableChange(table[8:], [SeatChange(account, "o", "setup", True, True)])
    for listener in site.app.parlors.directory.on_table_change:
        listener(site.parlor, late)
    await ada.move(table, "mark", 0)
    await until(lambda: "turn" in stream.events)
    assert stream.events[stream.events.index("start") :] == ["start", "turn"]


@ensureDeferred
async def test_slow_games_and_those_of_others_keep_no_program_from_a_table(website, monkeypatch):
    monkeypatch.setattr(visitor, "MOST_TABLES", 2)
    ada, babbage = await pair(site := await website())
    slow = [await ada.start(babbage, terms={"per_move": 86400}) for _ in range(3)]
    for table in slow:
        await ada.move(table, "mark", 0)
    live = [await ada.start(babbage) for _ in range(2)]
    watcher = await Program.add(site, "Watcher", scopes=["read"])
    for table in (*live, *slow):
        assert (await watcher.ok("GET", table))["state"] == "active"
    assert (await ada.ask("GET", slow[0])).problem == "at_too_many_tables"


@ensureDeferred
async def test_a_token_that_only_reads_is_not_shown_where_notices_go(website):
    reader = await Program.add(await website(), "Ann", is_bot=False, scopes=["read"])
    for name in ("my_data", "notices"):
        assert (await reader.ask("POST", f"/ops/{name}")).problem == "scope_needed"
    assert await reader.ok("POST", "/ops/rules", game="tictactoe")
    assert await reader.ok("POST", "/ops/challenge_at", table="nowhere") is None


@ensureDeferred
async def test_an_export_leaves_out_a_move_that_was_taken_back(website):
    ada, babbage = await pair(await website())
    table = await ada.start(babbage)
    await ada.move(table, "mark", 8)
    for each in (ada, babbage):
        await each.ok("POST", "/ops/call", table=table[8:], method="frivolity.take_back", args=[])
    await play_out(ada, babbage, table)
    game = await ada.ok("POST", "/ops/export_game", table=table[8:])
    assert [each["move"][1] for each in game["moves"]] == [0, 3, 1, 4, 2]


@ensureDeferred
async def test_in_a_simultaneous_turn_anothers_move_makes_nothing_stale(website):
    ada, babbage = await pair(await website(also="rps"))
    table = await ada.start(babbage, game="rps", seat="")
    views = {each: await each.ok("GET", table) for each in (ada, babbage)}
    for each, view in [*views.items()] * 2:
        move = view["moves"]["expected"][0]
        await each.ok("POST", f"{table}/moves", move=move, after=view["number"])
    other = {"move": views[ada]["moves"]["expected"][1], "after": views[ada]["number"]}
    assert (await ada.ask("POST", f"{table}/moves", **other)).code == 409
