"""What a parlor or factory remembers of itself when the host stops."""

from dataclasses import dataclass

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions


@dataclass
class ServiceState:
    store: Transactions[Store]
    account: str
    is_online: bool = True
    uptime: float = 0.0
    is_saved: bool = True
    """False from a save that fails until one succeeds."""

    def save(self) -> Deferred[None]:
        values = self.account, self.is_online, self.uptime
        return self.store.run(lambda store: store.save_service(*values)).addBoth(self._note)

    def _note(self, outcome: Failure | None) -> Failure | None:
        self.is_saved = not isinstance(outcome, Failure)
        return outcome
