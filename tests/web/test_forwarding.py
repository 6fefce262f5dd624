"""The pipe by which a connection is passed on to another host, on a fake clock."""

import pytest
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from frivolity.web.forwarding import STALL_SECONDS, _Pipe


class Transport(StringTransport):
    def setTcpNoDelay(self, is_on):
        pass


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def ends(clock):
    near, far = _Pipe(set(), clock), _Pipe(set(), clock)
    for end, other in ((near, far), (far, near)):
        end.makeConnection(Transport())
        end.join(other)
    return near, far


def test_a_slow_reader_holds_up_the_far_host_and_one_that_has_stopped_is_dropped(ends, clock):
    near, far = ends
    near.transport.producer.pauseProducing()
    assert far.transport.producerState == "paused"
    clock.advance(STALL_SECONDS - 1)
    near.transport.producer.resumeProducing()
    clock.advance(STALL_SECONDS)
    assert far.transport.producerState == "producing" and not near.transport.disconnected
    near.transport.producer.pauseProducing()
    clock.advance(STALL_SECONDS)
    assert near.transport.disconnected


def test_the_last_of_an_answer_waits_only_so_long_to_be_read(ends, clock):
    near, far = ends
    far.dataReceived(b"bye")
    far.connectionLost()
    assert near.transport.value() == b"bye" and near.transport.disconnecting
    assert not near.transport.disconnected
    clock.advance(STALL_SECONDS)
    assert near.transport.disconnected
    near.connectionLost()
    assert not clock.getDelayedCalls()
