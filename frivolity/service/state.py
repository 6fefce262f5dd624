"""What a parlor or factory remembers of itself when the host stops."""

from dataclasses import dataclass

from twisted.internet.defer import Deferred

from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions


@dataclass
class ServiceState:
    store: Transactions[Store]
    account: str
    is_online: bool = True
    uptime: float = 0.0

    def save(self) -> Deferred[None]:
        values = self.account, self.is_online, self.uptime
        return self.store.run(lambda store: store.save_service(*values))
