"""The ports on which HTTP is served."""

from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.protocols.policies import WrappingFactory
from twisted.web.resource import Resource

from frivolity.config.web import Monitor, WebSettings
from frivolity.web.pages import Site


class Listeners:
    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._ports: list[Any] = []

    def open(self, root: Resource, at: WebSettings | Monitor) -> None:
        factory = WrappingFactory(Site(root, self._reactor))
        factory.noisy = False
        port = self._reactor.listenTCP(at.port, factory, backlog=512, interface=at.host)
        self._ports.append(port)

    def close(self) -> Deferred[Any]:
        ports, self._ports = self._ports, []
        closed = [maybeDeferred(port.stopListening) for port in ports]
        # A connection that is kept alive would go on being served after its port has closed.
        for port in ports:
            for connection in list(port.factory.protocols):
                connection.transport.abortConnection()
        return gatherResults(closed)
