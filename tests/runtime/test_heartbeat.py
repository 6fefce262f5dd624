import pytest
from twisted.internet.task import Clock

from frivolity.runtime.heartbeat import Heartbeat


def run(heard_at=(), stop_at=None):
    """What a heartbeat of 15 s, with a patience of 10, does in 70 s, and when."""
    clock, done = Clock(), {}
    heartbeat = Heartbeat(
        clock,
        15,
        10,
        lambda: done.update({clock.seconds(): "ping"}),
        lambda: done.update({clock.seconds(): "give up"}),
    )
    for time in heard_at:
        clock.callLater(time, heartbeat.heard)
    if stop_at:
        clock.callLater(stop_at, heartbeat.stop)
    clock.pump([1] * 70)
    return done


@pytest.mark.parametrize(
    ("heard_at", "expected"),
    [
        ([], {15: "ping", 25: "give up"}),
        ([7], {22: "ping", 32: "give up"}),
        ([16, 32, 48, 64], {15: "ping", 31: "ping", 47: "ping", 63: "ping"}),
        (range(10, 70, 10), {}),
    ],
    ids=["gone", "goes later", "only answers", "talks"],
)
def test_only_a_silent_peer_is_pinged(heard_at, expected):
    assert run(heard_at) == expected


def test_a_stopped_heartbeat_does_no_more():
    assert run(stop_at=20) == {15: "ping"}
