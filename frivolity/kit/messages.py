"""The templates of the catalogues: the site's, and that of each game's folder."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from babel.messages.catalog import Catalog

from frivolity.game.ruleset import Ruleset, UnusableGame, all_games, load_ruleset
from frivolity.i18n import Plural
from frivolity.i18n.extraction import Marked, marked_in, template_of
from frivolity.i18n.languages import SITE
from frivolity.protocol.problems import CATALOGUE, message_of
from frivolity.protocol.problems.refusals import VOLITY, labels_of

NOT_TRANSLATED = ("bench", "cli", "games", "kit", "workbench")
"""The packages that speak only to operators and authors, and the games, which have their own."""


def site_template() -> Catalog:
    paths = (each for each in sorted(SITE.rglob("*")) if each.suffix in (".py", ".js"))
    sources = (each for each in paths if each.relative_to(SITE).parts[0] not in NOT_TRANSLATED)
    marked = [each for path in sources for each in marked_in(path, SITE)]
    sentences = [*(sentence for _, sentence in CATALOGUE.values()), *VOLITY.values()]
    problems = (message_of(each) for each in sentences if not isinstance(each, Plural))
    return template_of([*marked, *(Marked("protocol/problems", x) for x in problems)])


def game_template(folder: Path, rulesets: Iterable[Ruleset]) -> Catalog:
    """Games that share a folder share its catalogues."""
    declared = [each for ruleset in rulesets for each in _declared(ruleset)]
    return template_of([*declared, *_in_files(folder)])


def neighbours(ruleset: Ruleset) -> Iterator[Ruleset]:
    """The installed games of the same folder."""
    for name in all_games():
        with suppress(UnusableGame):
            if (other := load_ruleset(name)).folder == ruleset.folder:
                yield other


def _declared(ruleset: Ruleset) -> Iterator[Marked]:
    source = f"{ruleset.game.__module__.rpartition('.')[2]}.py"
    options = (each.label for each in ruleset.options.values())
    bots = (each.name for each in ruleset.bots.values())
    for text in (ruleset.name, ruleset.description, *options, *bots):
        yield Marked(source, text, "game")
    yield from (Marked(source, each, "label") for each in labels_of(ruleset.declaration()))
    yield from (Marked(source, each) for each in ruleset.game.sentences.values())


def _in_files(folder: Path) -> Iterator[Marked]:
    """A folder with no view is not searched, since a game's module might lie anywhere."""
    scripts = sorted(folder.rglob("*.*js")) if (folder / "view.js").is_file() else []
    for path in (*scripts, *folder.glob("rules.md")):
        yield from marked_in(path, folder)
