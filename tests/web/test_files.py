"""A game's own folder: its assets, icon and rules."""

import pytest
from pytest_twisted import ensureDeferred

from frivolity.protocol.problems import Problem
from frivolity.site import game_files
from frivolity.site.game_files import read_rules


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It stands in for every game's."""
    folder = tmp_path / "game"
    (folder / "art" / ".hidden").mkdir(parents=True)
    monkeypatch.setattr(game_files, "folder_of", lambda game: folder)
    return folder


@ensureDeferred
async def test_pictures_sounds_and_fonts_are_served_and_nothing_else(website, folder):
    site = await website()
    served = {"art/Dé 1.PNG": "image/png", "art/roll.mp3": "audio/mpeg", "a.woff2": "font/woff2"}
    withheld = ["rules.py", "art/x.pyc", "answers.json", "page.html", "art/.hidden/a.png"]
    for name in [*served, *withheld, "../outside.png"]:
        (folder / name).write_text("content")
    for name, kind in served.items():
        found = await site.fetch(f"/games/tictactoe/{name.replace('é ', '%C3%A9%20')}")
        assert (found.code, found.headers["content-type"], found.text) == (200, kind, "content")
    for name in [*withheld, "../outside.png", "art", "art/", "%C3%A9" * 200 + ".png"]:
        assert (await site.fetch(f"/games/tictactoe/{name}")).code == 404, name


@ensureDeferred
async def test_new_files_are_picked_up_by_the_next_reload(website, folder):
    site = await website()
    tab = await site.seated()
    assert (await tab.ok("watch_table", table=tab.table))["game"]["view"] is None
    for name in ("view.js", "icon.png"):
        (folder / name).write_text("first")
    game = (await tab.ok("watch_table", table=tab.table))["game"]
    assert game["icon"] == "/games/tictactoe/icon.png"
    before = (await site.fetch(game["view"])).headers
    (folder / "view.js").write_text("second")
    known = {"if_none_match": before["etag"], "if_modified_since": before["last-modified"]}
    assert (await site.fetch(game["view"], **known)).text == "second"


def rendered(tmp_path, markdown):
    (tmp_path / "rules.md").write_bytes(markdown.encode())
    return read_rules(tmp_path / "rules.md", "/games/hex/")


def test_rules_become_elements_whatever_the_editor(tmp_path):
    expected = [["h1", {}, ["Hex"]], ["ul", {}, [["li", {}, [["em", {}, ["Join"]], " ", "sides"]]]]]
    for start, end in [("", "\n"), ("\ufeff", "\r\n")]:
        assert rendered(tmp_path, f"{start}# Hex{end}- *Join*{end}sides{end}") == expected


@pytest.mark.parametrize(
    ("markdown", "content"),
    [
        ("<script>alert(1)</script>", ["<script>alert(1)</script>"]),
        ("[a](javascript:alert(1))", ["[a](javascript:alert(1))"]),
        ("[a](/sign-out)", ["a"]),
        ("![a](https://example.org/a.png) ![b](../b.png)", ["a", " ", "b"]),
        ("![a](art/a.png)", [["img", {"src": "/games/hex/art/a.png", "alt": "a"}, []]]),
    ],
)
def test_rules_carry_no_markup_and_load_nothing_from_elsewhere(tmp_path, markdown, content):
    assert rendered(tmp_path, markdown) == [["p", {}, content]]


def test_rules_past_the_limit_are_refused(tmp_path):
    with pytest.raises(Problem, match="more than 100000 bytes"):
        rendered(tmp_path, "x" * 100_001)
