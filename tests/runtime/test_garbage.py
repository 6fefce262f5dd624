from types import SimpleNamespace

import pytest

from frivolity.runtime import garbage


@pytest.fixture
def passes(monkeypatch):
    """Takes each second's thousands of blocks and share of CPU. Returns the blocks at each pass."""

    def run(seconds, frozen):
        now, found = SimpleNamespace(new=0, cpu=0.0), []
        sys = SimpleNamespace(getallocatedblocks=lambda: frozen + 1000 * now.new)
        monkeypatch.setattr(garbage, "sys", sys)
        monkeypatch.setattr(garbage, "time", SimpleNamespace(process_time=lambda: now.cpu))
        monkeypatch.setattr(garbage, "gc", SimpleNamespace(collect=lambda: found.append(now.new)))
        full_passes = garbage.FullPasses()
        for now.new, share in seconds:
            now.cpu += share
            full_passes.each_second()
        return found

    return run


@pytest.mark.parametrize("frozen", [0, 400_000])
def test_a_full_pass_waits_for_growth_and_for_a_lull_but_not_for_ever(passes, frozen):
    seconds = [(100, 0), (120, 0), (190, 0.9), (195, 0), (380, 0.9), (400, 0.9), (400, 0)]
    assert passes(seconds, frozen) == [100, 195, 400]


def test_a_nearly_empty_heap_is_not_read_at_each_small_growth(passes):
    assert passes([(1, 0), (4, 0), (12, 0), (19, 0.9), (21, 0.9)], 400_000) == [21]
