"""A game's own folder: its assets, icon and rules."""

import gzip
from pathlib import Path

import pytest
from pytest_twisted import ensureDeferred
from twisted.web.server import Request
from twisted.web.test.requesthelper import DummyChannel

from frivolity.protocol.problems import Problem
from frivolity.site import game_files
from frivolity.site.game_files import read_rules
from frivolity.web.content import Content
from frivolity.web.files import STATIC
from frivolity.web.release import Release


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
    assert (await site.fetch(game["view"], if_none_match=before["etag"])).text == "second"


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


@ensureDeferred
async def test_the_pages_own_files_are_kept_for_good_under_their_version(website):
    site = await website()
    version = (await site.fetch("/version")).text.strip()
    assert f'src="/v/{version}/static/main.js"' in (await site.fetch("/")).text
    kept = await site.fetch(f"/v/{version}/static/dom.js")
    assert kept.text == (STATIC / "dom.js").read_text()
    assert "immutable" in kept.headers["cache-control"]
    for path, code in {
        "/v/older/static/dom.js": 503,
        f"/v/{version}/static/../pages.py": 404,
    }.items():
        other = await site.fetch(path)
        assert (other.code, other.headers["cache-control"]) == (code, "no-cache")


@pytest.mark.parametrize("name", ["web/static/dom.js", "games/chess/view.js", "locale/de.po"])
def test_the_version_follows_the_content_of_all_that_a_page_loads(name, monkeypatch):
    before, read = Release().version, Path.read_bytes
    assert Release().version == before
    monkeypatch.setattr(Path, "read_bytes", lambda it: read(it) + b" " * it.match(name))
    assert Release().version != before


@pytest.mark.parametrize(
    ("accepted", "is_compressed"),
    [("gzip, br", True), ("br;q=1, gzip;q=0.5", True), ("gzip;q=0", False), ("identity", False)],
)
def test_text_is_compressed_for_whoever_takes_it(accepted, is_compressed):
    request = Request(DummyChannel())
    request.requestHeaders.addRawHeader("Accept-Encoding", accepted)
    sent = Content(b"move " * 100, "text/plain").send(request)
    assert request.responseHeaders.hasHeader("Content-Encoding") == is_compressed
    assert (gzip.decompress(sent) if is_compressed else sent) == b"move " * 100
