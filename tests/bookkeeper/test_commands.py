import json
import sys
from contextlib import closing

import pytest

from frivolity.bookkeeper import ladders
from frivolity.bookkeeper.results import ladder_page, ladders_of
from frivolity.cli import main
from frivolity.game.ruleset import load_ruleset
from frivolity.store.ratings import Ladder
from tests.bookkeeper.samples import (
    ANN,
    BOB,
    CY,
    GAME,
    LIVE,
    PARLOR,
    enter,
    finish_rebuilding,
    open_records,
    record,
)

RPS = "http://volity.org/games/rps"
SHORT, LONG = f"{RPS}?best_of=1", f"{RPS}?best_of=3"


@pytest.fixture
def records(tmp_path):
    with closing(open_records(tmp_path)) as records:
        enter(
            records,
            record(game_uri=SHORT, end_time="2026-03-02T00:00:00Z"),
            record([[CY], [ANN]], finished=False, parlor="other@example.org"),
            record([[BOB, CY]], [[ANN]], game_uri=LONG, end_time="2026-03-03T00:00:00Z"),
        )
        yield records


@pytest.fixture
def run(tmp_path, capsys):
    path = tmp_path / "host.yaml"
    path.write_text("{server: embedded, state_dir: ., bookkeeper: {jid: books@localhost}}")

    def run(*arguments, status=0):
        assert main([*arguments, "-c", str(path)]) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ([], "312"),
        (["--limit", "1"], "3"),
        (["--ruleset", "rps"], "31"),
        (["--ruleset", SHORT], "1"),
        (["--player", "Cy@example.org/home"], "32"),
        (["--parlor", "other@example.org/volity"], "2"),
        (["--since", "2026-03-02"], "31"),
        (["--since", "2026-03-02T00:00-01:00"], "3"),
        (["--player", CY, "--ruleset", RPS], "3"),
        (["--player", "nobody@example.org"], ""),
    ],
)
def test_filters(records, run, filters, ids):
    assert [each["id"] for each in json.loads(run("records", "--json", *filters))] == list(ids)


def test_records_for_people_with_the_host_stopped(records, run):
    records.close()
    assert run("records").splitlines()[1:] == [
        f"1  2026-03-02T00:00:00Z  {SHORT}  s00 ({ANN}) > s10 ({BOB})",
        f"2  2026-03-01T12:00:00Z  {GAME}  unfinished: s00 ({CY}) = s01 ({ANN})",
    ]


def test_a_parlor_cannot_steer_the_terminal(records, run):
    records.add(record(game_uri="urn:a\n\x9b2J"))
    assert r"urn:a\n\x9b2J" in run("records")


def test_ladders(records, run):
    enter(records, record([[CY]], [[BOB]], game_uri=SHORT, terms=LIVE))
    assert run("ratings", LONG, "--limit", "2").splitlines() == [
        f"{RPS}  open",
        "  rank  rating  games  players",
        f"     1    1554      1  {CY}",
        f"     2    1507      2  {ANN}",
        f"{RPS}  live",
        "  rank  rating  games  players",
        f"     1    1579      1  {CY}",
        f"     2    1421      1  {BOB}",
    ]
    assert json.loads(run("ratings", "--json", "--limit", "1")) == [
        {"uri": RPS, "pace": "open", "entries": [{"players": [CY], "rating": 1554, "games": 1}]},
        {"uri": RPS, "pace": "live", "entries": [{"players": [CY], "rating": 1579, "games": 1}]},
    ]


def test_the_command_agrees_with_the_site_without_void_games_or_deleted_members(records, run):
    for n, (winner, loser) in enumerate([(ANN, BOB), (BOB, CY), (CY, ANN), (CY, BOB)]):
        enter(records, record([[winner]], [[loser]], terms=LIVE, game_id=str(n)))
    records.ratings.anonymise(ANN)
    ladders.void(records, records.find(PARLOR, "3"))
    assert "yet to finish rebuilding" in run("ratings")
    finish_rebuilding(records)
    (ladder,) = json.loads(run("ratings", GAME, "--json"))
    on_site = ladder_page(records, GAME, "live", 0)["entries"]
    assert ladder["entries"] == [
        {"players": [each["player"]], "rating": each["rating"], "games": 2} for each in on_site
    ]
    assert {each["player"] for each in on_site} == {BOB, CY}


@pytest.mark.parametrize("option", ["--ruleset", "--since", "--limit"])
def test_a_bad_filter_is_named(run, capsys, option):
    with pytest.raises(SystemExit):
        run("records", option, "nonsense")
    assert f"argument {option}:" in capsys.readouterr().err


def test_a_game_that_does_not_load_cannot_name_a_ruleset(run, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "frivolity.games.chess", None)
    monkeypatch.setattr("frivolity.cli.records.load_ruleset", load_ruleset.__wrapped__)
    with pytest.raises(SystemExit):
        run("ratings", "chess")
    assert "give a URI, since the game 'chess' does not load" in capsys.readouterr().err


@pytest.mark.sqlite
def test_with_nothing_to_read(run, tmp_path):
    assert "no host has stored anything" in run("records", status=1)
    (tmp_path / "host.yaml").write_text(
        "{server: embedded, parlors: [{jid: a@localhost, game: rps}]}"
    )
    assert "runs no bookkeeper" in run("ratings", status=1)


@pytest.mark.sqlite
def test_no_query_reads_a_whole_table(records):
    statements = []
    records._database.set_trace_callback(statements.append)
    for filters in [{"ruleset": SHORT}, {"parlor": PARLOR}, {"player": ANN}, {"since": 0}, {}]:
        list(records.search(**filters, most=1))
    records.has(record(game_id="1"))
    records.has_met(ANN, BOB)
    records.has_played(ANN, RPS)
    records.mentions(ANN)
    records.open_record(PARLOR)
    records.forget_open_records(0)
    for pace in ("open", "live"):
        records.next_for(Ladder(1, RPS, pace), 1)
    ladders_of(records, RPS, 1)
    records.stance(ANN, BOB)
    records.stances(ANN, 1)
    records.reputation(ANN)
    records._database.set_trace_callback(None)
    plans = [row[3] for each in statements for row in records._run(f"EXPLAIN QUERY PLAN {each}")]
    scans = {step for step in plans if step.startswith("SCAN")} - {"SCAN CONSTANT ROW"}
    assert scans == {"SCAN records USING INDEX records_by_end"}
