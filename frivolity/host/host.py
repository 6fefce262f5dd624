"""The root of the service tree, which assembles it, reloads it and stops it."""

from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, maybeDeferred
from twisted.logger import Logger

from frivolity.bookkeeper import Bookkeeper
from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.basics import Account
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.config.parlor import FactorySettings, ParlorSettings
from frivolity.config.schema import ConfigError
from frivolity.factory.factory import Factory
from frivolity.host.embedded.folder import ServerFolder
from frivolity.host.embedded.prosody import prosody
from frivolity.host.environment import without_secrets
from frivolity.host.monitoring import Health, Metrics
from frivolity.host.networks import Networks
from frivolity.host.supervisor import ServiceSupervisor
from frivolity.i18n import ENGLISH, catalogues, choose_language
from frivolity.notices.channels import Channels
from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.parlor import Parlor
from frivolity.parlor.retention import JournalRetention
from frivolity.protocol import jids
from frivolity.runtime.preflight import CannotStart
from frivolity.runtime.services import MultiService
from frivolity.runtime.workers import Worker
from frivolity.service import descriptors
from frivolity.service.account import AccountService
from frivolity.service.guests_and_bans import GuestsAndBans, RemoteGuestsAndBans
from frivolity.service.state import ServiceState
from frivolity.site.people import People
from frivolity.site.site import Site
from frivolity.store.database import StoreError, lock_folder
from frivolity.store.stores import FileStores, Stores
from frivolity.web.cookies import Cookies
from frivolity.web.service import Web

FIXED_KEYS = (
    "state_dir",
    "database",
    "durability",
    "workers",
    "embedded",
    "component",
    "web",
    "site",
    "notices",
)
"""What a reload cannot change."""
NEW_CODE = "\nIf the game was installed or changed since the host started, restart the host."

log = Logger()


