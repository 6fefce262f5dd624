"""Finished games in each format, from the command and from the site."""

import csv
import io
import json
import re
from contextlib import closing

import chess.pgn
import pytest
from pytest_twisted import ensureDeferred
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from frivolity.config.loading import load_config
from frivolity.games.checkers import Checkers
from frivolity.games.go import Go
from frivolity.kit import PracticeTable
from frivolity.site import exports
from frivolity.store import exports as stored
from frivolity.store.tables import Store, TableFacts
from tests.wire.guest import until

PGN = '[Event "?"]\n[Date "????.??.??"]\n[White "?"]\n[Black "?"]\n[Result "0-1"]\n\n1. f3 e5 0-1'
SEED = "the-secret-seed"


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(stored, "MOST_GAMES", 2)
    monkeypatch.setattr(exports, "REST_SECONDS", 0)


def add_game(site, name, players, ruleset="tictactoe", day=1, recorded=True, **more):
    """With no day, it is still being played. With no ruleset, only its record is left."""
    record = {
        "game_id": name,
        "parlor": site.parlor,
        "game_uri": "http://example.org/game",
        "seats": dict(zip(("white", "black"), ([each] for each in players), strict=True)),
        "winners": [["black"], ["white"]],
        "finished": True,
        "end_time": f"2026-03-{day:02}T12:00:00Z",
        **more,
    }
    with closing(Store.open(load_config(site.path).state_dir)) as store, store.transaction():
        if not ruleset:
            store.records.add(record)
            return
        store.begin_game(name, TableFacts(f"table-{name}", site.parlor, ruleset, "", "", 0), 0)
        for number, entry in enumerate(
            [("", "start", [SEED]), ("white", "a", [1]), ("black", "b", [])]
        ):
            store.append(name, number, [number, *entry, 0])
        if day:
            store.end_game(name, day, recorded, record)


@ensureDeferred
async def test_who_is_given_which_games_and_moves(website, capsys):
    site = await website()
    ann, bob, eve = [await site.joined(name) for name in ("Ann", "007", "Eve")]
    both = ann.me["account"], bob.me["account"]
    add_game(site, "old", both, ruleset="")
    add_game(site, "open", both)
    add_game(site, "cards", both, "hearts", scores={"white": 26, "black": -10})
    add_game(site, "hidden", both, hidden=True)
    add_game(site, "unrecorded", both, day=2, recorded=False)
    add_game(site, "chess", (eve.me["account"], '=a"b@localhost'), "chess", 3, history=PGN)
    add_game(site, "running", both, day=0)

    async def download(tab, query=""):
        response = await site.fetch(f"/export?{query}", cookie=tab.cookie.partition(";")[0])
        assert response.code == 200 and SEED not in response.text
        return response.text

    def by_id(text):
        return {each["game_id"]: each for each in map(json.loads, text.splitlines())}

    seen = by_id(await download(eve))
    assert list(seen) == ["old", "cards", "open", "chess"]
    assert [each["move"] for each in seen["open"]["moves"]] == [["a", 1], ["b"]]
    assert seen["open"]["seats"] == {"white": ["Ann"], "black": ["007"]}
    assert (seen["open"]["table"], seen["open"]["has_all_moves"]) == (None, True)
    assert (seen["cards"]["moves"], seen["cards"]["has_all_moves"]) == ([], False)
    own = by_id(await download(ann))
    assert own.keys() - seen.keys() == {"hidden", "unrecorded"}
    assert [each["seat"] for each in own["cards"]["moves"]] == ["white"]

    for query, found in {
        "game=hearts": ["cards"],
        "player=eve": ["chess"],
        "since=2026-03-02&until=2026-03-02&game=": ["unrecorded"],
    }.items():
        assert list(by_id(await download(ann, query))) == found
    for field in ("format=xls", "since=May", "player=Nobody", "after=x", "after=1+nan+x", "x=1"):
        response = await site.fetch(f"/export?{field}")
        assert response.code == 400 and field.partition("=")[0] in response.text

    rows = list(csv.DictReader(io.StringIO(await download(eve, "format=csv"))))
    cards = [(it["name"], it["place"], it["score"]) for it in rows if it["game_id"] == "cards"]
    assert cards == [("'007", "1", "-10"), ("Ann", "2", "26")]
    assert rows[-2]["name"] == "'=a\"b@localhost"
    text = await download(eve, "format=pgn")
    game = chess.pgn.read_game(io.StringIO(text))
    assert (game.headers["White"], game.headers["Date"]) == ("Eve", "2026.03.03")
    assert '[Black "=a\\"b@localhost"]' in text and len(list(game.mainline_moves())) == 2

    capsys.readouterr()
    assert await deferToThread(main, ["export", "-c", str(site.path)]) == 0
    everything = by_id(capsys.readouterr().out)
    assert everything.keys() == own.keys() and len(everything["cards"]["moves"]) == 2


@ensureDeferred
async def test_each_notation_has_only_its_own_games_with_their_names(website, capsys):
    site = await website(has_books=True)
    players = ("a]b@localhost", "c@localhost")
    add_game(site, "one", players, "chess", history=PGN)
    for name, rules in ("two", Checkers), ("three", Go):
        table = PracticeTable(rules)
        black, white = table.start()
        black.play(black.legal_moves()[0])
        white.play(white.legal_moves()[0])
        white.resign()
        add_game(site, name, players, rules.name.lower(), history=table.records[-1]["history"])

    async def printed(kind):
        capsys.readouterr()
        assert await deferToThread(main, ["export", "--format", kind, "-c", str(site.path)]) == 0
        return capsys.readouterr().out

    assert re.findall('GameId "(.*)"', await printed("pgn")) == ["one"]
    pdn = await printed("pdn")
    assert re.findall('GameId "(.*)"', pdn) == ["two"] and '[White "a]b@localhost"]' in pdn
    sgf = await printed("sgf")
    assert sgf.startswith("(;FF[4]PB[c@localhost]PW[a\\]b@localhost]DT[2026-03-01]")
    assert sgf.endswith("RE[B+R]\n;B[aa] ;W[ba])\n")
    assert (await site.fetch("/export?format=sgf")).text == sgf


@ensureDeferred
async def test_a_played_game_is_exported_and_replayed_as_json(website, capsys):
    site = await website(has_books=True)
    tabs = await site.playing()
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        await until(lambda tab=tabs[turn % 2]: tab.latest("table")["moves"]["expected"])
        await tabs[turn % 2].move("mark", cell)
    await until(lambda: tabs[0].latest("table")["record"])

    async def printed(*arguments):
        capsys.readouterr()
        assert await deferToThread(main, [*arguments, "-c", str(site.path)]) == 0
        return json.loads(capsys.readouterr().out)

    game = await printed("export", "--format", "jsonl", "--game", "tictactoe")
    assert [each["move"][1] for each in game["moves"]] == [0, 3, 1, 4, 2]
    assert [each["game_id"] for each in await printed("replay", "--json")] == [game["game_id"]]
    replay = await printed("replay", game["game_id"], "--seat", "o", "--json")
    assert [each["move"][1] for each in replay["steps"] if "move" in each] == [3, 4]
    assert replay["record"]["winners"] == game["winners"] == [["x"], ["o"]]


@ensureDeferred
async def test_a_player_named_after_a_route_has_a_page(website):
    site = await website()
    for name in ("export", "api", "mail"):
        assert "<html" in (await site.fetch(f"/player/{name}")).text
