"""Bounding the tables that one network address has open, since a new cookie is a new account."""

from collections import deque
from collections.abc import Awaitable, Callable

from frivolity.club.errors import Denied

CHECKED_AT_ONCE = 20
ADDRESSES_KEPT = 5000


class OpenedTables:
    """Nothing says when a table closes, so an address at its limit has its oldest looked up."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._by_address: dict[str, deque[tuple[str, str]]] = {}

    async def make_room(self, address: str, is_open: Callable[[str, str], Awaitable[bool]]) -> None:
        """Raises `Denied` if there is none. `is_open` takes a table's id and its parlor."""
        tables = self._by_address.get(address, deque())
        for _ in range(min(CHECKED_AT_ONCE, len(tables))):
            if len(tables) < self._most:
                return
            oldest = tables[0]
            tables.rotate(-1)
            if not await is_open(*oldest) and oldest in tables:
                tables.remove(oldest)
        if len(tables) >= self._most:
            raise Denied(f"{self._most} tables that were opened from your address are still open.")

    def add(self, address: str, table_id: str, parlor: str) -> None:
        tables = self._by_address[address] = self._by_address.pop(address, deque())
        tables.append((table_id, parlor))
        if len(self._by_address) > ADDRESSES_KEPT:
            del self._by_address[next(iter(self._by_address))]
