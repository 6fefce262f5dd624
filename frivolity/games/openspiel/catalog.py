"""The family `openspiel:`: which games it has, and why it lacks the others."""

import difflib
from importlib import import_module, metadata, resources

from frivolity.game.ruleset import UnusableGame
from frivolity.games.openspiel.adapter import OpenSpielGame
from frivolity.games.openspiel.plain import boards, cards, research
from frivolity.games.openspiel.refused import REFUSED

VERSION = "2.0.2"
"""Another version may number its actions otherwise, or show other secrets."""

PLAIN: dict[str, type[OpenSpielGame]] = {
    each.spiel: each
    for module in (boards, cards, research)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, OpenSpielGame) and "spiel" in vars(each)
}


def names() -> list[str]:
    return sorted(PLAIN) if _installed_version() == VERSION else []


def load(name: str) -> type[OpenSpielGame]:
    """A folder of the game's name has a subclass, of the same name, that draws it."""
    if name not in PLAIN:
        raise UnusableGame(_why_not(name))
    if (installed := _installed_version()) != VERSION:
        found = f"{installed} is installed" if installed else "it is not installed"
        raise UnusableGame(
            f"openspiel:{name} needs OpenSpiel {VERSION}, and {found}: "
            "run pip install 'frivolity[openspiel]'"
        )
    plain = PLAIN[name]
    if not (resources.files(__package__) / name / "__init__.py").is_file():
        return plain
    drawn: type[OpenSpielGame] = getattr(import_module(f"{__package__}.{name}"), plain.__name__)
    return drawn


def _why_not(name: str) -> str:
    bare, has_parameters, _ = name.partition("(")
    if has_parameters and bare in PLAIN:
        return f"write openspiel:{bare}, and put its parameters under the parlor's `options:`"
    if cause := next((cause for cause, games in REFUSED.items() if bare in games.split()), None):
        return f"openspiel:{bare} cannot be hosted: {cause}. Run `frivolity game list` for others"
    guess = "".join(
        f"did you mean openspiel:{x}? " for x in difflib.get_close_matches(bare, PLAIN, 1)
    )
    return f"OpenSpiel has no game {bare[:40]!r}; {guess}`frivolity game list` shows them all"


def _installed_version() -> str:
    try:
        return metadata.version("open_spiel")
    except metadata.PackageNotFoundError:
        return ""
