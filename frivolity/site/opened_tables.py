"""Bounding the tables that one network address has open, since a new cookie is a new account."""

from collections import deque
from collections.abc import Awaitable, Callable

from frivolity.protocol.problems import Problem
from frivolity.site.limits import Address

CHECKED_AT_ONCE = 20
ADDRESSES_KEPT = 5000

IsOpen = Callable[[str, str], Awaitable[bool]]
"""It takes a table's id and its parlor."""


class OpenedTables:
    """Nothing says when a table closes, so an address at its limit has its oldest looked up."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._by_address: dict[str, deque[tuple[str, str]]] = {}

    async def make_room(self, address: Address, is_open: IsOpen) -> None:
        """Raises `Problem` if there is none."""
        for key, allowances in address.shares:
            await self._make_room(key, allowances * self._most, is_open)

    async def _make_room(self, key: str, most: int, is_open: IsOpen) -> None:
        tables = self._by_address.get(key, deque())
        for _ in range(min(CHECKED_AT_ONCE, len(tables))):
            if len(tables) < most:
                return
            oldest = tables[0]
            tables.rotate(-1)
            if not await is_open(*oldest) and oldest in tables:
                tables.remove(oldest)
        if len(tables) >= most:
            raise Problem("too_many_open_tables", {"most": most})

    def add(self, address: Address, table_id: str, parlor: str) -> None:
        for key, _ in address.shares:
            tables = self._by_address[key] = self._by_address.pop(key, deque())
            tables.append((table_id, parlor))
            if len(self._by_address) > ADDRESSES_KEPT:
                del self._by_address[next(iter(self._by_address))]
