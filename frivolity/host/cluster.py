"""A host on PostgreSQL: it joins its club's other hosts, and again whenever it is put out."""

from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, gatherResults
from twisted.logger import Logger

from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.config.schema import ConfigError
from frivolity.host.host import Host, read_changes
from frivolity.host.monitoring import Health
from frivolity.host.stanza_relay import StanzaRelay
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.runtime.listeners import Listeners
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import Service
from frivolity.runtime.workers import Worker
from frivolity.service.account import AccountService
from frivolity.service.admin import serve_admin
from frivolity.store.database import StoreError
from frivolity.store.postgres.hosts import Taken
from frivolity.store.postgres.lease import HEAD_START_SECONDS
from frivolity.store.postgres.stores import PostgresStores
from frivolity.store.postgres.worker import LEASE_SECONDS
from frivolity.store.tables import SERVICES
from frivolity.web.pages import HttpServer
from frivolity.xmpp.rpc import Request

POLL_SECONDS = 0.25
STANDING_BY = "standing by"
NO_DATABASE = "standing by: the database cannot be used"

log = Logger()


class ClusterHost(Host):
    """One spell of serving, with a share of the club's tables."""

    def __init__(
        self,
        path: Path,
        config: Config,
        reactor: Any,
        stores: PostgresStores,
        worker: Worker | None,
    ) -> None:
        super().__init__(path, config, reactor, stores, worker)
        assert stores.peers
        StanzaRelay(stores.peers, config, self.supervisor.accounts, self.networks)
        self._pass_on_order = stores.peers.to_others("admin order", self._obey)
        self._lease = lease = stores.lease
        lease.load = lambda: sum(len(each.referees) for each in self.supervisor.parlors)
        lease.on_gain, lease.release = self._take_up_shards, self._give_up_shards

    def startService(self) -> None:
        super().startService()
        following = scheduling.Loop("being online", self.reactor, self._follow_states, StoreError)
        following.setServiceParent(self)
        self.store.listen(SERVICES, following.wake)
        self._lease.startService()

    async def drain_and_stop(self) -> None:
        """Every clock stops before any player is cut off."""
        if not self.networks.permit.is_revoked:
            await self._lease.drain()
        await self.stopService()

    def _build(self, account: Account) -> AccountService[Any]:
        (service := super()._build(account)).pass_on_order = self._pass_on_order
        return service

    def _obey(self, jid: str, sender: str, method: str, args: list[Value]) -> None:
        if service := self.supervisor.by_account.get(jids.bare(jid)):
            request = Request(service, sender, None)
            request.method, request.args = method, args
            serve_admin(request, service.settings.admins, service)

    async def _follow_states(self) -> None:
        stored = await self.store.read(lambda store: store.services())
        for account in stored.keys() & self._states.keys():
            self._states[account].follow(is_online=stored[account][0])

    def _take_up_shards(self) -> None:
        for parlor in self.supervisor.parlors:
            parlor.take_up_shards()

    async def _give_up_shards(self) -> None:
        parlors = self.supervisor.parlors
        await gatherResults([Deferred.fromCoroutine(each.give_up_shards()) for each in parlors])
        if self.config.web:
            self.site.give_up_shards()


class Membership(Service):
    """It stands by while the database is away, or is in use by hosts that it cannot join."""

    def __init__(self, path: Path, config: Config, reactor: Any, worker: Worker | None) -> None:
        self.host: ClusterHost | None = None
        self._path = path
        self._config = config
        self._reactor = reactor
        self._worker = worker
        self._listeners = Listeners(reactor, worker)
        self._alarm = Alarm(reactor)
        self._tries = scheduling.Loop("joining", reactor, self._try)
        self._was_away = False
        self._why_waiting = ""
        self._health = STANDING_BY
        self._host_stopped: Deferred[None] | None = None

    def startService(self) -> None:
        super().startService()
        self._wait()

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._alarm.cancel()
        self._tries.stopService()
        if self.host:
            self._stores.worker.patience = LEASE_SECONDS
            return self._stop_host()
        self._stores.close()
        return self._listeners.close()

    def reload(self) -> None:
        if self.host:
            self.host.reload()
            return
        try:
            self._config = read_changes(self._path, self._config)
        except ConfigError as error:
            log.error("Nothing has changed:\n{error}", error=str(error))

    def _wait(self) -> None:
        assert self._config.database
        self._stores = PostgresStores(self._config.database.url, self._reactor, self._step_down)
        if not self._worker:  # The other workers are serving on the same port.
            self._say_unavailable()
        self._alarm.set(0, self._tries.startService)

    def _say_unavailable(self) -> None:
        if web := self._config.web:
            unavailable = HttpServer(Health(lambda: self._health), self._reactor)
            self._listeners.open_shared(unavailable, web.host, web.port)
            if web.monitor:
                self._listeners.open_numbered(unavailable, web.monitor.host, web.monitor.port)

    async def _try(self) -> float | None:
        config = self._config
        try:
            if self._was_away:
                await self._stores.reach()
                self._was_away = False
                return HEAD_START_SECONDS
            is_on_loopback = bool(config.web and config.web.is_on_loopback)
            await self._stores.acquire(config.service_accounts(), is_on_loopback)
        except StoreError as error:
            self._health = STANDING_BY if isinstance(error, Taken) else NO_DATABASE
            if self.running and self._worker and not self._why_waiting:
                self._say_unavailable()
            if self.running and str(error) != self._why_waiting:
                self._why_waiting = str(error)
                report = log.info if isinstance(error, Taken) else log.warn
                report("Standing by: {why}", why=self._why_waiting)
            self._was_away = not isinstance(error, Taken)
            return POLL_SECONDS
        await self._listeners.close()
        if self.running:
            self._serve(config)
        return None

    def _serve(self, config: Config) -> None:
        log.info("This host is now serving, as {id}", id=self._stores.store.peers.me)
        self._why_waiting, self._health, self._host_stopped = "", STANDING_BY, None
        try:
            self.host = ClusterHost(self._path, config, self._reactor, self._stores, self._worker)
            self.host.startService()
        except Exception:
            log.failure("The host could not start, and leaves its tables to the others")
            self._stores.close()
            self._reactor.stop()

    def _step_down(self, why: str) -> None:
        """What is in flight may have been committed, so nobody may hear that it failed."""
        log.warn("This host has stopped serving: {why}", why=why)
        if self.host:
            self.host.networks.permit.is_revoked = True
            self._stop_host()
            self._stores.close()

    def _stop_host(self) -> Deferred[None]:
        assert self.host
        if not self._host_stopped:
            self._host_stopped = Deferred.fromCoroutine(self.host.drain_and_stop())
            self._host_stopped.addErrback(lambda why: log.failure("Stopping failed", why))
            self._host_stopped.addCallback(lambda _: self._wait_again())
        return self._host_stopped

    def _wait_again(self) -> None:
        assert self.host
        self._config, self.host = self.host.config, None
        self._stores.close()
        if self.running:
            self._alarm.set(0, self._wait)
