import json
import sys
from contextlib import closing

import pytest

from frivolity.cli import main
from frivolity.game.ruleset import load_ruleset
from frivolity.store.records import Records, Standing
from tests.bookkeeper.samples import ANN, BOB, CY, GAME, PARLOR, record

RPS = "http://volity.org/games/rps"
SHORT, LONG = f"{RPS}?best_of=1", f"{RPS}?best_of=3"


@pytest.fixture
def records(tmp_path):
    with closing(Records.open(tmp_path)) as records:
        records.add(record(game_uri=SHORT, end_time="2026-03-02T00:00:00Z"))
        records.add(record([[CY], [ANN]], finished=False, parlor="other@example.org"))
        records.add(record([[BOB, CY]], [[ANN]], game_uri=LONG, end_time="2026-03-03T00:00:00Z"))
        records.rate(SHORT, {(ANN,): Standing(1515, 1), (BOB,): Standing(1485, 1)})
        for games in (1, 2):
            records.rate(
                LONG, {(ANN,): Standing(1471.3, games), (BOB, CY): Standing(1528.7, games)}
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
    assert run("ratings", LONG).splitlines() == [
        LONG,
        "  rank  rating  games  players",
        f"     1    1529      2  {BOB} + {CY}",
        f"     2    1471      2  {ANN}",
    ]
    assert json.loads(run("ratings", "--json", "--limit", "1")) == [
        {"uri": LONG, "entries": [{"players": [BOB, CY], "rating": 1528.7, "games": 2}]},
        {"uri": SHORT, "entries": [{"players": [ANN], "rating": 1515, "games": 1}]},
    ]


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
    records.standing(SHORT, (ANN,))
    records.ladders(RPS, 1)
    records.ladder(SHORT, 1)
    records.stance(ANN, BOB)
    records.stances(ANN, 1)
    records.reputation(ANN)
    records._database.set_trace_callback(None)
    plans = [row[3] for each in statements for row in records._run(f"EXPLAIN QUERY PLAN {each}")]
    scans = {step for step in plans if step.startswith("SCAN")} - {"SCAN CONSTANT ROW"}
    assert scans == {"SCAN records USING INDEX records_by_end"}
