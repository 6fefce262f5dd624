"""Keeping the cycle collector's pauses rare and short."""

import gc

THRESHOLDS = (2_000, 20, 30)
"""A full pass reads every table and socket. By default one comes every 70,000 new objects."""


def tune_collector() -> None:
    """Call it once the modules are loaded: what exists then is never looked at again."""
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
