from twisted.internet.task import Clock

from frivolity.runtime.scheduling import TurnLimit


def test_a_caller_past_the_limit_waits_behind_others_and_keeps_their_order():
    clock, done = Clock(), []
    turns = TurnLimit(clock, 2)
    for name in ("a1", "a2", "a3", "a4", "a5", "b1"):
        turns.run(name[0], lambda name=name: done.append(name))
    assert done == ["a1", "a2", "b1"]
    clock.advance(0)
    assert done[3:] == ["a3", "a4", "a5"]
    assert not clock.getDelayedCalls()
