"""Finding the server by its SRV records, and reading its refusals. All of it is on loopback."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred, succeed
from twisted.internet.protocol import Factory, Protocol
from twisted.names import client, dns
from twisted.python.failure import Failure
from twisted.words.protocols.jabber.sasl import SASLAuthError

from frivolity.protocol import jids
from frivolity.xmpp import login
from frivolity.xmpp.connection import NOT_YET
from frivolity.xmpp.stream import Stream
from tests.wire.guest import until
from tests.wire.world import free_ports

pytestmark = pytest.mark.parametrize("mode", ["client"])


class Resolver:
    """Lists these ports on 127.0.0.1, best first."""

    def __init__(self, *ports):
        records = [dns.Record_SRV(rank, 0, port, "127.0.0.1") for rank, port in enumerate(ports)]
        self.answers = [dns.RRHeader(type=dns.SRV, payload=each) for each in reversed(records)]

    def lookupService(self, name, timeout=None):
        assert name == "_xmpp-client._tcp.localhost"
        return succeed((self.answers, [], []))


@pytest.fixture
def failing_server():
    """Starts a server that answers every stream with this error, and returns its port."""
    listening = []

    def start(error):
        class Failing(Protocol):
            def dataReceived(self, data):
                self.transport.write(
                    b"<stream:stream xmlns:stream='http://etherx.jabber.org/streams' version='1.0'"
                    b" xmlns='jabber:client'><stream:error>%s</stream:error>" % error
                )
                self.transport.loseConnection()

        listening.append(reactor.listenTCP(0, Factory.forProtocol(Failing), interface="127.0.0.1"))
        return listening[-1].getHost().port

    yield start
    for each in listening:
        each.stopListening()


async def link_by(world, **server):
    parlor = world.parlor("rps", server={"ca_file": str(world.server.certificate), **server})
    host = await world.run_host(world.write_config(parlors=[parlor]), wait=False)
    link = host.supervisor.by_account[jids.bare(parlor["jid"])].link
    await until(lambda: link.problem != NOT_YET)
    return link


@ensureDeferred
async def test_the_first_login_goes_past_srv_targets_that_are_down(world, monkeypatch):
    monkeypatch.setattr(client, "theResolver", Resolver(*free_ports(2), world.server.port))
    assert (await link_by(world)).is_up


@ensureDeferred
async def test_a_target_that_gives_no_login_is_passed_over(world, monkeypatch, failing_server):
    broken = failing_server(b"<system-shutdown xmlns='urn:ietf:params:xml:ns:xmpp-streams'/>")
    monkeypatch.setattr(client, "theResolver", Resolver(broken, world.server.port))
    link = await link_by(world)
    assert "system-shutdown" in link.problem
    await until(lambda: link.is_up)


@ensureDeferred
async def test_when_every_target_has_failed_all_are_tried_again(private_world, monkeypatch):
    server = private_world.server
    monkeypatch.setattr(client, "theResolver", Resolver(server.port, *free_ports(1)))
    server.kill()
    link = await link_by(private_world)
    assert "refused" in link.problem
    server.start()
    await until(lambda: link.is_up)


@ensureDeferred
async def test_a_redirection_is_reported_and_not_followed(world, failing_server):
    other = f"127.0.0.1:{world.server.port}"
    error = f"<see-other-host xmlns='urn:ietf:params:xml:ns:xmpp-streams'>{other}</see-other-host>"
    link = await link_by(world, host="127.0.0.1", port=failing_server(error.encode()))
    assert link.problem.startswith(f"the server redirects to '{other}'")


@pytest.mark.parametrize(
    ("condition", "is_final"), [("not-authorized", True), ("temporary-auth-failure", False)]
)
def test_a_temporary_failure_is_not_a_wrong_password(mode, condition, is_final):
    problem = login._explain(Failure(SASLAuthError(condition)))
    assert (condition in problem, problem.startswith(login.REFUSED)) == (True, is_final)


@ensureDeferred
async def test_a_call_is_answered_from_the_moment_that_the_server_knows_the_address(
    world, monkeypatch
):
    def hold_the_address(stream, data):
        if b"<jid>late@localhost/desk</jid>" in data:
            stream.transport.pauseProducing()
            held.append((stream, data))
        else:
            receive(stream, data)

    caller, held, receive = await world.player(), [], Stream.dataReceived
    monkeypatch.setattr(Stream, "dataReceived", hold_the_address)
    logging_in = Deferred.fromCoroutine(world.player("late@localhost/desk"))
    [(stream, data)] = await until(lambda: held)
    asking = Deferred.fromCoroutine(caller.info_of("late@localhost/desk"))
    await caller.ping("localhost")  # By its answer, the call has been passed on.
    receive(stream, data)
    stream.transport.resumeProducing()
    await logging_in
    assert await asking