class Host(MultiService):
    """Its children stop one after another, in reverse, so each can still use those before it."""

    def __init__(
        self,
        path: Path,
        config: Config,
        reactor: Any,
        stores: Stores | None = None,
        worker: Worker | None = None,
    ) -> None:
        """Without `stores`, it opens the files in `state_dir` when it starts."""
        super().__init__()
        self._given_stores = stores
        self._worker = worker
        self.path = path
        self.config = config
        self.reactor = reactor
        self.networks = Networks(config, reactor)
        self.workers = WorkerPool(reactor, config.bot_processes, without_secrets(config))
        self.supervisor = ServiceSupervisor(
            self._build,
            self._read_changes,
            self._adopt,
            lambda: None if config.remote_parlors else reactor.stop(),
        )

    def startService(self) -> None:
        config, reactor = self.config, self.reactor
        descriptors.raise_limit()
        # The process that runs the workers has the folder, and the embedded server.
        self._lock = None if self._worker else lock_folder(config.state_dir)
        stores = self._stores = (
            self._given_stores
            or FileStores(config.state_dir, config.durability, reactor).listen_for_commands()
        )
        self.store = stores.store
        self.networks.permit.may_log_in = stores.is_owned
        self._states: dict[str, ServiceState] = {}
        self._stored_states = stores.services
        self._commits = CommitBatcher(self.store, reactor)
        self._retention = JournalRetention(self.store, reactor, config.keep_journals)
        self._retention.parlors = config.service_accounts() if config.database else []
        url = config.web.site_url if config.web else config.site.url if config.site else ""
        club, is_ours = config.web.club if config.web else None, config.is_site_address
        self._channels = Channels(config.notices, url, self.store, reactor, is_ours, club)
        self._channels.language = config.web.language if config.web else ENGLISH
        for language in (self._channels.language, *(each.language for each in config.parlors)):
            catalogues.prepare(choose_language(language))
        people, self._guests_and_bans = None, GuestsAndBans(config.is_site_address)
        if config.web:
            people = People(config, self.supervisor.accounts, self.store, reactor)
            self._guests_and_bans = GuestsAndBans(
                people.is_guest,
                people.bans.has,
                config.site_jid,
                config.remote_parlors,
                banned=people.bans.current,
                standings=people.standings,
            )
        elif config.site:
            remote = RemoteGuestsAndBans(config, reactor, self.supervisor.by_account.values)
            remote.setServiceParent(self)
            self._guests_and_bans = GuestsAndBans(
                remote.is_guest,
                remote.bans.has,
                config.site_jid,
                refresh=self.store.peers.everywhere("standings changed", remote.wake),
                banned=remote.bans.current,
                standings=remote.standings,
            )
        for account in config.services().values():
            self.supervisor.add(account)
        for parlor in stores.parlors:
            if parlor not in self.supervisor.accounts:
                log.warn("Stored tables wait for {jid} to be configured", jid=parlor)
        for child in (
            prosody(config, reactor) if config.embedded and not self._worker else None,
            people,
            self._channels.push if self._channels.push.is_offered else None,
            self.networks.component,
            self.workers,
            self.store.peers.when_leading(self._retention),
            self.supervisor,
        ):
            if child is not None:
                child.setServiceParent(self)
        if config.web and people:
            metrics = Metrics(self.networks.stats.registry, self.supervisor, reactor, config.web)
            metrics.setServiceParent(self)
            private = {b"healthz": Health(self._problem), b"metrics": metrics}
            public = {b"healthz": private[b"healthz"]} if config.web.monitor else private
            accounts = self.supervisor.accounts
            self.site = Site(
                config,
                reactor,
                accounts,
                self.networks.of,
                people,
                self._channels,
                self.store,
                stores.cookie_key(),
            )
            self.site.setServiceParent(self)
            cookies = Cookies(config.web, stores.cookie_key())
            Web(
                reactor, self.site, cookies, public, private, stores.own_address, self._worker
            ).setServiceParent(self)
        super().startService()

    def stopService(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._stop())

    def reload(self) -> None:
        try:
            self.supervisor.apply(self._read_changes())
        except ConfigError as error:
            log.error("Nothing has changed:\n{error}", error=str(error))

    def _build(self, account: Account) -> AccountService[Any]:
        network = self.networks.of(account)
        jid = jids.bare(account.jid)
        stored = ServiceState(self.store, jid, *self._stored_states.get(jid, ()))
        state = self._states.setdefault(jid, stored)
        if isinstance(account, ParlorSettings):
            return Parlor(
                account,
                network,
                self.supervisor,
                state,
                self._commits,
                self.workers,
                self._guests_and_bans,
                self._channels,
            )
        if isinstance(account, FactorySettings):
            return Factory(account, network, self.supervisor, state, self.workers)
        assert isinstance(account, BookkeeperSettings)
        return Bookkeeper(account, network, self.supervisor, self.store, self._guests_and_bans)

    def _read_changes(self) -> Config:
        return read_changes(self.path, self.config)

    async def _adopt(self, config: Config) -> bool:
        try:
            self._stored_states = await self._stores.claim(config.service_accounts())
        except StoreError as error:
            log.error("Nothing has changed: {error}", error=str(error))
            return False
        self.config = config
        self.workers.most = config.bot_processes
        self.workers.environment = without_secrets(config, self.workers.environment)
        self._retention.seconds = config.keep_journals
        self._retention.parlors = config.service_accounts() if config.database else []
        return True

    def _problem(self) -> str:
        """Only what kind of thing is wrong, since anyone may ask."""
        serving = (each for each in self.supervisor.parlors if not each.is_draining)
        stopped = [each for each in serving if not each.uptime.is_running]
        # A proxy sends no moves to a host that says 503, so PostgreSQL must answer for itself.
        problem = self.store.problem if self.config.database else self._commits.problem
        # The store comes first, since its failure also stops clocks and holds back logins.
        if problem or not all(each.state.is_saved for each in stopped):
            return "the store cannot be written"
        services = self.supervisor.by_account.values()
        links = [each.link.is_up for each in services if not each.is_draining]
        if self.networks.component:
            links.append(self.networks.component.is_up)
        if not all(links):
            return f"{links.count(False)} of {len(links)} links are down"
        return "the XMPP server is silent" if stopped else ""

    async def _stop(self) -> None:
        if not self.running:
            return
        self.running = 0
        for child in reversed(list(self)):
            await maybeDeferred(child.stopService)
        await self._commits.flush()
        self._stores.close()
        if self._lock:
            self._lock.close()


def read_changes(path: Path, current: Config) -> Config:
    """The file as it is now. Raises `ConfigError` unless all of it can be applied."""
    try:
        config = load_config(path)
    except ConfigError as error:
        raise ConfigError(f"{error}{NEW_CODE if '.game: ' in str(error) else ''}") from None
    if fixed := [key for key in FIXED_KEYS if getattr(config, key) != getattr(current, key)]:
        raise ConfigError(f"{path}: a change to {', '.join(fixed)} needs a restart")
    if config.embedded:
        try:
            ServerFolder(config.state_dir).prepare(config)
        except CannotStart as error:
            raise ConfigError(str(error)) from None
    return config
