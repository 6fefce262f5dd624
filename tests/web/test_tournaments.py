"""Tournaments, from the command and the operations to the tables and back."""

import json
import time
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime
from io import BytesIO, TextIOWrapper
from zoneinfo import ZoneInfo

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from frivolity.config.basics import Limits
from frivolity.protocol.problems import Problem
from frivolity.site.operations import Caller
from frivolity.site.tournaments.results import Outcome, result_of
from frivolity.store.notices import NoticeRows
from frivolity.tournament.model import Result, Settings
from tests.web.program import LIVE, Program, play_out
from tests.wire.guest import until


def call(site, operation, /, **fields):
    return site.app.operations.call(operation, Caller(is_command=True), fields)


async def create(site, players=(), **fields):
    usual = {"name": "Cup", "game": "tictactoe", "format": "round-robin", "terms": LIVE}
    return (await call(site, "create_tournament", **usual | fields, players=list(players))).id


async def eventually(ask, holds=bool):
    for _ in range(600):
        if holds(answer := await ask()):
            return answer
        await deferLater(reactor, 0.03)
    raise AssertionError(answer)


async def boards(site, event, number):
    """Those of a round, once each has a table or a result."""
    page = await eventually(
        lambda: call(site, "tournament_boards", id=event, round=number),
        lambda it: it.items and all(each.table or each.result for each in it.items),
    )
    return page.items


def state(site, event, wanted):
    return eventually(lambda: call(site, "tournament", id=event), lambda it: it.state == wanted)


async def points(site, event):
    rows = (await call(site, "tournament_standings", id=event)).items
    return {row.player.name: row.points for row in rows}


def is_closed(site, table):
    return eventually(lambda: site.app.people.read(lambda store: not store.table(table)))


async def programs(site, *names):
    return {name: await Program.add(site, name) for name in names}


async def play(players, board):
    """The first seat wins."""
    await play_out(*(players[each.name] for each in board.seats.values()), f"/tables/{board.table}")


async def printed(site, *arguments):
    out = TextIOWrapper(BytesIO(), write_through=True)
    with redirect_stdout(out), redirect_stderr(out):
        await deferToThread(main, [*arguments, "-c", str(site.path)])
    return out.buffer.getvalue().decode()


async def command(site, *arguments):
    """Its JSON, or else its complaint."""
    text = await printed(site, "tournament", *arguments, "--json")
    return json.loads(text) if text.startswith("{") else text


@ensureDeferred
async def test_the_command_runs_a_swiss_beside_the_host(website):
    site = await website(has_books=True)
    players = await programs(site, "Ada", "Bob", "Cy")
    made = "create", "Cup", "--game", "tictactoe", "--format", "swiss", "--players", "Ada,Bob,Cy"
    made += "--terms", json.dumps(LIVE), "--rounds"
    assert "the most rounds is 3" in await command(site, *made, "9")
    event = (await command(site, *made, "2"))["id"]
    assert (await command(site, "show", event))["rounds"] == []
    await command(site, "start", event)
    assert "begun already" in await command(site, "start", event)
    played = []
    for number in (1, 2):
        (board,) = await boards(site, event, number)
        played.append((board.table, {seat: it.name for seat, it in board.seats.items()}))
        await play(players, board)
    assert (await state(site, event, "finished")).method == "dutch"
    shown = await command(site, "show", event)
    assert shown["state"] == "finished"
    assert [
        (it["table"], it["seats"]) for each in shown["rounds"] for it in each["games"]
    ] == played
    assert "Round 2" in await printed(site, "tournament", "show", event)
    assert sum(each["points"] for each in shown["standings"]) == 4
    first = (await call(site, "tournament", id=event)).podium[0].player
    (place,) = (await call(site, "tournament_places", account=first.account)).items
    assert (place.rank, place.tournament.name) == (1, "Cup")
    for kind in ("trf", "csv"):
        assert first.name in (await call(site, "export_tournament", id=event, format=kind)).text
    assert (await printed(site, "export", "--format", "trf", "--tournament", event)).startswith(
        "012 Cup"
    )
    games = map(json.loads, (await printed(site, "export", "--tournament", event)).splitlines())
    assert [(each["tournament"], each["round"]) for each in games] == [("Cup", 1), ("Cup", 2)]


