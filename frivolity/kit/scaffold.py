"""A new game's package, written from the templates."""

import keyword
import re
import runpy
import sys
from importlib import metadata, resources, util
from pathlib import Path
from string import Template

import frivolity.game
from frivolity.game.ruleset import Ruleset, installed_games
from frivolity.i18n.extraction import update
from frivolity.kit.messages import game_template

STARTS = ("stones", "grid", "cards")
"""Each has a folder of templates, beside those that they share. The first is the default."""

_FILES = {
    "pyproject.toml": "pyproject.toml.tmpl",
    "README.md": "README.md.tmpl",
    "src/{name}/__init__.py": "init.py.tmpl",
    "src/{name}/rules.py": "{start}/rules.py.tmpl",
    "src/{name}/rules.md": "{start}/rules.md.tmpl",
    "src/{name}/view.js": "{start}/view.js.tmpl",
    "tests/test_rules.py": "{start}/test_rules.py.tmpl",
}
_TAKEN_CLASS_NAMES = {*frivolity.game.__all__, "PracticeTable"}


class BadName(Exception):
    """No game can be made under that name. The message says why."""


def write_package(name: str, parent: Path, start: str = STARTS[0]) -> Path:
    """Make the folder `name` in `parent`, and return it."""
    folder = parent / name
    words = {
        "name": name,
        "Class": name.title().replace("_", ""),
        "title": name.replace("_", " ").capitalize(),
    }
    _check(name, words["Class"], folder)
    for target, template in _FILES.items():
        source = resources.files("frivolity.kit") / "templates" / template.format(start=start)
        if not source.is_file():
            continue
        path = folder / target.format(name=name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(source.read_text("utf-8")).substitute(words), "utf-8")
    package = folder / "src" / name
    game = runpy.run_path(str(package / "rules.py"), run_name="rules")[words["Class"]]
    update(package, game_template(package, [Ruleset(game)]), [])
    return folder


def _check(name: str, class_name: str, folder: Path) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise BadName(
            f"{name!r} cannot name a package: begin with a letter, and use a to z, digits and "
            "single underscores between them, as in four_in_a_row"
        )
    if folder.exists() or folder.is_symlink():
        raise BadName(f"{folder} already exists")
    if keyword.iskeyword(name) or keyword.iskeyword(class_name):
        raise BadName(f"{name!r} is a Python keyword")
    if name in installed_games():
        raise BadName(f"a game called {name!r} is already installed")
    if name in sys.stdlib_module_names or util.find_spec(name):
        raise BadName(f"{name!r} would clash with the Python module of that name")
    if any(metadata.distributions(name=name)):
        raise BadName(f"installing {name!r} would replace the installed package of that name")
    if class_name in _TAKEN_CLASS_NAMES:
        raise BadName(f"the class {class_name} would clash with Frivolity's own")
