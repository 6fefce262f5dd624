from types import SimpleNamespace

from twisted.internet.task import Clock

from frivolity.runtime.scheduling import TurnLimit
from frivolity.xmpp import local


def test_a_caller_past_the_limit_waits_behind_others_and_keeps_their_order():
    clock, done = Clock(), []
    turns = TurnLimit(clock, 2)
    for name in ("a1", "a2", "a3", "a4", "a5", "b1"):
        turns.run(name[0], lambda name=name: done.append(name))
    assert done == ["a1", "a2", "b1"]
    clock.advance(0)
    assert done[3:] == ["a3", "a4", "a5"]
    assert not clock.getDelayedCalls()


def test_long_turns_do_not_hold_a_queue_below_its_rate():
    due, done, now = [], [], [0]
    clock = SimpleNamespace(seconds=lambda: now[0], callLater=lambda _, *call: due.append(call))
    turns = TurnLimit(clock, 1, per_second=50)
    for number in range(20):
        turns.run("a", lambda number=number: done.append(number))
    counts = []
    for seconds in (0.001, 0.199, 0.001):
        now[0] += seconds
        action, *args = due.pop()
        action(*args)
        counts.append(len(done))
    assert (counts, done) == ([2, 12, 13], list(range(13)))


def test_a_burst_of_local_calls_is_delivered_in_order_with_rests_between_its_slices():
    clock, heard = Clock(), []

    def receive(message):
        heard.append((message, round(clock.seconds() / local.SLICE_SECONDS, 2)))
        clock.rightNow += 0.6 * local.SLICE_SECONDS

    (delivery := local.LocalDelivery(clock)).receivers["a@x/y"] = receive
    for number in range(3):
        delivery.send("a@x/y", number)
    clock.advance(0)
    assert heard == [(0, 0), (1, 0.6)]
    clock.advance(0.31 * local.SLICE_SECONDS)
    assert heard[2:] == [(2, 1.51)]
