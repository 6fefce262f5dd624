"""An account that the configuration lists: a parlor, a factory or the bookkeeper."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Protocol, TypeVar

from frivolity.config.basics import Account, Limits
from frivolity.config.host import Config
from frivolity.config.schema import ConfigError
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, over_limit
from frivolity.protocol.values import Value
from frivolity.runtime.limits import Allowance
from frivolity.service.admin import serve_admin, since
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.links import Network
from frivolity.xmpp.rpc import Request, serve

Settings = TypeVar("Settings", bound=Account)

_ORDERS = {
    *("admin.announce", "admin.reload", "admin.start", "admin.shutdown"),
    *("admin.restart", "admin.graceful_shutdown", "admin.graceful_restart"),
}
"""The admin calls that change what a service has only in memory."""


class Supervisor(Protocol):
    """What a service can ask of whoever runs it."""

    @property
    def accounts(self) -> Mapping[str, Account]:
        """The settings of each running service, by bare JID."""

    @property
    def by_account(self) -> Mapping[str, "AccountService[Any]"]:
        """The running services."""

    def links(self) -> dict[str, str]: ...

    def read_changes(self) -> Config: ...

    def apply(self, config: Config) -> object: ...

    def restart(self, jid: str) -> object: ...

    def retire(self, jid: str) -> object: ...

    def stopped(self) -> list[Account]:
        """Those that the configuration lists, and that have been shut down."""

    def start(self, jid: str) -> object: ...


class AccountService(Entity, Generic[Settings]):
    is_listed = True

    def __init__(self, settings: Settings, network: Network, supervisor: Supervisor) -> None:
        super().__init__(settings.jid, network)
        self.supervisor = supervisor
        self.settings = settings
        self.started = self.network.clock.seconds()
        self.is_draining = False
        self.pass_on_order: Callable[[str, str, str, list[Value]], None] = lambda *order: None
        """To the same service on the club's other hosts."""
        self.allowance = Allowance(network.clock, over_limit, lambda: Fault.of("banned_from_host"))
        self._configure_allowance(settings)

    def _configure_allowance(self, settings: Settings) -> None:
        allowed = settings.limits.calls_per_second
        self.allowance.configure(settings.admins, allowed, usual=Limits.calls_per_second)

    @property
    def is_busy(self) -> bool:
        """Whether draining has anything to wait for. Call `review` when it may have ended."""
        return False

    def reconfigure(self, settings: Settings) -> None:
        """Take up a reloaded file, in which the way to log in has not changed."""
        self._configure_allowance(settings)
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
            self.soon(lambda: self.supervisor.retire(self.jid) if self.is_draining else None)

    def soon(self, action: Callable[[], object]) -> None:
        """Do something once the reply to the call in hand has been sent."""
        self.network.clock.callLater(0, lambda: action() if self.running else None)

    def admit(self, sender: str, is_call: bool) -> None:
        self.allowance.admit(jids.bare(sender), is_call)

    def charge(self, sender: str, work: float) -> None:
        self.allowance.charge(jids.bare(sender), work)

    def on_call(self, request: Request) -> None:
        if request.method.startswith("admin."):
            serve_admin(request, self.settings.admins, self)
            if request.method in _ORDERS and jids.bare(request.sender) in self.settings.admins:
                self.pass_on_order(self.jid, request.sender, request.method, request.args)
        else:
            serve(request, self)

    @rpc("admin.status")
    async def status(self, caller: str) -> dict[str, Value]:
        return dict(since(self.started, self.network.clock))

    @rpc("admin.links")
    def links(self, caller: str) -> dict[str, str]:
        """For the whole host, since an account that cannot log in cannot say so itself."""
        return self.supervisor.links()

    @rpc("admin.list_stopped")
    def list_stopped(self, caller: str) -> list[str]:
        return [each.jid for each in self.supervisor.stopped() if jids.bare(caller) in each.admins]

    @rpc("admin.start")
    def start_stopped(self, caller: str, jid: str) -> str:
        if jid not in self.list_stopped(caller):
            raise Fault.of("bad_value", text="no service of yours with that address is stopped")
        self.soon(lambda: self.supervisor.start(jid))
        return "starting"

    @rpc("admin.reload")
    def reload(self, caller: str) -> str:
        try:
            config = self.supervisor.read_changes()
        except ConfigError as error:
            raise Fault.of("bad_configuration", error=str(error)) from None
        self.soon(lambda: self.supervisor.apply(config))
        return "reloading"
