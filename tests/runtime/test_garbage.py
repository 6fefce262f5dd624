from types import SimpleNamespace

from frivolity.runtime import garbage


def test_a_full_pass_waits_for_growth_and_for_a_lull_but_not_for_ever(monkeypatch):
    now, passes = SimpleNamespace(blocks=100, cpu=0.0), []
    monkeypatch.setattr(garbage, "sys", SimpleNamespace(getallocatedblocks=lambda: now.blocks))
    monkeypatch.setattr(garbage, "time", SimpleNamespace(process_time=lambda: now.cpu))
    monkeypatch.setattr(garbage, "gc", SimpleNamespace(collect=lambda: passes.append(now.blocks)))
    full_passes = garbage.FullPasses()
    for now.blocks, share in [(120, 0), (190, 0.9), (195, 0), (380, 0.9), (400, 0.9), (400, 0)]:
        now.cpu += share
        full_passes.each_second()
    assert passes == [195, 400]
