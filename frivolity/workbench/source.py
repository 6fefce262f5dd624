"""A game's files: noticing that they have changed, and importing its rules again."""

import importlib
import inspect
import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from types import ModuleType

from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.runtime.limits import OutOfTime, time_budget
from frivolity.site import game_files
from frivolity.web import files

_IMPORT_SECONDS = 20
_MOST_FILES = 2000
"""A lone module may lie in a folder of any size."""


class Source:
    """While the rules do not load, `error` says why and `ruleset` is the last that did."""

    def __init__(self, name: str) -> None:
        """Raises `UnusableGame`."""
        self.name = name
        self.ruleset = load_ruleset(name)
        self.error: BaseException | None = None
        self.folder = Path(inspect.getfile(self.ruleset.game)).parent
        self.served_folder = game_files.folder_of(name)
        self.stamps = self._stamps()

    def refresh(self) -> None:
        before, self.stamps = self.stamps, self._stamps()
        if self.stamps["rules"] != before["rules"]:
            self._reload()
        if self.stamps != before and not self.error:
            self.served_folder = game_files.folder_of(self.name)

    def _reload(self) -> None:
        old = {name: module for name, module in list(sys.modules.items()) if self._is_own(module)}
        for name, module in old.items():
            del sys.modules[name]
            # Python trusts its cache if the source has the same size and second.
            if cached := getattr(module, "__cached__", None):
                Path(cached).unlink(missing_ok=True)
        importlib.invalidate_caches()
        load_ruleset.cache_clear()
        try:
            with time_budget(_IMPORT_SECONDS):
                self.ruleset, self.error = load_ruleset(self.name), None
        except (UnusableGame, OutOfTime, SystemExit) as error:
            self.error = error.__cause__ or error
            sys.modules.update(old)

    def _is_own(self, module: ModuleType) -> bool:
        """In the game's package, or a lone module beside the game's."""
        name, file = getattr(module, "__name__", ""), getattr(module, "__file__", None)
        parts = self.ruleset.game.__module__.split(".")
        package = parts[:3] if parts[0] == "frivolity" else parts[:1]
        is_beside = bool(file and "." not in name and Path(file).parent == self.folder)
        return name.split(".")[: len(package)] == package or (is_beside and name != "__main__")

    def _stamps(self) -> dict[str, str]:
        """One changes with any Python file, and the other with any file that may be served."""
        rules, page = set(), set()
        for path in islice(self._files(), _MOST_FILES):
            try:
                stat = path.stat()
            except FileNotFoundError:
                continue  # An editor is replacing it.
            if path.suffix == ".py" and not path.name.startswith("test_"):
                rules.add((path, stat.st_mtime_ns, stat.st_size))
            elif files.asset(path.parent, [path.name]):
                page.add((path, stat.st_mtime_ns, stat.st_size))
        return {"rules": str(hash(frozenset(rules))), "page": str(hash(frozenset(page)))}

    def _files(self) -> Iterator[Path]:
        for folder, subfolders, names in os.walk(self.folder):
            subfolders[:] = sorted(
                s for s in subfolders if s[0] not in "._" and s != "node_modules"
            )
            yield from (Path(folder, name) for name in names)
