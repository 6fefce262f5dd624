import re
import subprocess
import sys
from pathlib import Path

import pytest

import frivolity.game
import frivolity.kit
from frivolity.kit.check.findings import Kind
from frivolity.kit.scaffold import write_package
from tests.kit import tutorial

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "game-api.md").read_text()


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.fixture
def noughts(tmp_path):
    package = write_package("noughts", tmp_path)
    assert len(tutorial.LISTINGS) == len(re.findall("```(python|js|css)", tutorial.TEXT))
    tutorial.copy(tmp_path, *tutorial.LISTINGS)
    return package


def test_the_tutorials_rules_have_at_most_30_lines():
    assert len(tutorial.LISTINGS[tutorial.RULES].splitlines()) <= 30


def test_the_tutorials_game_passes_the_tutorials_tests(noughts):
    done = python("-m", "pytest", cwd=noughts)
    assert "3 passed" in done.stdout, done.stdout


def test_the_tutorials_mistake_is_reported_as_shown(noughts):
    rules = noughts / "src/noughts/rules.py"
    rules.write_text(rules.read_text().replace("elif all(self.board):", "elif False:"))
    command = "import sys; from frivolity.cli import main; sys.exit(main())"
    done = python("-c", command, "game", "check", "noughts:Noughts", cwd=noughts / "src")
    (shown,) = re.findall(r"```text\n(.*?)```", tutorial.TEXT, re.DOTALL)
    assert done.returncode == 1
    assert set(shown.splitlines()) <= set(done.stdout.splitlines()), done.stdout
    assert "Noughts: 1 fault " in done.stdout


@pytest.mark.parametrize("module", [frivolity.game, frivolity.kit])
def test_the_reference_has_every_public_name(module):
    names = list(module.__all__)
    for name in module.__all__:
        if isinstance(member := getattr(module, name), type):
            names += [each for each in vars(member) if not each.startswith("_")]
    assert [name for name in names if not re.search(rf"`[@.\w]*\b{name}\b", REFERENCE)] == []


def test_the_reference_has_every_kind_of_fault():
    assert [kind for kind in Kind if f"| `{kind}` |" not in REFERENCE] == []