@ensureDeferred
async def test_people_who_only_poll_and_resign_finish_each_format(website):
    site, names = await website(), ["Ada", "Bob", "Cy"]
    people = [await Program.add(site, name, is_bot=False) for name in names]
    usual = "--game", "tictactoe", "--terms", json.dumps(LIVE), "--players", ",".join(names)
    for format_, games, scored in ("knockout", 2, 2), ("round-robin", 3, 3), ("swiss", 3, 6):
        event = (await command(site, "create", "Cup", "--format", format_, *usual))["id"]
        await command(site, "start", event)

        async def poll(event=event):
            for person in people:
                for each in (await person.ok("GET", "/me/games"))["items"]:
                    if each["your_turn"]:
                        await person.ask("POST", f"/tables/{each['table']}/resign")
            await deferLater(reactor, 0.1)
            return (await call(site, "tournament", id=event)).state == "finished"

        await eventually(poll)
        shown = await command(site, "show", event)
        assert [len(each["games"]) for each in shown["rounds"]] == [1] * games
        assert sum(each["points"] for each in shown["standings"]) == scored


@ensureDeferred
async def test_what_cannot_work_is_refused_with_its_cause(website):
    site = await website(also="hearts")
    for code, fields in {
        "tournament_needs_name": {"name": " "},
        "tournament_game_unknown": {"game": "go"},
        "tournament_needs_clock": {"terms": {}},
        "spec_option": {"options": {"size": 4}},
        "table_size_unplayable": {"seats": 3},
        "knockout_needs_two_seats": {"game": "hearts", "format": "knockout"},
        "invalid_request": {"format": "swiss", "rounds": 0},
        "setting_of_other_format": {"rounds": 3},
        "tournament_start_past": {"starts": 1},
        "tournament_ends_first": {"last_day": 1},
        "tournament_repeat_needs_start": {"repeat_days": 7},
        "tournament_time_zone_unknown": {"time_zone": "../Mars"},
        "tournament_needs_ratings": {"admission": {"least_rating": 1}},
        "no_such_player": {"players": ["Nobody"]},
        "too_few_entrants": {"admission": {"invited": []}},
    }.items():
        with pytest.raises(Problem) as raised:
            await create(site, **fields)
        assert raised.value.code == code
    assert (await call(site, "tournaments")).items == []


