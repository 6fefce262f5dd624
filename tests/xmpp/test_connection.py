from itertools import pairwise

from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.words.protocols.jabber.component import ConnectComponentAuthenticator
from twisted.words.protocols.jabber.xmlstream import NS_STREAMS, Authenticator

from frivolity.runtime.scheduling import Gate
from frivolity.xmpp.links import ComponentNetwork
from frivolity.xmpp.local import LocalDelivery
from frivolity.xmpp.nodes import Nodes
from frivolity.xmpp.parser import StreamLimits
from frivolity.xmpp.rpc import Stats
from frivolity.xmpp.stream import Stream
from tests.host.rig import Wire


def connection(clock, attempts):
    def new_login():
        attempts.append((clock.seconds(), Wire()))
        return attempts[-1][1]

    link = ComponentNetwork(
        clock,
        Stats(),
        LocalDelivery(clock),
        domain="games.test",
        secret="",
        nodes=Nodes(("", 0)),
        limits=StreamLimits(),
    )
    link._new_login = new_login
    link.startService()
    return link


def test_it_tries_for_ever_with_waits_that_grow_to_a_cap_and_vary():
    clock, attempts = Clock(), []
    link = connection(clock, attempts)
    for _ in range(100):
        attempts[-1][1].ended("refused")
        (retry,) = clock.getDelayedCalls()
        clock.advance(retry.getTime() - clock.seconds())
    waits = [after[0] - before[0] for before, after in pairwise(attempts)]
    assert waits[0] <= 0.25
    assert all(7.4 <= wait <= 15 for wait in waits[10:])
    assert len({round(wait, 6) for wait in waits}) > 90
    assert link.problem == "refused"


def test_a_silent_connection_is_pinged_and_then_cut():
    clock, attempts = Clock(), []
    link = connection(clock, attempts)
    wire = attempts[0][1]
    wire.succeeded(wire)
    clock.advance(90)
    assert wire.sent.pop().find("ping") is not None
    wire.on_input()
    clock.pump([30, 90])
    assert link.is_up
    clock.advance(30)
    assert (link.is_up, link.problem) == (False, "the server did not answer a ping")


def test_a_login_is_not_finished_once_its_permit_has_lapsed():
    stream = Stream(ConnectComponentAuthenticator("a", "b"), StreamLimits())
    transport = StringTransport()
    transport.setTcpNoDelay = lambda _: None
    stream.makeConnection(transport)
    stream.may_log_in = lambda: False
    stream.dataReceived(f"<stream:stream xmlns:stream='{NS_STREAMS}' id='1'>".encode())
    assert b"<stream:stream" in transport.value() and b"handshake" not in transport.value()
    assert stream.trouble == "another host may have taken over"


def test_a_login_that_hangs_is_given_up():
    clock, attempts = Clock(), []
    connection(clock, attempts)
    clock.pump([30, 1])
    assert len(attempts) == 2


def test_output_that_the_server_does_not_take_is_bounded():
    stream = Stream(Authenticator(), StreamLimits(queued_bytes=100))
    stream.transport = StringTransport()
    stream.write(b"x" * 500)
    stream.pauseProducing()
    stream.write(b"x" * 100)
    assert not stream.transport.disconnecting
    stream.write(b"x")
    assert stream.transport.disconnecting
    assert stream.trouble == "limit queued_bytes (100) reached"


def test_a_gate_admits_in_order_and_forgets_those_who_leave():
    gate, inside = Gate(2), []
    for name in "abcde":
        gate.queue(name, lambda name=name: inside.append(name))
    gate.leave("c")
    assert inside == ["a", "b"]
    gate.leave("a")
    gate.leave("a")
    assert inside == ["a", "b", "d"]
