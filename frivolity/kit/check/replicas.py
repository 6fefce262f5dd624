"""Replays in other processes, where strings hash differently and so sets have another order."""

import functools
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout

from frivolity.game import Game
from frivolity.game.ruleset import load_ruleset
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.runtime.limits import time_budget
from frivolity.table.match import Entry, Match, ReplayError

HASH_SEEDS = range(1, 6)
"""Two members have the same order in half of all processes, so one replica would not do."""

_SAME = "the same"


class Replicas(ExitStack):
    """There are none if other processes cannot import the game, as with a local class."""

    def __init__(self, game: type[Game], seconds: float) -> None:
        super().__init__()
        program = f"from {__name__} import serve; serve()"
        name = f"{game.__module__}:{game.__qualname__}"
        self._command = [sys.executable, "-P", "-c", program, name, str(seconds)]
        self.unavailable = False

    @functools.cached_property
    def _processes(self) -> "list[subprocess.Popen[str]]":
        started = [self.enter_context(self._start(seed)) for seed in HASH_SEEDS]
        loaded = [process for process in started if _read(process)]
        self.unavailable = not loaded
        return loaded

    def compare(self, match: Match) -> None:
        request = json.dumps([match.journal, _ending(match)])
        for process in self._processes:
            print(request, file=process.stdin, flush=True)
        for verdict in [_read(process) for process in self._processes]:
            if verdict != _SAME:
                raise Flaw(
                    Kind.REPLAY,
                    f"Replayed in another process, {verdict or 'the game crashes'}. The usual "
                    "cause is the order of a set, or hash(), which change with PYTHONHASHSEED.",
                    "another process",
                )

    def _start(self, seed: int) -> "subprocess.Popen[str]":
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        return subprocess.Popen(
            self._command,
            env=os.environ | {"PYTHONHASHSEED": str(seed), "PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )


def serve() -> None:
    """A replica's life: say when the game has loaded, then give a verdict on each journal."""
    name, seconds = sys.argv[1:]
    replies = sys.stdout
    with redirect_stdout(sys.stderr):
        match = Match(load_ruleset(name), lambda: time_budget(float(seconds)))
        print("loaded", file=replies, flush=True)
        for journal, ending in map(json.loads, sys.stdin):
            try:
                match.restore(Entry(*entry) for entry in journal)
                verdict = _SAME if _ending(match) == ending else "the game has another result"
            except ReplayError as error:
                verdict = str(error)
            print(verdict, file=replies, flush=True)


def _ending(match: Match) -> Sequence[Sequence[str]]:
    return [sorted(place) for place in match.context.result.places] if match.context.result else []


def _read(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    return str(process.stdout.readline()).strip()
