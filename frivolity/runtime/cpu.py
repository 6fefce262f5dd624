"""Processor time that can fairly be charged to a caller."""

import gc
import threading
import time


class _Collections(threading.local):
    seconds = 0.0

    def note(self, phase: str, info: dict[str, int]) -> None:
        if info["generation"] == 2:
            self.seconds += time.thread_time() * (1 if phase == "stop" else -1)


_collections = _Collections()
gc.callbacks.append(_collections.note)


def cpu_seconds() -> float:
    """This thread's, less full garbage collections: their cost is that of all the tables."""
    return time.thread_time() - _collections.seconds
