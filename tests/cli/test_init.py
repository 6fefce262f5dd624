"""`frivolity init`."""

import io
import shutil
import subprocess

import pytest

from frivolity.cli import main
from frivolity.config.loading import load_config

FLAGS = ["--name", "Club", "--address", "games.example.org", "--language", "de", "--games", "rps"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "a b %n $c é").mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_it_asks_and_then_check_passes(home, monkeypatch):
    answers = "no: #1 & Söhne\nSpiele.Köln.example\nDE\nHearts, rps\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(answers))
    (logo := home / "Our Logo.SVG").write_text("<svg/>")
    assert main(["init", "--logo", logo.name, "--welcome", "yes"]) == 0
    logo.unlink()
    assert main(["check"]) == 0
    config = load_config(home / "etc" / "parlors.yaml")
    assert (config.web.club.name, config.web.club.welcome) == ("no: #1 & Söhne", "yes")
    assert (config.web.url, config.web.language) == ("https://spiele.xn--kln-sna.example", "de")
    assert [each.game for each in config.parlors] == ["hearts", "rps"]
    assert config.state_dir == home / "var"


def test_a_site_for_this_machine_has_no_proxy(home):
    assert main(["init", *FLAGS, "--address", "localhost:8123"]) == 0
    web = load_config(home / "etc" / "parlors.yaml").web
    assert (web.url, web.port, web.behind_proxy) == ("http://localhost:8123", 8123, False)
    assert not (home / "etc" / "nginx.conf").exists()


@pytest.mark.parametrize("name", ["parlors.yaml", "frivolity.service", "nginx.conf"])
def test_it_overwrites_nothing(home, name):
    (home / "etc").mkdir()
    (mine := home / "etc" / name).write_text("mine")
    assert main(["init", *FLAGS]) == 1
    assert ([*(home / "etc").iterdir()], mine.read_text()) == ([mine], "mine")


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--name", " ", "name"),
        ("--address", "a.org; root /", "--address"),
        ("--address", "a.org/games", "no path"),
        ("--language", "Klingon", "de"),
        ("--games", "rps,nope", "nope"),
        ("--games", ",", "game"),
        ("--logo", "missing.png", "no file"),
        ("--port", "70000", "port"),
        ("--user", "a\nExecStart=x", "--user"),
    ],
)
def test_a_bad_answer_writes_nothing(home, capsys, flag, value, cause):
    assert main(["init", *FLAGS, flag, value]) == 1
    assert cause in capsys.readouterr().err
    assert not [*home.iterdir()]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_takes_the_unit(home):
    assert main(["init", *FLAGS]) == 0
    command = ["systemd-analyze", "verify", "etc/frivolity.service"]
    verdict = subprocess.run(command, capture_output=True, text=True)
    assert (verdict.returncode, "frivolity" in verdict.stderr) == (0, False), verdict.stderr


def test_members_can_be_imported_before_anything_is_stored(home):
    assert main(["init", *FLAGS]) == 0
    (home / "var").rmdir()
    (home / "list.csv").write_text("name\nAnn")
    assert main(["member", "import", "list.csv"]) == 0
    assert main(["member", "reset", "Ann"]) == 0
