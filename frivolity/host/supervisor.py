"""The configured services, and starting, replacing and stopping them on a live host."""

from collections.abc import Awaitable, Callable
from typing import Any

from twisted.internet.defer import Deferred, DeferredLock, maybeDeferred
from twisted.logger import Logger

from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.parlor.parlor import Parlor
from frivolity.protocol import jids
from frivolity.runtime.services import MultiService
from frivolity.service.account import AccountService
from frivolity.service.game import GameService

log = Logger()


class ServiceSupervisor(MultiService):
    """It is its services' `Supervisor`, and makes one change at a time."""

    def __init__(
        self,
        build: Callable[[Account], AccountService[Any]],
        read_changes: Callable[[], Config],
        on_reload: Callable[[Config], Awaitable[bool]],
        on_last_gone: Callable[[], None],
    ) -> None:
        """`on_reload` says whether the changes can go ahead."""
        super().__init__()
        self.by_account: dict[str, AccountService[Any]] = {}
        self.accounts: dict[str, Account] = {}
        self._configured: dict[str, Account] = {}
        self.read_changes = read_changes
        self._build = build
        self._on_reload = on_reload
        self._on_last_gone = on_last_gone
        self._changing = DeferredLock()

    @property
    def parlors(self) -> list[Parlor]:
        return [each for each in self.by_account.values() if isinstance(each, Parlor)]

    def links(self) -> dict[str, str]:
        return {each.jid: each.link.problem or "up" for each in self.by_account.values()}

    def add(self, account: Account) -> None:
        self.accounts[jids.bare(account.jid)] = self._configured[jids.bare(account.jid)] = account
        service = self.by_account[jids.bare(account.jid)] = self._build(account)
        service.setServiceParent(self)

    def apply(self, config: Config) -> Deferred[None]:
        return self._changing.run(self._apply, config)

    def restart(self, jid: str) -> Deferred[None]:
        return self._changing.run(self._replace, self.accounts[jids.bare(jid)])

    def stopped(self) -> list[Account]:
        return [each for jid, each in self._configured.items() if jid not in self.accounts]

    def start(self, jid: str) -> Deferred[None]:
        return self._changing.run(self._start, jid)

    def retire(self, jid: str) -> Deferred[None]:
        return self._changing.run(self._retire, jids.bare(jid))

    def stopService(self) -> Deferred[Any]:
        return self._changing.run(super().stopService)

    async def _apply(self, config: Config) -> None:
        if not (self.running and await self._on_reload(config)):
            return
        wanted = {jids.bare(each.jid): each for each in config.services().values()}
        self._configured = dict(wanted)
        for jid, service in list(self.by_account.items()):
            if jid not in wanted:
                service.drain()
            elif _login(service.settings) == _login(wanted[jid]):
                self.accounts[jid] = wanted.pop(jid)
                service.reconfigure(self.accounts[jid])
            else:
                await self._replace(wanted.pop(jid))
        for account in wanted.values():
            self.add(account)
        log.info("Reloaded the configuration")

    def _start(self, jid: str) -> None:
        for account in self.stopped():
            if self.running and account.jid == jid:
                self.add(account)

    async def _replace(self, account: Account) -> None:
        if await self._remove(jids.bare(account.jid)):
            self.add(account)

    async def _retire(self, jid: str) -> None:
        was_public = isinstance(await self._remove(jid), GameService)
        if was_public and not any(isinstance(each, GameService) for each in self):
            log.info("The last parlor has shut down")
            self._on_last_gone()

    async def _remove(self, jid: str) -> AccountService[Any] | None:
        if not (self.running and jid in self.by_account):
            return None
        del self.accounts[jid]
        service = self.by_account.pop(jid)
        await maybeDeferred(service.disownServiceParent)
        return service


def _login(account: Account) -> tuple[object, ...]:
    return type(account), account.jid, account.password, account.server
