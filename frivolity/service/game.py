"""What parlors and factories have in common: a ruleset, bots, and the operator's switches."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from twisted.internet.defer import maybeDeferred

from frivolity.config.parlor import GameAccount
from frivolity.game.ruleset import Ruleset, load_ruleset
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.service.account import AccountService, Supervisor
from frivolity.service.state import ServiceState
from frivolity.store.database import StoreError
from frivolity.xmpp.disco import Field, Info, Item
from frivolity.xmpp.links import Network

GameSettings = TypeVar("GameSettings", bound=GameAccount)


class GameService(AccountService[GameSettings]):
    def __init__(
        self, settings: GameSettings, network: Network, supervisor: Supervisor, state: ServiceState
    ) -> None:
        super().__init__(settings, network, supervisor)
        self.state = state

    @property
    def is_online(self) -> bool:
        return self.state.is_online

    @property
    def ruleset(self) -> Ruleset:
        return load_ruleset(self.settings.game)

    def info(self, node: str | None) -> Info | None:
        settings, ruleset = self.settings, self.ruleset
        form: dict[str, Field] = {
            "volity-role": self.role,
            "volity-version": "1.0",
            "ruleset": ruleset.uri,
            "ruleset-version": ruleset.game.version,
            "description": settings.description or ruleset.description,
            "website": settings.website or ruleset.website,
            "contact-email": settings.contact_email,
            "contact-jid": settings.contact_jid,
            "visible": settings.visible,
        }
        return None if node else Info(self.role, ruleset.name, form)

    def items(self, node: str | None) -> Iterable[Item] | None:
        if node is None:
            return [Item(self.jid, "ruleset", "Ruleset"), Item(self.jid, "bots", "Bots")]
        if node == "ruleset":
            return [Item(self.settings.bookkeeper or self.jid, self.ruleset.uri, self.ruleset.name)]
        if node == "bots":
            return [Item(self.jid, uri, bot.name) for uri, bot in self.ruleset.bots.items()]
        return None

    @rpc("frivolity.get_ruleset")
    def get_ruleset(self, caller: str) -> Value:
        return self.ruleset.declaration()

    async def status(self, caller: str) -> dict[str, Value]:
        return {"online": self.is_online, **await super().status(caller)}

    @rpc("admin.online")
    async def online(self, caller: str, online: bool) -> str:
        try:
            await self.state.set_online(online)
        except StoreError as error:
            raise Fault.of("setting_not_stored", error=str(error)) from None
        return "online" if online else "offline"

    @rpc("admin.shutdown")
    def shutdown(self, caller: str) -> str:
        self.soon(lambda: self.supervisor.retire(self.jid))
        return "shutting down"

    @rpc("admin.restart")
    async def restart(self, caller: str) -> str:
        await self._go_online()
        self.soon(lambda: self.supervisor.restart(self.jid))
        return "restarting"

    @rpc("admin.graceful_shutdown")
    def graceful_shutdown(self, caller: str) -> str:
        self.soon(self.drain)
        return "draining"

    @rpc("admin.graceful_restart")
    def graceful_restart(self, caller: str) -> str:
        self.soon(lambda: scheduling.start("new login", self._log_in_again()))
        return "logging in again"

    async def _go_online(self) -> None:
        with suppress(StoreError):
            await self.state.set_online(True)

    async def _log_in_again(self) -> None:
        await maybeDeferred(self.link.stopService)
        await self._go_online()
        self.started = self.network.clock.seconds()
        if self.running and not self.is_draining:
            self.link.startService()
