import gc
from types import SimpleNamespace

import pytest

from frivolity.runtime import limits


@pytest.fixture
def clock(monkeypatch):
    """This thread's processor time, of which each collection takes 5 s."""

    def collecting(phase, info):
        clock.seconds += 5 * (phase == "start")

    clock = SimpleNamespace(seconds=0)
    gc.disable()
    gc.callbacks.append(collecting)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "time", SimpleNamespace(thread_time=lambda: clock.seconds))
        patch.setattr(limits._collections, "seconds", 0)
        yield clock
    gc.callbacks.remove(collecting)
    gc.enable()


def test_a_full_collection_is_charged_to_nobody_and_other_work_is(clock):
    gc.collect()
    assert (clock.seconds, limits.cpu_seconds()) == (5, 0)
    clock.seconds += 2
    assert limits.cpu_seconds() == 2
    gc.collect(generation=1)
    assert limits.cpu_seconds() == 7
