"""Listening ports that end their connections when they close."""

import socket
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.protocol import Factory
from twisted.protocols.policies import WrappingFactory

from frivolity.runtime.workers import Inbox, Worker

BACKLOG = 512


class Listeners:
    def __init__(self, reactor: Any, worker: Worker | None = None) -> None:
        self._reactor = reactor
        self._worker = worker
        self._ports: list[tuple[Any, WrappingFactory]] = []

    def open(self, served: Factory[Any], host: str, port: int) -> int:
        """Returns the port, which is any free one for 0."""
        factory = _wrapped(served)
        listening = self._reactor.listenTCP(port, factory, backlog=BACKLOG, interface=host)
        self._ports.append((listening, factory))
        return int(listening.getHost().port)

    def open_shared(self, served: Factory[Any], host: str, port: int) -> None:
        """The kernel deals its connections out among a machine's workers."""
        if not self._worker:
            self.open(served, host, port)
            return
        family, factory = socket.AF_INET6 if ":" in host else socket.AF_INET, _wrapped(served)
        with socket.create_server(
            (host, port),
            family=family,
            backlog=BACKLOG,
            reuse_port=True,
            dualstack_ipv6=host == "::",
        ) as bound:
            bound.setblocking(False)
            listening = self._reactor.adoptStreamPort(bound.fileno(), family, factory)
        self._ports.append((listening, factory))

    def open_numbered(self, served: Factory[Any], host: str, port: int) -> None:
        """Each worker has the next port."""
        self.open(served, host, port + (self._worker.number if self._worker else 0))

    def open_inbox(self, served: Factory[Any]) -> None:
        """For the connections that other workers hand over."""

        def serve(connection: socket.socket, received: bytes) -> None:
            with suppress(OSError):
                adopt = self._reactor.adoptStreamConnection
                adopt(connection.fileno(), connection.family, factory).protocol.dataReceived(
                    received
                )

        factory = _wrapped(served)
        self._ports.append((Inbox(self._reactor, serve), factory))

    def close(self) -> Deferred[Any]:
        ports, self._ports = self._ports, []
        closed = [maybeDeferred(port.stopListening) for port, _ in ports]
        # A connection that is kept alive would go on being served after its port has closed.
        for _, factory in ports:
            for connection in list(factory.protocols):
                connection.transport.abortConnection()
        return gatherResults(closed)


def _wrapped(served: Factory[Any]) -> WrappingFactory:
    factory = WrappingFactory(served)
    factory.noisy = False
    return factory
