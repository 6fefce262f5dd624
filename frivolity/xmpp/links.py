"""An address on the network, by either of two means: a login of its own, or a shared component."""

from functools import partial
from pathlib import Path
from typing import ClassVar, Protocol
from xml.etree.ElementTree import Element

from twisted.application.service import IService
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from zope.interface import Attribute, implementer

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.runtime.pacing import Gate
from frivolity.runtime.services import Service
from frivolity.xmpp import disco, login
from frivolity.xmpp.connection import Connection
from frivolity.xmpp.markup import PING, bounce, caps, child, tag
from frivolity.xmpp.parser import StreamLimits
from frivolity.xmpp.stats import Stats

LOGINS_AT_ONCE = 16
JOINS_AT_ONCE = 64

log = Logger()


class ILink(IService):
    """Holds its address for as long as it runs."""

    is_up: bool = Attribute("Whether what is written now goes out. If not, it is dropped.")
    problem: str = Attribute("Why the link is not up, for people.")

    def write(data: bytes) -> None:
        """Send whole stanzas."""


class Endpoint(Protocol):
    role: ClassVar[str]
    jid: str
    is_listed: bool

    def link_up(self) -> None: ...
    def link_down(self) -> None: ...
    def receive(self, stanza: Element, excess: Fault | None) -> None: ...


class Network:
    """Where the addresses of an account, or of a component's domain, get their links."""

    def __init__(self, clock: IReactorTime, stats: Stats) -> None:
        self.clock = clock
        self.stats = stats
        self.joins = Gate(JOINS_AT_ONCE)

    def link(self, endpoint: Endpoint) -> ILink:
        raise NotImplementedError


class ClientNetwork(Network):
    def __init__(
        self,
        clock: IReactorTime,
        stats: Stats,
        *,
        domain: str,
        password: str,
        host: str,
        port: int,
        ca_file: Path | None,
        limits: StreamLimits,
    ) -> None:
        super().__init__(clock, stats)
        self.logins = Gate(LOGINS_AT_ONCE)
        tls = login.tls_options(domain, ca_file)
        self.new_login = partial(
            login.as_client,
            password=password,
            host=host,
            port=port,
            tls=tls,
            limits=limits,
            failed=set(),
        )

    def link(self, endpoint: Endpoint) -> ILink:
        return ClientLink(self, endpoint)


@implementer(ILink)
class ClientLink(Connection):
    def __init__(self, network: ClientNetwork, endpoint: Endpoint) -> None:
        # A parlor does not wait in line behind its own tables.
        gate = None if endpoint.is_listed else network.logins
        new_login = partial(network.new_login, endpoint.jid)
        super().__init__(endpoint.jid, network.clock, network.stats, new_login, gate)
        self._endpoint = endpoint

    def came_up(self) -> None:
        # Referees and bots stay unavailable, or the server would tell each of all the others.
        if self._endpoint.is_listed:
            self.write(tag("presence", caps(self._endpoint.role)).encode())
        self._endpoint.link_up()

    def went_down(self) -> None:
        self._endpoint.link_down()

    def received(self, stanza: Element, excess: Fault | None) -> None:
        self._endpoint.receive(stanza, excess)

    def ping(self) -> None:
        self.write(_ping(self._endpoint.jid))


class ComponentNetwork(Network, Connection):
    """One XEP-0114 connection. As a service, it must run for any of its links to be up."""

    def __init__(
        self,
        clock: IReactorTime,
        stats: Stats,
        *,
        domain: str,
        secret: str,
        host: str,
        port: int,
        limits: StreamLimits,
    ) -> None:
        Network.__init__(self, clock, stats)
        Connection.__init__(
            self,
            domain,
            clock,
            stats,
            lambda: login.as_component(domain, secret, host, port, limits),
        )
        self.domain = domain
        self._routes: dict[str, Endpoint] = {}

    def link(self, endpoint: Endpoint) -> ILink:
        return ComponentLink(self, endpoint)

    def attach(self, endpoint: Endpoint) -> None:
        self._routes[endpoint.jid] = endpoint
        if endpoint.is_listed:
            self._routes[jids.bare(endpoint.jid)] = endpoint

    def detach(self, endpoint: Endpoint) -> None:
        for jid in (endpoint.jid, jids.bare(endpoint.jid)):
            if self._routes.get(jid) is endpoint:
                del self._routes[jid]

    def came_up(self) -> None:
        for endpoint in self._endpoints():
            with log.failuresHandled("{jid} could not come up", jid=endpoint.jid):
                endpoint.link_up()

    def went_down(self) -> None:
        for endpoint in self._endpoints():
            with log.failuresHandled("{jid} could not go down", jid=endpoint.jid):
                endpoint.link_down()

    def received(self, stanza: Element, excess: Fault | None) -> None:
        to, sender, kind = stanza.get("to", ""), stanza.get("from"), stanza.get("type")
        if endpoint := self._routes.get(to):
            endpoint.receive(stanza, excess)
        elif not (sender and jids.is_valid(to) and jids.domain(to) == self.domain):
            # Prosody hands back what it cannot route. An answer in that name would end the stream.
            pass
        elif (to, stanza.tag, kind) == (self.domain, "iq", "get") and (
            (payload := _about_the_domain(stanza)) is not None
        ):
            answer = tag("iq", payload, type="result", id=stanza.get("id"), from_=to, to=sender)
            self.write(answer.encode())
        elif kind in (None, "get", "set", "groupchat"):
            # This is also how a room learns that an occupant has not outlived a crash.
            self.write(bounce(stanza, "service-unavailable").encode())

    def ping(self) -> None:
        self.write(_ping(self.domain))

    def _endpoints(self) -> list[Endpoint]:
        return [each for jid, each in self._routes.items() if jid == each.jid]


@implementer(ILink)
class ComponentLink(Service):
    def __init__(self, network: ComponentNetwork, endpoint: Endpoint) -> None:
        self._network = network
        self._endpoint = endpoint

    @property
    def is_up(self) -> bool:
        return bool(self.running) and self._network.is_up

    @property
    def problem(self) -> str:
        return self._network.problem if self.running else "logged out"

    def write(self, data: bytes) -> None:
        if self.running:
            self._network.write(data)

    def startService(self) -> None:
        super().startService()
        self._network.attach(self._endpoint)
        if self.is_up:
            self._endpoint.link_up()

    def stopService(self) -> None:
        was_up = self.is_up
        super().stopService()
        self._network.detach(self._endpoint)
        if was_up:
            self._endpoint.link_down()


def _about_the_domain(iq: Element) -> str | None:
    """It lists no addresses: which parlors are public is for the bookkeeper to say."""
    if child(iq, "ping", PING) is not None:
        return ""
    if len(iq) and iq[0].get("node"):
        return None
    if child(iq, "query", disco.ITEMS) is not None:
        return disco.encode_items((), None)
    if child(iq, "query", disco.INFO) is not None:
        identity = tag("identity", category="component", type="generic", name="Frivolity")
        features = (tag("feature", var=each) for each in (disco.INFO, disco.ITEMS, PING))
        return tag("query", identity, *features, xmlns=disco.INFO)
    return None


def _ping(sender: str) -> bytes:
    """To our own domain: a client's server answers, and a component's sends it back to us."""
    ping = tag("ping", xmlns=PING)
    return tag("iq", ping, type="get", id="ping", from_=sender, to=jids.domain(sender)).encode()
