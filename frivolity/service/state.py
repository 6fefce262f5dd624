"""What a parlor or factory remembers of itself when the host stops."""

from collections.abc import Callable
from dataclasses import dataclass

from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions


@dataclass
class ServiceState:
    """Only an order writes `is_online`, so a host that has yet to hear of one cannot undo it."""

    store: Transactions[Store]
    account: str
    is_online: bool = True
    uptime: float = 0.0
    is_saved: bool = True
    """False from a save that fails until one succeeds."""
    on_change: Callable[[], object] = lambda: None
    """Told when `is_online` may have changed."""
    _unsaved_order: bool | None = None

    async def set_online(self, is_online: bool) -> None:
        """If it raises `StoreError`, the order holds here, and is stored by a later `save`."""
        self.is_online = self._unsaved_order = is_online
        self.on_change()
        await self.save()

    def follow(self, is_online: bool) -> None:
        """Take up what is stored, which another host may have ordered."""
        if self._unsaved_order is None and is_online != self.is_online:
            self.is_online = is_online
            self.on_change()

    async def save(self) -> None:
        account, order, uptime = self.account, self._unsaved_order, self.uptime
        try:
            await self.store.run(lambda store: store.save_service(account, order, uptime))
        except Exception:
            self.is_saved = False
            raise
        self.is_saved = True
        if self._unsaved_order is order:
            self._unsaved_order = None
