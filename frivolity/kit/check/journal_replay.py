"""A second copy of the game, which is given nothing but the journal, as after a restart."""

import cProfile
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from frivolity.game.game import Told
from frivolity.game.ruleset import Ruleset
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.protocol.errors import Fault, Refusal
from frivolity.runtime.limits import time_budget
from frivolity.table.match import Entry, Match, ReplayError, RulesetError

_SLOWDOWN = 20
"""How many times longer a move may take while every call in it is watched."""

_GLOBAL_RANDOM = random.choice.__self__  # type: ignore[attr-defined]
_CLOCKS = {"datetime.now", "datetime.utcnow", "datetime.today", "date.today"} | {
    f"{name}{unit}"
    for name in ("time", "monotonic", "perf_counter", "process_time")
    for unit in ("", "_ns")
}


class JournalReplay:
    """A replay made at once would read nearly the same time, so the reading itself is caught."""

    def __init__(self, ruleset: Ruleset, seconds: float) -> None:
        self.match = Match(ruleset, self._watched, tracks_positions=False)
        self._seconds = seconds * _SLOWDOWN
        self._caught: Flaw | None = None

    def follow(self, entry: Entry) -> list[Told]:
        try:
            told = self.match.play(entry)
        except (Refusal, Fault, RulesetError, ReplayError) as error:
            failed = f"On a replay, the last step fails with {error.__cause__ or error!r}."
            raise self._caught or Flaw(Kind.REPLAY, failed) from error
        if self._caught:
            raise self._caught
        if self.match.journal[-1].digest != entry.digest:
            said = ", ".join(repr(each.call) for each in told) or "nothing"
            raise Flaw(Kind.REPLAY, f"On a replay, the last step says something else: {said}.")
        # With the live game's marks, against which the replicas check each position.
        self.match.journal[-1] = entry
        return told

    @contextmanager
    def _watched(self) -> Iterator[None]:
        previous = sys.getprofile()
        with time_budget(self._seconds):
            sys.setprofile(self._on_call)
            try:
                yield
            finally:
                # What `getprofile` gives for a profiler in C is not a hook that can be set again.
                if isinstance(previous, cProfile.Profile):
                    sys.setprofile(None)
                    previous.enable()
                else:
                    sys.setprofile(previous)

    def _on_call(self, frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call":
            return
        if called.__qualname__ in _CLOCKS:
            self._report(frame, "read the real clock")
        elif getattr(called, "__self__", None) is _GLOBAL_RANDOM:
            self._report(frame, "drew from the global `random`")
        elif called.__qualname__ == "urandom":
            self._report(frame, "drew from the system's randomness")

    def _report(self, frame: FrameType, action: str) -> None:
        while frame.f_back and frame.f_globals.get("__name__") in ("random", "secrets", "uuid"):
            frame = frame.f_back
        if not self._caught and frame.f_globals.get("__name__") != "logging":
            place = traceback.format_stack(frame, limit=1)[0].rstrip()
            text = f"The rules {action}, so a replay can differ.\n{place}"
            self._caught = Flaw(Kind.REPLAY, text, place)
