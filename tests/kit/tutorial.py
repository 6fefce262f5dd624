"""The tutorial's listings, by the file that is named above each."""

import re
from pathlib import Path

TEXT = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()
LISTINGS = dict(re.findall(r"`(noughts/\S+)`:\n\n```\w+\n(.*?)```", TEXT, re.DOTALL))
RULES = "noughts/src/noughts/rules.py"


def copy(folder, *paths):
    for path in paths:
        (folder / path).write_text(LISTINGS[path])