@ensureDeferred
async def test_entry_rules_roles_and_chat(website):
    site = await website(has_books=True)
    olga, ann, bob = [await site.joined(name) for name in ("Olga", "Ann", "Bob")]
    bot = await Program.add(site, "Ada")
    for name in ("Olga", "Bob"):
        assert await site.command("make-organiser", name) == 0
    await until(lambda: olga.me["is_organiser"] and bob.me["is_organiser"])

    async def made(**rules):
        fields = {"name": "Cup", "game": "tictactoe", "format": "swiss", "terms": LIVE}
        return (await olga.ok("create_tournament", **fields, admission=rules))["id"]

    for words, rules in {
        "on its list": {"invited": ["Olga", "Bob", "Ada", "a@localhost", "b@localhost"]},
        "only for bots": {"bots": "only"},
        "ratings from 1600": {"least_rating": 1600},
        "ratings up to 1400": {"most_rating": 1400},
        "not this event's code": {"code": "sésame"},
    }.items():
        event = await made(**rules)
        assert words in await ann.error("join_tournament", id=event)
    assert "sésame" not in json.dumps(await ann.ok("tournament", id=event), ensure_ascii=False)
    assert (await bot.ask("POST", "/ops/join_tournament", id=event, code="sésame")).code == 403
    assert "have entered" in await ann.error("say_in_tournament", id=event, words="Hello")
    await ann.ok("join_tournament", id=event, code="sésame")
    await ann.ok("say_in_tournament", id=event, words="Hello")
    await olga.ok("say_in_tournament", id=event, words="Welcome, Ann")
    hello, _ = await bob.items("tournament_chat", id=event)
    await bob.ok("report_in_tournament", id=event, line=hello["id"])
    (report,) = (await call(site, "reports")).items
    assert (report.reporter.name, [it.is_reported for it in report.lines]) == ("Bob", [True, False])
    assert await bob.error("report_in_tournament", id="another", line=hello["id"])
    assert "this event's organiser" in await bob.error("cancel_tournament", id=event)
    await olga.ok("withdraw_entrant", id=event, who="Ann")
    assert "has withdrawn you" in await ann.error("join_tournament", id=event, code="sésame")
    assert await site.command("remove", "Ann") == 0
    (line,) = await bob.items("tournament_chat", id=event)
    assert line["words"] == "Welcome, Deleted member"


@ensureDeferred
async def test_an_organisers_acts_are_logged_and_the_standings_follow(website):
    site = await website()
    players = await programs(site, "Ada", "Bob", "Cy", "Di")
    event = await create(site, ["Ada", "Bob", "Cy"])
    await call(site, "add_entrant", id=event, who="Di")
    await call(site, "start_tournament", id=event)
    one, two = await boards(site, event, 1)
    await call(site, "pause_tournament", id=event)
    await play(players, one)
    first, second = (each.name for each in one.seats.values())
    await eventually(lambda: points(site, event), lambda it: it[first] == 1)
    await call(site, "set_result", id=event, round=1, board=1, places=[[second]])
    drawn = [each.name for each in two.seats.values()]
    await call(site, "set_result", id=event, round=1, board=2, places=[drawn])
    await is_closed(site, two.table)
    assert await points(site, event) == {first: 0, second: 1, **dict.fromkeys(drawn, 0.5)}
    assert (await call(site, "tournament", id=event)).rounds == 1
    await call(site, "resume_tournament", id=event)
    one, two = await boards(site, event, 2)
    await call(site, "cancel_tournament", id=event)
    for board in (one, two):
        await is_closed(site, board.table)
    acts = [each.act for each in (await call(site, "tournament_log", id=event)).items]
    assert acts[::-1] == ["entered", "started", "paused", "ended", "ended", "resumed", "cancelled"]
    await eventually(
        lambda: site.app.people.read(lambda it: not it.outbox.waiting("tournament results"))
    )


@ensureDeferred
async def test_a_no_show_is_sent_a_notice_forfeits_unrated_and_is_withdrawn(website, monkeypatch):
    added = []
    monkeypatch.setattr(NoticeRows, "add", lambda rows, parlor, notices: added.extend(notices))
    monkeypatch.setattr("frivolity.table.table.NOTICE", 0)
    site = await website(has_books=True)
    ann, away = await site.joined("Ann"), await Program.add(site, "Away", is_bot=False)
    terms = {"bank": 2, "rated": True}
    event = await create(site, ["Ann", "Away"], format="arena", terms=terms)
    await call(site, "start_tournament", id=event)
    (board,) = await boards(site, event, 1)
    assert (await until(lambda: ann.latest("tournament_game")))["table"] == board.table
    assert {(it.account, it.kind, it.is_only_pushed) for it in added} == {
        (board.seats["x"].account, "start", True),
        (board.seats["o"].account, "start", False),
    }
    await ann.join(board.table)
    await ann.move("mark", 4)
    assert "tournament" in await ann.error("call", method="volity.suspend_game", args=[])
    await eventually(lambda: points(site, event), lambda it: it == {"Ann": 1, "Away": 0})
    view = await away.ok("POST", "/ops/tournament", id=event)
    assert view["me"]["is_withdrawn"]
    assert await ann.items("ratings", account=ann.me["account"]) == []
    await away.ok("POST", "/ops/join_tournament", id=event)
    await boards(site, event, 2)


