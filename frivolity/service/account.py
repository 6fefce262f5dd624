"""An account that the configuration lists: a parlor, a factory or the bookkeeper."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Generic, TypeVar

from twisted.internet.defer import Deferred, maybeDeferred

from frivolity.config.basics import Account
from frivolity.config.parlor import GameAccount
from frivolity.config.schema import ConfigError
from frivolity.game.ruleset import Ruleset, load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, over_limit
from frivolity.protocol.values import Value
from frivolity.service.admin import serve_admin, since
from frivolity.service.limits import RateLimit
from frivolity.xmpp.disco import Field, Info, Item
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.rpc import Request, serve

if TYPE_CHECKING:
    from frivolity.host.host import Host

BURST_SECONDS = 2
"""A caller who has been quiet may spend this many seconds' allowance at once."""

Settings = TypeVar("Settings", bound=Account)
GameSettings = TypeVar("GameSettings", bound=GameAccount)


class AccountService(Entity, Generic[Settings]):
    is_listed = True

    def __init__(self, host: "Host", settings: Settings) -> None:
        super().__init__(settings.jid, host.networks.of(settings))
        self.host = host
        self.settings = settings
        self.started = self.network.clock.seconds()
        self.is_draining = False
        self._calls = RateLimit(
            self.network.clock, settings.limits.calls_per_second * BURST_SECONDS, BURST_SECONDS
        )

    @property
    def is_busy(self) -> bool:
        """Whether draining has anything to wait for. Call `review` when it may have ended."""
        return False

    def reconfigure(self, settings: Settings) -> None:
        """Take up a reloaded file, in which the way to log in has not changed."""
        self._calls.amount = settings.limits.calls_per_second * BURST_SECONDS
        self.settings = settings
        if self.is_draining:
            self.is_draining = False
            self.link.startService()

    def drain(self) -> None:
        """Log out, and leave the host once no longer busy."""
        self.is_draining = True
        self.link.stopService()
        self.review()

    def review(self) -> None:
        if self.is_draining and not self.is_busy:
            self.soon(lambda: self.host.retire(self) if self.is_draining else None)

    def soon(self, action: Callable[[], object]) -> None:
        """Do something once the reply to the call in hand has been sent."""
        self.network.clock.callLater(0, lambda: action() if self.running else None)

    def admit(self, sender: str, counted_as: str = "") -> None:
        """Raise a fault if the sender's account is calling too often. Admins never are."""
        account = jids.bare(sender)
        if account not in self.settings.admins and not self._calls.allows(counted_as or account):
            raise over_limit("calls_per_second", self.settings.limits.calls_per_second)

    def on_call(self, request: Request) -> None:
        try:
            self.admit(request.sender)
        except Fault as fault:
            request.answer(fault)
            return
        if request.method.startswith("admin."):
            serve_admin(request, self.settings.admins, self)
        else:
            serve(request, self)

    @rpc("admin.status")
    def status(self, caller: str) -> dict[str, Value]:
        return dict(since(self.started, self.network.clock.seconds()))

    @rpc("admin.links")
    def links(self, caller: str) -> dict[str, str]:
        """For the whole host, since an account that cannot log in cannot say so itself."""
        return {each.jid: each.link.problem or "up" for each in self.host.tenants.values()}

    @rpc("admin.reload")
    def reload(self, caller: str) -> str:
        try:
            config = self.host.read_changes()
        except ConfigError as error:
            raise Fault(Code.ARGUMENT_VALUE, f"nothing has changed:\n{error}") from None
        self.soon(lambda: self.host.apply(config))
        return "reloading"


class GameService(AccountService[GameSettings]):
    """What parlors and factories have in common: a ruleset, bots, and the operator's switches."""

    def __init__(self, host: "Host", settings: GameSettings) -> None:
        super().__init__(host, settings)
        self.is_online = True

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

    def status(self, caller: str) -> dict[str, Value]:
        return {"online": self.is_online, **super().status(caller)}

    @rpc("admin.online")
    def online(self, caller: str, online: bool) -> str:
        self.is_online = online
        return "online" if online else "offline"

    @rpc("admin.shutdown")
    def shutdown(self, caller: str) -> str:
        self.soon(lambda: self.host.retire(self))
        return "shutting down"

    @rpc("admin.restart")
    def restart(self, caller: str) -> str:
        self.soon(lambda: self.host.restart(self))
        return "restarting"

    @rpc("admin.graceful_shutdown")
    def graceful_shutdown(self, caller: str) -> str:
        self.soon(self.drain)
        return "draining"

    @rpc("admin.graceful_restart")
    def graceful_restart(self, caller: str) -> str:
        self.soon(lambda: Deferred.fromCoroutine(self._log_in_again()))
        return "logging in again"

    async def _log_in_again(self) -> None:
        await maybeDeferred(self.link.stopService)
        self.is_online = True
        self.started = self.network.clock.seconds()
        if self.running and not self.is_draining:
            self.link.startService()
