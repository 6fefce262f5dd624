"""Keeping the cycle collector's pauses rare and short."""

import gc
import sys
import time
from itertools import cycle
from typing import Any
from weakref import ref

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from frivolity.runtime.cycles import free_if_dead
from frivolity.runtime.scheduling import jittered

THRESHOLDS = (2000, 3, 2**30)
"""Python takes objects that replace others for growth, so it is left only the young passes."""
YOUNG_SECONDS = 0.1
YOUNG_PASSES = (0, 0, 1)
"""The generations that they read, by turns."""
GROWTH_WHEN_QUIET, GROWTH_WHEN_BUSY = 1.25, 2
"""Of the blocks allocated since the freeze, which are all that a pass reads."""
FEWEST_BLOCKS = 10_000
QUIET_SHARE = 0.2
"""Of the processor, over the last second."""
BLOCKS_EACH = 1000
"""For a table or a player: a few times what most of them need."""
RETIRING_SECONDS = 10
"""For the last work that refers to what has ended."""


class Population:
    """The tables and players in memory. Each is freed by itself, with no full pass."""

    size = 0
    clock: IReactorTime | None = None
    """Without one, they are left to Python."""

    def add(self) -> None:
        self.size += 1

    def retire(self, member: object) -> None:
        self.size -= 1
        self._free_later(ref(member), RETIRING_SECONDS)

    def _free_later(self, member: ref[Any], seconds: float) -> None:
        if self.clock and member() is not None:
            self.clock.callLater(jittered(seconds), self._free, member, seconds)

    def _free(self, member: ref[Any], waited: float) -> None:
        free_if_dead(member)
        self._free_later(member, 4 * waited)


population = Population()


class YoungPasses:
    """Python begins one by allocations less deallocations, so replacements pile up without bound.

    A move replaces some fifty objects: with 5,000 browsers, a pass would find 150,000 waiting.
    """

    def __init__(self) -> None:
        self._generations = cycle(YOUNG_PASSES)

    def make_one(self) -> None:
        gc.collect(next(self._generations))


class FullPasses:
    """One reads every table and socket, so it waits for growth that they do not explain."""

    def __init__(self) -> None:
        self._frozen = sys.getallocatedblocks()
        self._blocks = FEWEST_BLOCKS
        self._cpu = time.process_time()

    def each_second(self) -> None:
        is_quiet = time.process_time() - self._cpu < QUIET_SHARE
        growth = GROWTH_WHEN_QUIET if is_quiet else GROWTH_WHEN_BUSY
        allowed = max(growth * self._blocks, BLOCKS_EACH * population.size)
        if sys.getallocatedblocks() - self._frozen > allowed:
            gc.collect()
            self._blocks = max(sys.getallocatedblocks() - self._frozen, FEWEST_BLOCKS)
        self._cpu = time.process_time()


class Pauses:
    longest = 0.0
    """The seconds for which a pass of any kind has stopped the process."""
    _began = 0.0

    def note(self, phase: str, info: dict[str, int]) -> None:
        if phase == "start":
            self._began = time.monotonic()
        else:
            self.longest = max(self.longest, time.monotonic() - self._began)


pauses = Pauses()


def tune_collector(reactor: Any) -> None:
    """Call it once the modules are loaded: what exists then is never looked at again."""
    gc.freeze()
    gc.callbacks.append(pauses.note)
    population.clock = reactor
    gc.set_threshold(*THRESHOLDS)
    for seconds, step in [(YOUNG_SECONDS, YoungPasses().make_one), (1, FullPasses().each_second)]:
        loop = LoopingCall(step)
        loop.clock = reactor
        loop.start(seconds, now=False)
