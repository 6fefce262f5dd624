"""The listeners, and what is served on each."""

# mypy: allow-untyped-calls

from collections.abc import Callable, Mapping
from typing import Any

from autobahn.twisted.resource import WebSocketResource
from prometheus_client import Gauge
from twisted.internet.defer import Deferred, gatherResults
from twisted.logger import Logger
from twisted.web.resource import Resource

from frivolity.club.club import Club
from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.config.web import Monitor, WebSettings
from frivolity.notices.channels import Channels
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.preflight import require_free_port
from frivolity.runtime.services import Service
from frivolity.store.club import ClubStore
from frivolity.store.guests import GuestNames
from frivolity.store.stores import Stores
from frivolity.web.forms import forms
from frivolity.web.gateway import Gateway
from frivolity.web.listeners import Listeners
from frivolity.web.mail_links import MailLinks
from frivolity.web.origins import site_url
from frivolity.web.pages import NotFound, Pages
from frivolity.web.sockets import Sockets
from frivolity.xmpp.links import Network

ANNOUNCE_WITHIN = 15

log = Logger()


def preflight(config: Config) -> None:
    assert config.web
    require_free_port(config.web.host, config.web.port, "web.port")
    if monitor := config.web.monitor:
        require_free_port(monitor.host, monitor.port, "web.monitor.port")
    if not config.database:
        GuestNames.open(config.state_dir).close()
        ClubStore.open(config.state_dir).close()


class Web(Service):
    def __init__(
        self,
        reactor: Any,
        config: Config,
        accounts: Mapping[str, Account],
        network_of: Callable[[Account], Network],
        stores: Stores,
        club: Club,
        channels: Channels,
        routes: Mapping[bytes, Resource],
        monitor_routes: Mapping[bytes, Resource],
    ) -> None:
        """`accounts` has the settings of each running service, by bare JID, and may change."""
        self._reactor = reactor
        self._listeners = Listeners(reactor)
        gateway = self.gateway = Gateway(
            reactor, config, accounts, network_of, stores, club, channels
        )
        self._sockets = Sockets(gateway)
        self._routes = {
            b"socket": WebSocketResource(self._sockets),
            b"mail": MailLinks(channels, club, gateway.settings.club.name),
            **forms(gateway),
            **routes,
        }
        self._monitor_routes = monitor_routes
        self._announcement = Alarm(reactor)
        registry = gateway.client.network.stats.registry
        sessions = Gauge("frivolity_web_sessions", "Open tabs", registry=registry)
        sessions.set_function(lambda: len(self._sockets.open))

    def startService(self) -> None:
        super().startService()
        settings = self.gateway.settings
        self.gateway.start()
        self._listen(Pages(self.gateway), self._routes, settings)
        if settings.monitor:
            self._listen(NotFound(), self._monitor_routes, settings.monitor)
        Deferred.fromCoroutine(self._announce(self._reactor.seconds() + ANNOUNCE_WITHIN))

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._sockets.hang_up()
        closed = self._listeners.close()
        self._announcement.cancel()
        return gatherResults([closed, self.gateway.close()])

    async def _announce(self, deadline: float) -> None:
        """Wait for the parlors, so that the address ends the start-up's log and works at once."""
        if await self.gateway.parlors.refresh() or self._reactor.seconds() > deadline:
            log.info("==> Play at {url} <==", url=site_url(self.gateway.settings))
        elif self.running:
            self._announcement.set(0.25, lambda: Deferred.fromCoroutine(self._announce(deadline)))

    def _listen(
        self, root: Resource, routes: Mapping[bytes, Any], at: WebSettings | Monitor
    ) -> None:
        for name, resource in routes.items():
            root.putChild(name, resource)
        self._listeners.open(root, at)
