"""Listening ports that end their connections when they close."""

from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.protocol import Factory
from twisted.protocols.policies import WrappingFactory


class Listeners:
    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._ports: list[Any] = []

    def open(self, served: Factory[Any], host: str, port: int) -> None:
        factory = WrappingFactory(served)
        factory.noisy = False
        self._ports.append(self._reactor.listenTCP(port, factory, backlog=512, interface=host))

    def close(self) -> Deferred[Any]:
        ports, self._ports = self._ports, []
        closed = [maybeDeferred(port.stopListening) for port in ports]
        # A connection that is kept alive would go on being served after its port has closed.
        for port in ports:
            for connection in list(port.factory.protocols):
                connection.transport.abortConnection()
        return gatherResults(closed)