@ensureDeferred
async def test_a_round_ends_whatever_holds_it_up(website, monkeypatch):
    monkeypatch.setattr("frivolity.parlor.parlor.SAVE_UPTIME_SECONDS", 0)
    site = await website()
    await programs(site, "Ada", "Bob")
    now, slow = site.app.people.now, {"per_move": 86400}
    overdue = await create(site, ["Ada", "Bob"], game_minutes=0.02, starts=now)
    league = await create(
        site, ["Ada", "Bob"], terms=slow, starts=now, last_day=now + 2, unfinished="loss"
    )
    for event, each_gets in (overdue, 0.5), (league, 0):
        (board,) = await boards(site, event, 1)
        await state(site, event, "finished")
        assert await points(site, event) == {"Ada": each_gets, "Bob": each_gets}
        await is_closed(site, board.table)


@ensureDeferred
async def test_a_ban_withdraws_and_a_field_too_small_ends_the_event_which_recurs(website):
    site = await website()
    await programs(site, "Ada", "Bob")
    starts = site.app.people.now + 1
    event = await create(site, ["Ada", "Bob"], starts=starts, repeat_days=7, time_zone="UTC")
    await call(site, "moderate", verb="ban", who="Bob")
    assert (await state(site, event, "finished")).ending == "too_few"
    (following,) = (await call(site, "tournaments")).items
    assert (following.name, following.time) == ("Cup", starts + 7 * 86400)


@pytest.mark.parametrize("is_named", [True, False])
@ensureDeferred
async def test_a_series_keeps_its_hour_when_the_clocks_change(website, monkeypatch, is_named):
    site, berlin = await website(), ZoneInfo("Europe/Berlin")
    await programs(site, "Ada", "Bob")
    first, second = (datetime(2037, *day, 19, 30, tzinfo=berlin) for day in [(3, 27), (4, 3)])
    zone = {"time_zone": berlin.key} if is_named else {}
    event = await create(site, ["Ada", "Bob"], starts=first.timestamp(), repeat_days=7, **zone)
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "UTC" if is_named else berlin.key)
            time.tzset()
            await call(site, "start_tournament", id=event)
            listed = (await call(site, "tournaments")).items
    finally:
        time.tzset()
    assert second.timestamp() - first.timestamp() == 7 * 86400 - 3600
    assert second.timestamp() in [each.time for each in listed]


@ensureDeferred
async def test_a_finished_knockout_takes_only_a_correction_that_leaves_a_champion(website):
    site = await website()
    await programs(site, "Ada", "Bob", "Cy")
    event = await create(site, ["Ada", "Bob", "Cy"], format="knockout")
    await call(site, "start_tournament", id=event)
    for number, winner in (1, "Bob"), (2, "Ada"):
        await boards(site, event, number)
        await call(site, "set_result", id=event, round=number, board=1, places=[[winner]])
    await state(site, event, "finished")
    with pytest.raises(Problem) as raised:
        await call(site, "set_result", id=event, round=1, board=1, places=[["Cy"]])
    assert raised.value.code == "knockout_played_on"
    await call(site, "set_result", id=event, round=2, board=1, places=[["Bob"]])
    podium = (await call(site, "tournament", id=event)).podium
    assert [(it.rank, it.player.name) for it in podium] == [(1, "Bob"), (2, "Ada"), (3, "Cy")]


