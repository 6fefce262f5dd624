import os
import subprocess
import sys
import tomllib

import pytest

from frivolity.cli import main
from frivolity.kit.scaffold import STARTS

SETUP = "import os, sys, setuptools; os.chdir(sys.argv.pop(1)); setuptools.setup()"


def run(*arguments, path=""):
    environment = os.environ | {"PYTHONPATH": str(path)}
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def package(tmp_path):
    assert main(["game", "new", "last_stone"]) == 0
    return tmp_path / "last_stone"


@pytest.mark.parametrize("start", STARTS)
def test_a_fresh_scaffold_passes_its_own_tests(start):
    assert main(["game", "new", "my_game", "--from", start]) == 0
    assert "4 passed" in run("-m", "pytest", "my_game")


def test_a_fresh_scaffold_is_found_by_its_entry_point_and_passes_the_check(package, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    # The build backend writes what an installer would, with no index and no install.
    run("-c", SETUP, str(package), "egg_info", "--egg-base", str(site))
    command = "import sys; from frivolity.cli import main; sys.exit(main())"
    path = os.pathsep.join([str(site), str(package / "src")])
    said = run("-c", command, "game", "check", "last_stone", "--games", "20", path=path)
    assert said.startswith("Last stone: no faults in 20 games")


def test_a_scaffolds_wheel_has_its_rules_page_and_its_assets(package, tmp_path):
    assets = ["view.js", "sounds/dice/roll.ogg", "fonts/pips.woff2"]
    for name in [*assets, "__pycache__/rules.pyc"]:
        (path := package / "src/last_stone" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    # This is the step of building a wheel that gathers its files.
    run("-c", SETUP, str(package), "build_py", "--build-lib", str(built := tmp_path / "built"))
    packed = {str(path.relative_to(built)) for path in built.rglob("*") if path.is_file()}
    wanted = ["locale/messages.pot", "__init__.py", "rules.py", "rules.md", *assets]
    assert packed == {f"last_stone/{name}" for name in wanted}


def test_a_scaffold_asks_an_index_for_no_frivolity(package):
    project = tomllib.loads((package / "pyproject.toml").read_text())
    assert project["project"]["dependencies"] == []
    assert project["build-system"]["requires"] == ["setuptools>=64"]


def test_the_next_steps_are_printed(capsys):
    main(["game", "new", "last_stone"])
    assert "pip install -e ./last_stone" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Nim", "cannot name a package"),
        ("four-in-a-row", "cannot name a package"),
        ("../up", "cannot name a package"),
        ("2048", "cannot name a package"),
        ("", "cannot name a package"),
        ("pass", "keyword"),
        ("none", "keyword"),
        ("hearts", "already installed"),
        ("random", "Python module"),
        ("frivolity", "Python module"),
        ("pyyaml", "would replace"),
        ("move", "Frivolity's own"),
    ],
)
def test_a_bad_name_is_explained_and_nothing_is_written(name, words, tmp_path, capsys):
    assert main(["game", "new", name]) == 1
    assert words in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


def test_an_existing_folder_is_left_alone(package, capsys):
    (package / "README.md").write_text("mine")
    assert main(["game", "new", "last_stone"]) == 1
    assert "already exists" in capsys.readouterr().err
    assert (package / "README.md").read_text() == "mine"
