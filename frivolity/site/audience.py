"""The tabs that show one session. Each message is encoded once, however many they are."""

from collections.abc import Iterator

from frivolity.game.calls import Call
from frivolity.protocol.values import Value, as_json
from frivolity.site.connections import Connection


def heard_by(tab: Connection, line: Value) -> bool:
    return not line.get("account") or tab.hears(line["account"])


class Audience:
    def __init__(self) -> None:
        self._current: dict[Connection, None] = {}
        self._new: dict[Connection, None] = {}
        """Those that have not been shown the table yet."""
        self._calls: list[Call] = []
        self._count = 0
        """How many of those calls the current tabs have."""

    def __len__(self) -> int:
        return len(self._current) + len(self._new)

    def __iter__(self) -> Iterator[Connection]:
        return iter([*self._current, *self._new])

    def __contains__(self, tab: Connection) -> bool:
        return tab in self._current or tab in self._new

    def add(self, tab: Connection) -> None:
        self.discard(tab)
        self._new[tab] = None

    def discard(self, tab: Connection) -> None:
        self._current.pop(tab, None)
        self._new.pop(tab, None)

    def tell(self, event: dict[str, Value]) -> None:
        message, line = as_json(event), event.get("line")
        for tab in self:
            if not line or heard_by(tab, line):
                tab.write(message)

    def show(self, start: bytes, rest: dict[str, Value], calls: list[Call], is_news: bool) -> None:
        """Send the `table` event, of which `start` has some members, already encoded."""
        kept = self._count if calls is self._calls else 0
        groups = [(list(self._current) if is_news else [], kept), (list(self._new), 0)]
        self._current |= self._new
        self._new, self._calls, self._count = {}, calls, len(calls)
        for tabs, kept in groups:
            if tabs:
                new = [[call.name, *call.args] for call in calls[kept:]]
                message = start[:-1] + b"," + as_json({**rest, "kept": kept, "calls": new})[1:]
                for tab in tabs:
                    tab.write(message)
