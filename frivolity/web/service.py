"""The listeners, and what is served on each."""

# mypy: allow-untyped-calls

from typing import Any

from autobahn.twisted.resource import WebSocketResource
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.logger import Logger
from twisted.protocols.policies import WrappingFactory
from twisted.web.resource import Resource

from frivolity.config.host import Config
from frivolity.host.host import Host
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.preflight import require_free_port
from frivolity.runtime.services import Service
from frivolity.web.gateway import Gateway
from frivolity.web.monitoring import Health, Metrics
from frivolity.web.names import Names
from frivolity.web.pages import Bare, Pages, Site
from frivolity.web.signing_in import SignIn, SignOut
from frivolity.web.sockets import Sockets

ANNOUNCE_WITHIN = 15

log = Logger()


def preflight(config: Config) -> None:
    assert config.web
    require_free_port(config.web.host, config.web.port, "web.port")
    if monitor := config.web.monitor:
        require_free_port(monitor.host, monitor.port, "web.monitor.port")
    Names(config.state_dir).close()


class Web(Service):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._announcement = Alarm(host.reactor)

    def startService(self) -> None:
        super().startService()
        host = self._host
        gateway = self.gateway = Gateway(host)
        settings = gateway.settings
        self._sockets = Sockets(gateway)
        self._metrics = Metrics(host, self._sockets)

        public = Pages(gateway)
        public.putChild(b"socket", WebSocketResource(self._sockets))
        public.putChild(b"sign-in", SignIn(gateway))
        public.putChild(b"sign-out", SignOut(gateway))
        public.putChild(b"healthz", Health(host))
        self._ports = [self._listen(public, settings.host, settings.port)]
        if settings.monitor:
            private = Bare()
            private.putChild(b"healthz", Health(host))
            private.putChild(b"metrics", self._metrics)
            self._ports.append(self._listen(private, settings.monitor.host, settings.monitor.port))
        else:
            public.putChild(b"metrics", self._metrics)
        self._announce(host.reactor.seconds() + ANNOUNCE_WITHIN)

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        closed = [maybeDeferred(port.stopListening) for port in self._ports]
        self._sockets.hang_up()
        # A connection that is kept alive would go on being served after its port has closed.
        for port in self._ports:
            for connection in list(port.factory.protocols):
                connection.transport.abortConnection()
        self._metrics.stop()
        self._announcement.cancel()
        return gatherResults([*closed, self.gateway.close()])

    def _announce(self, deadline: float) -> None:
        """Wait for the logins, so that the address ends the start-up's log and works at once."""
        host = self._host
        is_up = all(each.link.is_up for each in host.tenants.values())
        if is_up or host.reactor.seconds() > deadline:
            log.info("==> Play at {url} <==", url=self.gateway.door.url)
        else:
            self._announcement.set(0.25, lambda: self._announce(deadline))

    def _listen(self, root: Resource, interface: str, port: int) -> Any:
        reactor = self._host.reactor
        factory = WrappingFactory(Site(root, reactor))
        factory.noisy = False
        return reactor.listenTCP(port, factory, backlog=512, interface=interface)
