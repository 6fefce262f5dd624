"""The workbench's server. Its page is tested in tests/browser."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.web.client import Agent

from frivolity.cli import main
from frivolity.game.ruleset import load_ruleset
from frivolity.kit import check_game
from frivolity.workbench import server
from frivolity.workbench import table as tables
from frivolity.workbench.line import Line, Resign, Resume, SeatMove, Setup, Wait
from frivolity.workbench.saved_tests import save_test
from frivolity.workbench.source import Source
from frivolity.workbench.table import WorkbenchTable
from tests.kit import broken

LONE = """
from frivolity.game import Game, move
from helper import GREETING

class Lone(Game):
    name, uri, seats = "Lone", "urn:test:lone", ("a",)

    def start(self):
        self.tell("greeting", GREETING)
"""
START = {"setup": {"seed": 0, "seats": [], "options": {}, "terms": {}}, "steps": []}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lone")
    (folder / "lone.py").write_text(LONE)
    (folder / "helper.py").write_text("GREETING = 'one'")
    (folder / "view.js").write_text("export {};")
    return folder


@pytest.fixture(scope="module")
def ask(folder):
    """`ask(path, body, **headers)` is a status and a text. With no body it is a GET."""
    command = [sys.executable, "-c", "from frivolity.cli import main; main()"]
    command += ["game", "dev", "lone:Lone", "--port=0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        url = urlsplit(process.stdout.readline().split()[-1])

        def ask(path, body=None, **headers):
            connection = HTTPConnection(url.netloc)
            headers = {"Origin": f"http://{url.netloc}", "Workbench-Key": url.fragment} | headers
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            with connection.getresponse() as response:
                return response.status, response.read().decode()

        assert url.hostname == "127.0.0.1"
        yield ask
        process.terminate()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": ""}, 403),
        ({"Workbench-Key": ""}, 403),
        ({"Workbench-Key": "another"}, 403),
        ({"Origin": "http://elsewhere.example", "Host": "elsewhere.example"}, 421),
    ],
)
def test_another_site_or_account_can_save_nothing(ask, folder, headers, status):
    assert ask("/save", START | {"name": "planted"}, **headers)[0] == status
    assert not list(folder.rglob("*planted*"))


@ensureDeferred
async def test_the_address_that_a_browser_is_given_leads_to_the_key_once():
    ports = []

    class Recording:
        def __getattr__(self, name):
            return getattr(reactor, name)

        def listenTCP(self, *args, **options):
            ports.append(reactor.listenTCP(*args, **options))
            return ports[-1]

    page, once = server.listen(Recording(), Source("tictactoe"), 0, "?finding=3")
    first, second = [await Agent(reactor).request(b"GET", once.encode()) for _ in range(2)]
    await ports[0].stopListening()
    assert urljoin(once, first.headers.getRawHeaders("Location")[0]) == page
    assert (urlsplit(page).query, second.code) == ("finding=3", 404)


def test_a_view_is_served_and_python_is_not(ask):
    assert ask("/games/lone/view.js") == (200, "export {};")
    assert ask("/games/lone/lone.py")[0] == 404


def test_a_tests_name_cannot_choose_its_folder(ask, folder):
    _, answer = ask("/save", START | {"name": "../Up one"})
    assert json.loads(answer) == {"path": str(folder / "test_up_one.py")}
    status, words = ask("/save", START | {"name": "?"})
    assert (status, "needs a letter" in words) == (400, True)


def test_a_line_that_is_none_is_explained(ask):
    assert ask("/position", START | {"steps": [{"wait": -1}]})[0] == 400
    assert ask("/position", [1]) == (400, "expected a JSON object\n")


def test_a_module_beside_the_game_is_reloaded_though_its_size_is_the_same(ask, folder):
    for word in ("two", "six"):
        (folder / "helper.py").write_text(f"GREETING = '{word}'")
        position = json.loads(ask("/position", START)[1])["position"]
        assert position["viewers"][0]["calls"] == [["greeting", word]]


def test_a_game_that_does_not_load_is_explained(capsys):
    assert main(["game", "dev", "nonesuch"]) == 1
    assert "unknown game" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("game", "error"),
    [
        (broken.RaisesOnResume, "too_late"),
        (broken.RaisesOnTimer, "NotImplementedError"),
        (broken.RaisesOnAForfeit, "KeyError"),
    ],
)
def test_a_findings_line_fails_at_its_last_step(game, error):
    finding = check_game(game, games=100).findings[0]
    line = Line.load(json.loads(json.dumps(Line.of(finding._script).dump())))
    table = WorkbenchTable(game, line.setup)
    for step in line.steps[:-1]:
        table.take(step)
    with pytest.raises(Exception) as raised:
        table.take(line.steps[-1])
    assert error in repr(raised.value)


def test_a_bot_that_never_answers_is_stopped(monkeypatch):
    monkeypatch.setattr(tables, "BOT_SECONDS", 0.1)
    table = WorkbenchTable.begin(broken.HasASpinningBot, Setup(0, [], {}, {}))
    with pytest.raises(BaseException, match="time budget"):
        table.consult("a", *table.ruleset.bots)


@pytest.mark.parametrize("name", ["backgammon", "hearts", "werewolf", "tests.kit.broken:Cards"])
def test_a_saved_position_passes_as_a_test(name, tmp_path):
    (tmp_path / "pyproject.toml").touch()
    table = WorkbenchTable.begin(load_ruleset(name).game, Setup(7, [], {}, {}))
    for step in (Wait(2.5), Resume(), None, None, Resign(table.setup.seats[0]), None):
        if step is None and table.in_play:
            seat = table.position()["waiting"][0]
            move = table.viewers[seat].legal_moves()[0]
            step = SeatMove(seat, move)
        if step:
            table.take(step)
        path = save_test(table, f"step {len(list(tmp_path.rglob('*.py')))}", tmp_path / "game")
        assert "assert" in path.read_text()
        exec(path.read_text(), saved := {})
        saved[path.stem]()


@pytest.mark.parametrize(("value", "kind"), [("None", "NoneType"), ("{1}", "set")])
def test_a_view_that_cannot_be_sent_is_named_with_its_file_and_key(ask, folder, value, kind):
    rules = folder / "lone.py"
    hook = f"    @hook\n    def view(self, viewer):\n        return {{'hand': [1, {value}]}}\n"
    rules.write_text(f"from frivolity.game import hook\n{LONE}\n{hook}")
    try:
        problem = json.loads(ask("/position", START)[1])["problem"]
    finally:
        rules.write_text(LONE)
    assert problem["text"].startswith("view(), at line")
    assert problem["text"].endswith(f"view['hand'][1] is a value of type {kind}.")
    assert problem["file"] == str(rules) and "def view" in str(problem["source"])
