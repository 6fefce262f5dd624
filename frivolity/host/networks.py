"""From an account's settings to the network that it is on."""

from twisted.internet.interfaces import IReactorTime

from frivolity.config.basics import Account, Limits, Server
from frivolity.config.host import Component, Config
from frivolity.host.embedded.folder import ServerFolder
from frivolity.protocol import jids
from frivolity.xmpp.connection import Permit
from frivolity.xmpp.links import ClientNetwork, ComponentNetwork, Network
from frivolity.xmpp.local import LocalDelivery
from frivolity.xmpp.nodes import Nodes
from frivolity.xmpp.parser import StreamLimits
from frivolity.xmpp.rpc import Stats


class Networks:
    def __init__(self, config: Config, clock: IReactorTime) -> None:
        self.stats = Stats()
        self.permit = Permit()
        self.local = LocalDelivery(clock)
        self.component: ComponentNetwork | None = None
        """A service, for the host to run."""
        self._config = config
        self._clock = clock
        self._embedded = ServerFolder(config.state_dir)
        if component := config.component:
            self.component = ComponentNetwork(
                clock,
                self.stats,
                self.local,
                domain=component.domain,
                secret=component.secret or self._embedded.secret_for(component.domain),
                nodes=_nodes(component),
                limits=_stream_limits(config.limits),
                permit=self.permit,
            )

    def of(self, account: Account) -> Network:
        """An account on the embedded server with no password has the one that was made for it."""
        if self.component and self._config.is_on_component(account.jid):
            return self.component
        server, password = self._embedded.login(self._config, account)
        return ClientNetwork(
            self._clock,
            self.stats,
            self.local,
            domain=jids.domain(account.jid),
            password=password,
            nodes=_nodes(server),
            ca_file=server.ca_file,
            limits=_stream_limits(account.limits),
            permit=self.permit,
        )


def _nodes(server: Server | Component) -> Nodes:
    return Nodes(*((each.host, each.port) for each in (server, *server.fallbacks)))


def _stream_limits(limits: Limits) -> StreamLimits:
    return StreamLimits(limits.stanza_bytes, limits.stanza_depth, limits.queued_bytes)
