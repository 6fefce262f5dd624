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
from frivolity.runtime.scheduling import Gate
from frivolity.runtime.services import Service
from frivolity.xmpp import disco, login
from frivolity.xmpp.connection import Connection, Permit
from frivolity.xmpp.local import LocalDelivery, LocalMessage
from frivolity.xmpp.markup import PING, bounce, caps, child, tag
from frivolity.xmpp.nodes import Nodes
from frivolity.xmpp.parser import StreamLimits
from frivolity.xmpp.room_checks import RoomChecks
from frivolity.xmpp.rpc import Stats

LOGINS_AT_ONCE = 16
JOINS_AT_ONCE = 16
"""Each join brings bursts, behind which a table that is called after a restart must wait."""

log = Logger()


class ILink(IService):
    """Holds its address for as long as it runs."""

    is_up: bool = Attribute("Whether what is written now goes out. If not, it is dropped.")
    problem: str = Attribute("Why the link is not up, for people.")

    def write(data: bytes) -> None:
        """Send whole stanzas."""

    def is_local(jid: str) -> bool:
        """Whether this address is in this process, and both links are up."""

    def hand_over(jid: str, message: LocalMessage) -> None:
        """Send a call or an answer to a local address, without the server."""


class Endpoint(Protocol):
    role: ClassVar[str]
    jid: str
    is_listed: bool

    def link_up(self) -> None: ...
    def link_down(self) -> None: ...
    def receive(self, stanza: Element, excess: Fault | None) -> None: ...

    def on_call_for_absent(self, jid: str) -> None: ...

    def receive_local(self, message: LocalMessage) -> None: ...


class _LocalSide:
    """What both kinds of link do when they come up and go down, and for their neighbours."""

    endpoint: Endpoint
    _local: LocalDelivery

    def is_local(self, jid: str) -> bool:
        return jid in self._local.receivers and self.endpoint.jid in self._local.receivers

    def hand_over(self, jid: str, message: LocalMessage) -> None:
        self._local.send(jid, message)

    def open(self) -> None:
        if self._local.may_receive(self.endpoint.jid):
            self._local.receivers[self.endpoint.jid] = self.endpoint.receive_local
        self.endpoint.link_up()
        for listener in self._local.on_change:
            listener()

    def close(self) -> None:
        if self._local.receivers.get(self.endpoint.jid) == self.endpoint.receive_local:
            del self._local.receivers[self.endpoint.jid]
        self.endpoint.link_down()
        for listener in self._local.on_change:
            listener()


class Network:
    """Where the addresses of an account, or of a component's domain, get their links."""

    def __init__(
        self,
        clock: IReactorTime,
        stats: Stats,
        local: LocalDelivery,
        limits: StreamLimits,
        is_cluster: bool = False,
    ) -> None:
        self.clock = clock
        self.stats = stats
        self.local = local
        self.limits = limits
        self.joins = Gate(JOINS_AT_ONCE)
        self.logins = Gate(LOGINS_AT_ONCE)
        self.room_checks = RoomChecks(clock, is_cluster)

    def link(self, endpoint: Endpoint) -> ILink:
        raise NotImplementedError


class ClientNetwork(Network):
    def __init__(
        self,
        clock: IReactorTime,
        stats: Stats,
        local: LocalDelivery,
        *,
        domain: str,
        password: str,
        nodes: Nodes,
        ca_file: Path | None,
        limits: StreamLimits,
        permit: Permit | None = None,
    ) -> None:
        super().__init__(clock, stats, local, limits, nodes.is_cluster)
        self.permit = permit or Permit()
        tls = login.tls_options(domain, ca_file)
        self.new_login = partial(
            login.as_client,
            password=password,
            nodes=nodes,
            tls=tls,
            limits=limits,
            failed=set(),
        )

    def link(self, endpoint: Endpoint) -> ILink:
        return ClientLink(self, endpoint)


@implementer(ILink)
class ClientLink(Connection, _LocalSide):
    def __init__(self, network: ClientNetwork, endpoint: Endpoint) -> None:
        # A parlor does not wait in line behind its own tables.
        gate = None if endpoint.is_listed else network.logins
        new_login = partial(network.new_login, endpoint.jid)
        super().__init__(
            endpoint.jid, network.clock, network.stats, new_login, network.permit, gate
        )
        self.endpoint = endpoint
        self._local = network.local

    def came_up(self) -> None:
        # Referees and bots stay unavailable, or the server would tell each of all the others.
        if self.endpoint.is_listed:
            self.write(tag("presence", caps(self.endpoint.role)).encode())
        self.open()

    def went_down(self) -> None:
        self.close()

    def received(self, stanza: Element, excess: Fault | None) -> None:
        self.endpoint.receive(stanza, excess)

    def ping(self) -> None:
        self.write(_ping(self.endpoint.jid))


class ComponentNetwork(Network, Connection):
    """One XEP-0114 connection. As a service, it must run for any of its links to be up."""

    def __init__(
        self,
        clock: IReactorTime,
        stats: Stats,
        local: LocalDelivery,
        *,
        domain: str,
        secret: str,
        nodes: Nodes,
        limits: StreamLimits,
        permit: Permit | None = None,
    ) -> None:
        Network.__init__(self, clock, stats, local, limits, nodes.is_cluster)
        Connection.__init__(
            self,
            domain,
            clock,
            stats,
            lambda: login.as_component(domain, secret, nodes, limits),
            permit or Permit(),
        )
        self.domain = domain
        self._routes: dict[str, ComponentLink] = {}

    def link(self, endpoint: Endpoint) -> ILink:
        return ComponentLink(self, endpoint)

    def attach(self, link: "ComponentLink") -> None:
        self._routes[link.endpoint.jid] = link
        if link.endpoint.is_listed:
            self._routes[jids.bare(link.endpoint.jid)] = link

    def detach(self, link: "ComponentLink") -> None:
        for jid in (link.endpoint.jid, jids.bare(link.endpoint.jid)):
            if self._routes.get(jid) is link:
                del self._routes[jid]

    def came_up(self) -> None:
        for link in self._links():
            with log.failuresHandled("{jid} could not come up", jid=link.endpoint.jid):
                link.open()

    def went_down(self) -> None:
        for link in self._links():
            with log.failuresHandled("{jid} could not go down", jid=link.endpoint.jid):
                link.close()

    def received(self, stanza: Element, excess: Fault | None) -> None:
        to, sender, kind = stanza.get("to", ""), stanza.get("from"), stanza.get("type")
        if to not in self._routes and kind == "set" and (owner := self._routes.get(jids.bare(to))):
            owner.endpoint.on_call_for_absent(to)
        if link := self._routes.get(to):
            link.endpoint.receive(stanza, excess)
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

    def _links(self) -> list["ComponentLink"]:
        return [each for jid, each in self._routes.items() if jid == each.endpoint.jid]


@implementer(ILink)
class ComponentLink(Service, _LocalSide):
    def __init__(self, network: ComponentNetwork, endpoint: Endpoint) -> None:
        self._network = network
        self.endpoint = endpoint
        self._local = network.local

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
        self._network.attach(self)
        if self.is_up:
            self.open()

    def stopService(self) -> None:
        was_up = self.is_up
        super().stopService()
        self._network.detach(self)
        if was_up:
            self.close()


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
