"""`make catalogues`: bring the site's catalogues, and the shipped games', into step with the code.

A language that is named as an argument, such as `pt-BR`, gets empty ones.
"""

import sys
from collections import defaultdict
from pathlib import Path

from babel.messages.catalog import Catalog

from frivolity.game.ruleset import all_games, load_ruleset
from frivolity.i18n import ENGLISH, languages
from frivolity.i18n.extraction import untranslated, update
from frivolity.i18n.languages import SITE
from frivolity.kit.messages import game_template, site_template

MACHINE_TRANSLATED = ("de", "es", "fr", "ja")
NOTE = "# Machine-translated. No native speaker has reviewed it yet."


def shipped_templates() -> dict[Path, Catalog]:
    rulesets = map(load_ruleset, all_games())
    by_folder = defaultdict(list)
    for ruleset in rulesets:
        if ruleset.folder.is_relative_to(SITE):
            by_folder[ruleset.folder].append(ruleset)
    return {SITE: site_template()} | {it: game_template(it, by_folder[it]) for it in by_folder}


def main() -> None:
    others = {*languages(), *sys.argv[1:]} - {ENGLISH, *MACHINE_TRANSLATED}
    for folder, template in shipped_templates().items():
        update(folder, template, MACHINE_TRANSLATED, NOTE)
        for path in update(folder, template, others):
            if empty := untranslated(path):
                print(f"{path.relative_to(SITE.parent)}: {empty} of {len(template)} to translate")


if __name__ == "__main__":
    main()
