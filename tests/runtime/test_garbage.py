import gc
from types import SimpleNamespace
from weakref import ref

import pytest
from twisted.internet.task import Clock

from frivolity.runtime import garbage
from frivolity.runtime.services import MultiService


@pytest.fixture
def passes(monkeypatch):
    """Takes each second's thousands of blocks and share of CPU. Returns the blocks at each pass."""

    def run(seconds, frozen, population=0):
        now, found = SimpleNamespace(new=0, cpu=0.0), []
        sys = SimpleNamespace(getallocatedblocks=lambda: frozen + 1000 * now.new)
        monkeypatch.setattr(garbage, "sys", sys)
        monkeypatch.setattr(garbage, "time", SimpleNamespace(process_time=lambda: now.cpu))
        monkeypatch.setattr(garbage, "gc", SimpleNamespace(collect=lambda: found.append(now.new)))
        monkeypatch.setattr(garbage.population, "size", population)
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


def test_growth_that_tables_and_players_explain_brings_no_pass(passes):
    assert passes([(100, 0), (900, 0), (1001, 0.9)], 0, population=1000) == [1001]


def test_replacements_do_not_pile_up_for_one_long_pass():
    young_passes, kept = garbage.YoungPasses(), [[] for _ in range(30_000)]
    gc.collect()
    for start in range(0, len(kept), 1000):
        for index in range(start, start + 1000):
            kept[index] = [index]
        young_passes.make_one()
        assert len(gc.get_objects(0)) + len(gc.get_objects(1)) < 4000


@pytest.fixture
def retire():
    """Returns the clock of a population in which nothing else collects."""
    population = garbage.Population()
    population.clock = Clock()
    gc.disable()
    yield lambda member: population.retire(member) or population.clock
    gc.enable()


class Part(MultiService):
    __module__ = "frivolity.made_up"


def family():
    parent, child = Part(), Part()
    child.setServiceParent(parent)
    child.tell = parent.stopService
    return parent, child


def test_what_has_retired_is_freed_and_what_it_shared_is_untouched(retire):
    (parent, child), (shared, its_child) = family(), family()
    child.shared, parts = shared, [ref(parent), ref(child)]
    clock = retire(parent)
    del parent, child
    clock.advance(garbage.RETIRING_SECONDS)
    assert [each() for each in parts] == [None, None] and not clock.getDelayedCalls()
    assert its_child.parent is shared


@pytest.mark.parametrize("holder", [lambda it: it, lambda it: [it.tell], lambda it: lambda: it])
def test_it_stays_whole_for_as_long_as_anything_holds_a_part(retire, holder):
    parent, child = family()
    held, whole, clock = holder(child), ref(parent), retire(parent)
    del parent, child
    clock.pump([garbage.RETIRING_SECONDS] * 5)
    assert whole().services[0].parent is whole()
    del held
    clock.advance(16 * garbage.RETIRING_SECONDS)
    assert whole() is None
