"""The listeners, and what is served on each."""

# mypy: allow-untyped-calls

from collections.abc import Mapping
from typing import Any

from prometheus_client import Gauge
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.web.resource import Resource

from frivolity.config.host import Config
from frivolity.runtime.listeners import Listeners
from frivolity.runtime.preflight import require_free_port
from frivolity.runtime.scheduling import Loop
from frivolity.runtime.services import Service
from frivolity.runtime.workers import Worker
from frivolity.site.site import Site
from frivolity.web.api import Api, NoRoute
from frivolity.web.catalogues import Catalogues
from frivolity.web.cookies import Cookies
from frivolity.web.exports import Download
from frivolity.web.forms import forms
from frivolity.web.forwarding import Forwarding
from frivolity.web.lichess import API_PATHS, Lichess
from frivolity.web.mail_links import MailLinks
from frivolity.web.pages import HttpServer, NotFound, Pages
from frivolity.web.sockets import Sockets

ANNOUNCE_WITHIN = 15

log = Logger()


def preflight(config: Config) -> None:
    assert config.web
    require_free_port(config.web.host, config.web.port, "web.port")
    if monitor := config.web.monitor:
        for port in range(monitor.port, monitor.port + config.workers):
            require_free_port(monitor.host, port, "web.monitor.port")


class Web(Service):
    def __init__(
        self,
        reactor: Any,
        site: Site,
        cookies: Cookies,
        routes: Mapping[bytes, Resource],
        monitor_routes: Mapping[bytes, Resource],
        own_address: str,
        worker: Worker | None,
    ) -> None:
        """`own_address` is for the other hosts, if this one listens on every interface."""
        self._reactor = reactor
        self._site = site
        self._settings = cookies.settings
        self._own_address = own_address
        self._worker = worker
        self._listeners = Listeners(reactor, worker)
        self._forwarding = Forwarding(site, cookies, reactor, worker)
        self.sockets = Sockets(site, cookies, reactor)
        api = NoRoute()
        api.putChild(b"v1", Api(site, self._settings, reactor))
        lichess = Lichess(site, self._settings, reactor)
        for name in API_PATHS:
            api.putChild(name, lichess)
        self._routes = {
            b"socket": self.sockets,
            b"mail": MailLinks(site.operations, self._settings.club.name),
            b"locale": Catalogues(site.parlors),
            b"api": api,
            b"game/export": lichess,
            b"export": Download(site, cookies, reactor),
            **forms(site, cookies),
            **routes,
        }
        self._monitor_routes = monitor_routes
        self._deadline = reactor.seconds() + ANNOUNCE_WITHIN
        self._announcement = Loop("address in the log", reactor, self._announce)
        registry = site.client.network.stats.registry
        sessions = Gauge("frivolity_web_sessions", "Open tabs", registry=registry)
        sessions.set_function(lambda: len(self.sockets.open))

    def startService(self) -> None:
        super().startService()
        settings = self._settings
        self._listen(self._server(Pages(settings, self._site.parlors.folder), self._routes))
        if settings.monitor:
            server = self._server(NotFound(), self._monitor_routes)
            self._listeners.open_numbered(server, settings.monitor.host, settings.monitor.port)
        self._announcement.startService()

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self.sockets.hang_up()
        self._announcement.stopService()
        return self._listeners.close()

    async def _announce(self) -> float | None:
        """Wait for the parlors, so that the address ends the start-up's log and works at once."""
        if not (await self._site.parlors.refresh() or self._reactor.seconds() > self._deadline):
            return 0.25
        log.info("==> Play at {url} <==", url=self._settings.site_url)
        return None

    def _server(self, root: Resource, routes: Mapping[bytes, Any]) -> HttpServer:
        for name, resource in routes.items():
            root.putChild(name, resource)
        return HttpServer(root, self._reactor, self._settings.language)

    def _listen(self, server: HttpServer) -> None:
        settings, port = self._settings, self._settings.port
        self._listeners.open_shared(server, settings.host, port)
        if self._worker:
            self._listeners.open_inbox(server)
            port = self._listeners.open(server, settings.host, 0)
        if self._site.people.store.peers.is_cluster:
            server.divert = self._forwarding.divert
            bound = self._own_address if settings.host in ("0.0.0.0", "::") else settings.host
            self._forwarding.announce(settings.private_host or bound, port)
