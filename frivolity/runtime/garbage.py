"""Keeping the cycle collector's pauses rare and short."""

import gc
import sys
import time
from typing import Any

from twisted.internet.task import LoopingCall

THRESHOLDS = (700, 5, 2**30)
"""Python takes objects that replace others for growth, so it is left only the young passes."""
GROWTH_WHEN_QUIET, GROWTH_WHEN_BUSY = 1.25, 2
"""Of the blocks allocated since the freeze, which are all that a pass reads."""
FEWEST_BLOCKS = 10_000
QUIET_SHARE = 0.2
"""Of the processor, over the last second."""


class FullPasses:
    """One reads every table and socket, so it waits for the heap to grow, and for a lull."""

    def __init__(self) -> None:
        self._frozen = sys.getallocatedblocks()
        self._blocks = FEWEST_BLOCKS
        self._cpu = time.process_time()

    def each_second(self) -> None:
        is_quiet = time.process_time() - self._cpu < QUIET_SHARE
        growth = GROWTH_WHEN_QUIET if is_quiet else GROWTH_WHEN_BUSY
        if sys.getallocatedblocks() - self._frozen > growth * self._blocks:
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
    gc.set_threshold(*THRESHOLDS)
    loop = LoopingCall(FullPasses().each_second)
    loop.clock = reactor
    loop.start(1, now=False)
