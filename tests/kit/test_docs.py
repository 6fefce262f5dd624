import re
import subprocess
import sys
from pathlib import Path

import pytest

import frivolity.game
import frivolity.kit
from frivolity.kit.check.findings import Kind
from frivolity.kit.scaffold import write_package

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text()
REFERENCE = (DOCS / "game-api.md").read_text()


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.fixture
def pig(tmp_path):
    """The package as a reader has it after copying each listing to the file named above it."""
    package = write_package("pig", tmp_path)
    listings = re.findall(r"`(pig/\S+\.py)`:\n\n```python\n(.*?)```", TUTORIAL, re.DOTALL)
    assert len(listings) == TUTORIAL.count("```python")
    for path, code in listings:
        (tmp_path / path).write_text(code)
    return package


def test_the_tutorials_game_passes_the_tutorials_tests(pig):
    done = python("-m", "pytest", cwd=pig)
    assert "4 passed" in done.stdout, done.stdout


def test_the_tutorials_mistake_is_reported_as_shown(pig):
    rules = pig / "src/pig/rules.py"
    rules.write_text(rules.read_text().replace("if self.pot:", "if True:"))
    command = "import sys; from frivolity.cli import main; sys.exit(main())"
    done = python("-c", command, "game", "check", "pig:Pig", cwd=pig / "src")
    (shown,) = re.findall(r"```text\n(.*?)```", TUTORIAL, re.DOTALL)
    assert done.returncode == 1
    assert set(shown.splitlines()) <= set(done.stdout.splitlines()), done.stdout


@pytest.mark.parametrize("module", [frivolity.game, frivolity.kit])
def test_the_reference_has_every_public_name(module):
    names = list(module.__all__)
    for name in module.__all__:
        if isinstance(member := getattr(module, name), type):
            names += [each for each in vars(member) if not each.startswith("_")]
    assert [name for name in names if not re.search(rf"`[@.\w]*\b{name}\b", REFERENCE)] == []


def test_the_reference_has_every_kind_of_fault():
    assert [kind for kind in Kind if f"| `{kind}` |" not in REFERENCE] == []
