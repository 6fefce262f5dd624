"""Connecting to the servers in a domain's SRV records, one after another (RFC 6120, 3.2.1)."""

from typing import Any

from twisted.internet import reactor
from twisted.internet.error import UserError
from twisted.python.failure import Failure
from wokkel.client import XMPPClientConnector

CONNECT_TIMEOUT = 10
"""Short enough for a login's time to cover several servers that do not answer."""

Target = tuple[str, int]


class Connector(XMPPClientConnector):  # type: ignore[misc]
    """Goes on to the next target when one cannot be reached.

    Connectors that share `failed` pass over its targets until all have failed, so a server that
    accepts connections and then gives no login does not hide the others.
    """

    connector: Any
    orderedServers: list[Any]

    def __init__(self, domain: str, factory: object, failed: set[Target]) -> None:
        super().__init__(reactor, domain, factory)
        self.connectFuncKwArgs = {"timeout": CONNECT_TIMEOUT}
        self._failed = failed
        self._target: Target | None = None

    def pickServer(self) -> Target:
        if not self._target:
            records = self.orderedServers
            fresh = [each for each in records if (str(each.target), each.port) not in self._failed]
            if fresh:
                self.orderedServers = fresh
            else:
                self._failed.clear()
        target: Target = super().pickServer()
        self._target = target
        return target

    def connectionFailed(self, reason: Failure) -> None:
        self.blame()
        if self.servers and not isinstance(reason.value, UserError):
            self.connector = None
            self.connect()
        else:
            super().connectionFailed(reason)

    def blame(self) -> None:
        """The latest target gave us no login."""
        if self._target:
            self._failed.add(self._target)
