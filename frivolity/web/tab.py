"""One browser tab: who it is, and which table it is looking at."""

from collections.abc import Callable
from dataclasses import dataclass

from frivolity.club.errors import Denied
from frivolity.protocol.values import Value, as_json
from frivolity.web.limits import Address
from frivolity.web.table_session import TableSession
from frivolity.web.visitor import Visitor


@dataclass(eq=False)
class Tab:
    write: Callable[[bytes], None]
    hang_up: Callable[[], None]
    address: Address
    identity: Visitor | None
    """Without one, the tab can only look at the lobby."""
    token: str = ""
    """From its cookie, if it had signed in."""
    watching: TableSession | None = None
    views: int = 0
    """How often it has looked away, so that a slow request can tell that it is out of date."""

    def send(self, message: Value) -> None:
        self.write(as_json(message))

    def hears(self, account: str) -> bool:
        return self.visitor.hears(account)

    @property
    def visitor(self) -> Visitor:
        if not self.identity:
            raise Denied("Sign in first.")
        return self.identity

    @property
    def table(self) -> TableSession:
        if not self.watching:
            raise Denied("You are not at a table.")
        return self.watching