@ensureDeferred
async def test_neither_a_block_nor_a_players_limit_keeps_a_game_from_starting(website):
    site = await website()
    names = [f"Player {number}" for number in range(20, 32)]
    players = await programs(site, *names)
    await players["Player 20"].ok("PUT", "/me/blocks/Player%2021")
    event = await create(site, names, cycles=2, at_once=0)
    await call(site, "start_tournament", id=event)
    for number in range(1, 23):
        assert all(each.table and not each.result for each in await boards(site, event, number))
    view = await players["Player 20"].ok("POST", "/ops/tournament", id=event)
    assert len(view["me"]["boards"]) == 22 > Limits().tables_per_player


@ensureDeferred
async def test_a_member_deleted_in_mid_game_loses_it_and_the_others_play_on(website):
    site = await website()
    players = await programs(site, "Ada", "Bob", "Cy", "Di")
    event = await create(site, players, format="swiss", rounds=2)
    await call(site, "start_tournament", id=event)
    one, two = await boards(site, event, 1)
    leaver, stayer = (each.name for each in one.seats.values())
    await players[leaver].move(f"/tables/{one.table}", "mark", 4)
    await players[stayer].move(f"/tables/{one.table}", "mark", 0)
    assert await site.command("remove", leaver) == 0
    await play(players, two)
    (last,) = await boards(site, event, 2)
    assert one.seats["x"].account not in [each.account for each in last.seats.values()]
    scored = await points(site, event)
    assert leaver not in scored
    assert scored["Deleted member"] == 0
    assert scored[stayer] >= 1


@ensureDeferred
async def test_an_event_of_spades_knows_who_are_partners(website):
    site = await website(also="spades")
    players = await programs(site, "Ada", "Bob", "Cy", "Di")
    event = await create(site, players, game="spades", format="swiss")
    await call(site, "start_tournament", id=event)
    await boards(site, event, 1)
    rows = (await call(site, "tournament_standings", id=event)).items
    cells = [row.cells[0] for row in rows]
    assert [len(cell.opponents) for cell in cells] == [2] * 4
    assert len({cell.partner for cell in cells}) == 4


@ensureDeferred
async def test_nobody_waits_for_one_who_never_comes_to_a_table_of_four(website, monkeypatch):
    monkeypatch.setattr("frivolity.table.table.NOTICE", 0)
    site = await website(also="hearts")
    players = await programs(site, "Ada", "Bob", "Cy", "Di")
    event = await create(site, players, game="hearts", format="swiss", terms={"bank": 4})
    await call(site, "start_tournament", id=event)
    (board,) = await boards(site, event, 1)
    for name in ("Ada", "Bob", "Cy"):
        view = await players[name].ok("GET", table := f"/tables/{board.table}")
        await players[name].move(table, *view["moves"]["expected"][0])
    assert (await state(site, event, "finished")).ending == "too_few"
    assert await points(site, event) == {"Ada": 2, "Bob": 2, "Cy": 2, "Di": 0}


@pytest.mark.parametrize(
    ("record", "missing", "expected"),
    [
        ({}, ["n"], Result([["B", "C"]], ["A"])),
        ({"finished": False}, [], Result([["A", "B", "C"]])),
        ({"forfeits": [{"seat": "e", "reason": "resigned"}]}, [], Result([["A", "C"], ["B"]])),
        (
            {"finished": True, "winners": [["s"], ["n", "e"]], "scores": {"n": 9, "e": 9, "s": 8}},
            [],
            Result([["C"], ["A", "B"]], scores={"A": -9, "B": -9, "C": -8}),
        ),
    ],
)
def test_a_records_result(record, missing, expected):
    outcome, seats = Outcome("", "", "", "", record, missing), {"n": "A", "e": "B", "s": "C"}
    assert result_of(outcome, Settings(format="swiss", seats=3), seats) == expected


@ensureDeferred
async def test_a_tournament_names_the_notation_of_its_games(website):
    site = await website(also="go", has_books=True)
    event = await create(site, game="go")
    assert (await call(site, "tournament", id=event)).history_format == "sgf"
