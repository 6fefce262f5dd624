"""The root of the service tree."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, DeferredLock, maybeDeferred
from twisted.logger import Logger

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.host.embedded.folder import ServerFolder
from frivolity.host.embedded.prosody import Prosody
from frivolity.host.networks import Networks
from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.parlor import Parlor
from frivolity.parlor.retention import JournalRetention
from frivolity.protocol import jids
from frivolity.runtime import descriptors
from frivolity.runtime.services import MultiService
from frivolity.service.account import AccountService, GameService
from frivolity.store.database import lock_folder
from frivolity.store.tables import Store

Kinds = Mapping[type[Account], Callable[["Host", Any], AccountService[Any]]]

FIXED_KEYS = ("state_dir", "durability", "embedded", "component", "web")
"""What a reload cannot change."""

log = Logger()


class Host(MultiService):
    """Its children stop one after another, in reverse, so each can still use those before it."""

    store: Store
    commits: CommitBatcher

    def __init__(self, path: Path, config: Config, reactor: Any, kinds: Kinds) -> None:
        super().__init__()
        self.path = path
        self.config = config
        self.reactor = reactor
        self.networks = Networks(config, reactor)
        self.workers = WorkerPool(reactor, config.bot_processes)
        self.tenants: dict[str, AccountService[Any]] = {}
        """By bare JID."""
        self._kinds = kinds
        self._changing = DeferredLock()
        self._tenancy = MultiService()
        prosody = Prosody(config, reactor) if config.embedded else None
        for child in (
            prosody,
            self.networks.component,
            self.workers,
            JournalRetention(self),
            self._tenancy,
        ):
            if child is not None:
                child.setServiceParent(self)

    @property
    def parlors(self) -> list[Parlor]:
        return [each for each in self.tenants.values() if isinstance(each, Parlor)]

    def startService(self) -> None:
        descriptors.raise_limit()
        self._lock = lock_folder(self.config.state_dir)
        self.store = Store.open(self.config.state_dir, self.config.durability)
        self.commits = CommitBatcher(self.store, self.reactor)
        for account in self.config.services().values():
            self._move_in(account)
        for parlor, count in self.store.table_counts().items():
            if parlor not in self.tenants:
                log.warn("{n} stored table(s) wait for {jid} to be configured", n=count, jid=parlor)
        super().startService()

    def stopService(self) -> Deferred[None]:
        return self._changing.run(self._stop)

    # Changing a live host.

    def reload(self) -> None:
        try:
            self.apply(self.read_changes())
        except ConfigError as error:
            log.error("Nothing has changed:\n{error}", error=str(error))

    def read_changes(self) -> Config:
        """The file as it is now. Raises `ConfigError` unless all of it can be applied."""
        config = load_config(self.path)
        if fixed := [
            key for key in FIXED_KEYS if getattr(config, key) != getattr(self.config, key)
        ]:
            raise ConfigError(f"{self.path}: a change to {', '.join(fixed)} needs a restart")
        return config

    def apply(self, config: Config) -> Deferred[None]:
        return self._changing.run(self._apply, config)

    def restart(self, tenant: AccountService[Any]) -> Deferred[None]:
        return self._changing.run(self._replace, tenant, tenant.settings)

    def retire(self, tenant: AccountService[Any]) -> Deferred[None]:
        return self._changing.run(self._retire, tenant)

    async def _apply(self, config: Config) -> None:
        if not self.running:
            return
        self.config = config
        self.workers.most = config.bot_processes
        if config.embedded:
            ServerFolder(config.state_dir).prepare(config)
        accounts = {jids.bare(each.jid): each for each in config.services().values()}
        for jid, tenant in list(self.tenants.items()):
            if jid not in accounts:
                tenant.drain()
            elif _login(tenant.settings) == _login(accounts[jid]):
                tenant.reconfigure(accounts.pop(jid))
            else:
                await self._replace(tenant, accounts.pop(jid))
        for account in accounts.values():
            self._move_in(account)
        log.info("Reloaded {path}", path=str(self.path))

    async def _replace(self, tenant: AccountService[Any], account: Account) -> None:
        if await self._move_out(tenant):
            self._move_in(account)

    async def _retire(self, tenant: AccountService[Any]) -> None:
        was_public = await self._move_out(tenant) and isinstance(tenant, GameService)
        if was_public and not any(isinstance(each, GameService) for each in self.tenants.values()):
            log.info("The last parlor has shut down")
            self.reactor.stop()

    def _move_in(self, account: Account) -> None:
        tenant = self.tenants[jids.bare(account.jid)] = self._kinds[type(account)](self, account)
        tenant.setServiceParent(self._tenancy)

    async def _move_out(self, tenant: AccountService[Any]) -> bool:
        if not tenant.running:
            return False
        del self.tenants[jids.bare(tenant.jid)]
        await maybeDeferred(tenant.disownServiceParent)
        return True

    async def _stop(self) -> None:
        if not self.running:
            return
        self.running = 0
        for child in reversed(list(self)):
            await maybeDeferred(child.stopService)
        self.commits.commit()
        self.store.close()
        self._lock.close()


def _login(account: Account) -> tuple[object, ...]:
    return type(account), account.jid, account.password, account.server
